import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch, until } from "../../support/cli.js";
import { HAS_NEEDLE, haystack, QUICK, script } from "../../support/needle.js";

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index}\n`).join("");
const CALL = ["./test", "a.txt", "-j", "1", "--max-runs", "4"];

async function resumedAfter(edit: string) {
  const folder = scratch({ "a.txt": LINES, test: "#!/bin/sh\ngrep -q 'line 17' a.txt\n" });
  await folder.run(CALL);
  folder.write("a.reduced.txt", edit);
  const { stderr } = await folder.run([...CALL, "--resume"]);
  return { stderr, result: folder.read("a.reduced.txt"), aside: folder.read("a.reduced.1.txt") };
}

test("a resumed call goes on from a result that the user has made smaller", async () => {
  const { stderr, result } = await resumedAfter("line 17\n");
  expect(stderr).toContain("Going on from your edit");
  expect(result.trim()).toBe("line 17");
});

test("an edit that has lost the bug is set aside", async () => {
  const { stderr, result, aside } = await resumedAfter("line 18\n");
  expect(stderr).toContain("does not show the bug");
  expect([result.includes("line 17"), aside]).toEqual([true, "line 18\n"]);
});

/** The sixth run waits until `edit` has been saved into the result. */
async function editedWhileRunning(edit: string) {
  const waits = `[ $n = 6 ] && echo >"$NOTES/paused" && until [ -e "$NOTES/saved" ]; do sleep 0.01; done`;
  const folder = scratch({ "a.txt": haystack(2000), t: script(`${waits}\n${HAS_NEEDLE}`) });
  const { ended } = folder.start([...QUICK, "--json", "./t", "a.txt"]);
  await until(() => folder.note("paused"));
  folder.write("a.reduced.txt", edit);
  fs.writeFileSync(`${folder.notes}/saved`, "");
  const { stdout, stderr } = await ended;
  const files = [folder.read("a.reduced.txt"), folder.read("a.reduced.1.txt")];
  return { stderr, files, passes: JSON.parse(stdout).passes };
}

test("a running call goes on from a smaller result that the user saves, and keeps a copy of it", async () => {
  const { stderr, files, passes } = await editedWhileRunning("mine\nneedle\n");
  expect(stderr).toContain("Going on from your edit");
  expect(files).toEqual(["needle\n", "mine\nneedle\n"]);
  expect(passes.resumed.gained).toBeGreaterThan(1000);
});

test("a running call says once that an edit has lost the bug, and goes on by itself", async () => {
  const { stderr, files } = await editedWhileRunning("mine\n");
  expect(stderr.match(/does not show the bug/g)).toHaveLength(1);
  expect(files).toEqual(["needle\n", "mine\n"]);
});

test("a long search is not replayed, and a second resumed call replays only what came after the first", async () => {
  const folder = scratch({ "a.txt": haystack(300_000), t: script() });
  const resume = async (...more: string[]) =>
    (await folder.run([...QUICK, "--resume", ...more, "./t", "a.txt"])).stderr;
  await resume("--max-runs", "12");
  expect(await resume("--max-runs", "3")).toContain("too long to replay");
  const [runs, result] = [folder.note("runs").length, folder.read("a.reduced.txt")];
  expect(await resume("--max-runs", "1")).not.toContain("Going on from");
  expect(folder.note("runs").length).toBe(runs + 1);
  expect(folder.read("a.reduced.txt").length).toBeLessThanOrEqual(result.length);
  await resume();
  expect([folder.read("a.reduced.txt"), folder.list()]).toEqual(["needle\n", ["a.reduced.txt", "a.txt", "t"]]);
});
