import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { haystack, script } from "../support/needle.js";

process.umask(0o022);

/** It has a second crash, for inputs that have lost their first line. */
const TOOL = `#!/bin/sh
file=$1; [ -d "$file" ] && file=$file/in.txt
grep -q needle "$file" || exit 0
grep -q 'line 0' "$file" && kill -SEGV $$; kill -ABRT $$
`;

/** Whether others may read each thing that a call has made. */
async function madeBy(call: string, closed: Record<string, number>) {
  const { run, list, path } = scratch({ "p/in.txt": haystack(), tool: TOOL, t: script() });
  for (const [name, mode] of Object.entries(closed)) fs.chmodSync(path(name), mode);
  const before = list();
  await run(call.split(" ").toSpliced(1, 0, "--report", "r.html", "-j", "1"));
  const made = list().filter((name) => !before.includes(name));
  return new Map(made.map((name) => [name, (fs.statSync(path(name)).mode & 0o077) !== 0]));
}

const CALLS = [
  ["reduce --lang lines --max-runs 12 p/in.txt -o out/in.txt -- ./tool p/in.txt", "out/in.other-crashes/1/in.txt"],
  ["reduce --lang lines --max-runs 4 ./p -- ./tool p", "reduced/in.txt"],
  ["isolate --lang lines --test ./t p/in.txt", "isolated/failing.txt"],
  ["triage --lang lines --max-runs 12 p -- ./tool {}", "triaged/originals/bug-1.txt"],
];

for (const closed of [{ "p/in.txt": 0o600 }, { p: 0o700 }] as Record<string, number>[]) {
  test.each(CALLS)(`with ${Object.keys(closed)} closed, others can read nothing of coppice %s`, async (call, one) => {
    const made = await madeBy(call, closed);
    expect([...made.keys()]).toEqual(expect.arrayContaining([one, "r.html"]));
    expect([...made].filter(([, isOpen]) => isOpen)).toEqual([]);
  });
}

test("of open inputs, only the journal is closed", async () => {
  const made = await madeBy("reduce --lang lines --max-runs 4 ./t p/in.txt", {});
  expect(Object.fromEntries(made)).toEqual({
    "p/.in.reduced.txt.coppice-resume": false,
    "p/in.reduced.txt": true,
    "r.html": true,
  });
});

test("a command line that is saved is closed, since it may hold the environment", async () => {
  const made = await madeBy("args -o line -- ./tool p/in.txt spare", {});
  expect(Object.fromEntries(made)).toEqual({ line: false, "r.html": false });
});
