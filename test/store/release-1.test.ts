import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";

// What the release 8d9b41c left when `coppice -j 1 --max-runs 24 ./t in.js` stopped: journal format 1.
const stored = (name: string) => fs.readFileSync(new URL(`release-1/${name}.txt`, import.meta.url), "utf8");
const stopped = () =>
  scratch({
    "in.js": stored("input"),
    t: stored("test"),
    "in.reduced.js": stored("result"),
    ".in.reduced.js.coppice-resume": stored("journal"),
  });

test("a journal of the first release resumes, and goes on from its result", async () => {
  const { run, read, note, list } = stopped();
  const call = ["--resume", "-j", "1", "./t", "in.js"];
  expect((await run(["--max-runs", "3", ...call])).stderr).toContain("Going on from its result");
  expect((await run(call)).status).toBe(0);
  expect(read("in.reduced.js").length).toBeLessThan(stored("result").length / 4);
  // A copy with probes in it is larger than the input.
  const sizes = note("sizes")
    .trim()
    .split("\n")
    .map(Number)
    .filter((size) => size <= stored("input").length);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(stored("result").length);
  expect(list()).toEqual(["in.js", "in.reduced.js", "t"]);
});
