import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { haystack, QUICK, script } from "../support/needle.js";

const OWN = { "p/a.txt": haystack(4), "p/b.txt": "spare\n", "p/index.html": "<!doctype html>\n", "p/data/x.orig": "x" };

test("what earlier calls have left in a folder is no input, unless it is named", async () => {
  const { run, list, path } = scratch({
    ...OWN,
    t: script('cat "$@" | grep -q needle'),
    all: script("grep -rq needle ."),
  });
  for (const _ of [1, 2]) await run([...QUICK, "--report", "p/sent.html", "./t", "p/a.txt"]);
  await run([...QUICK, "--in-place", "./all", "p/a.txt", "p/b.txt"]);
  await run(["isolate", ...QUICK, "--test", "./t", "-o", "p/isolated", "p/a.txt"]);
  fs.copyFileSync(path("p/sent.html"), path("p/renamed"));
  expect(list("p")).toEqual(expect.arrayContaining(["a.reduced.1.txt", "b.txt.orig", "sent.1.html", "isolated"]));

  const { stderr } = await run([...QUICK, "--max-runs", "1", "./all", "./p"]);
  expect(list("reduced")).toEqual(["a.txt", "data", "data/x.orig", "index.html"]);
  expect(stderr).toMatch(/Not taken as input.*p\/a\.reduced\.1\.txt/);
  await run([...QUICK, "--max-runs", "1", "./all", "./p", "p/renamed"]);
  expect(list("reduced")).toContain("p/renamed");
});
