import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";

// What the release cdab726 left, whose signatures had version 3. It took the tool's three failures for one.
const stored = (name: string) => fs.readFileSync(new URL(`signatures-3/${name}.txt`, import.meta.url), "utf8");
const ALPHA = "one\nalpha\ntwo\n";

/** A journal in which version 3 has learned anew what version 2 had stored. */
const relearned = (journal: string) =>
  journal.replace(/^.*"once test".*$/m, (note) =>
    [note.replace('"version":3', '"version":2'), note.replace("once test", "once test anew")].join("\n"),
  );

test.each([
  ["began", stored("journal")],
  ["resumed", relearned(stored("journal"))],
])("a journal that it %s goes on, and drops a result that shows another failure", async (_, journal) => {
  const { run, read } = scratch({
    "in.txt": ALPHA,
    tool: stored("tool"),
    "in.reduced.txt": stored("result"),
    ".in.reduced.txt.coppice-resume": journal,
  });
  const { status, stderr } = await run(["--resume", "-j", "1", "in.txt", "--", "./tool", "{}"]);
  expect([status, stderr]).toEqual([0, expect.stringContaining("Resuming after 9 runs")]);
  expect(read("in.reduced.txt").trim()).toBe("alpha");
});

test.each([
  ["shows another failure", stored("bug"), "alpha"],
  ["holds", "an alpha", "an alpha"],
])("its ledger goes on, parts the bugs that it merged, and has a result that %s", async (_, result, expected) => {
  const { run, read, write, path, dir } = scratch({
    "in/1.txt": ALPHA,
    "in/2.txt": "one\ngamma\nthree\n",
    "in/3.txt": "ok\n",
    tool: stored("tool"),
    "triaged/originals/bug-1.txt": ALPHA,
    "triaged/bug-1.txt": result,
  });
  write("triaged/.triage.coppice-resume", stored("ledger").replaceAll("/work", dir));
  // A ledger knows the tool by its size and its time.
  fs.utimesSync(path("tool"), 1e9, 1e9);
  const triage = async (...options: string[]) =>
    JSON.parse((await run(["triage", "--json", ...options, "in", "--", "./tool", "{}"])).stdout);
  expect((await triage("--resume")).bugs.map(({ inputs, output }) => [inputs, read(output).trim()])).toEqual([
    [["in/1.txt"], expected],
    [["in/2.txt"], "gamma"],
  ]);
  expect((await triage()).runs).toBe(0);
});
