import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { has, scratch, until } from "../../support/cli.js";
import { filler } from "../../support/needle.js";

/** Logs each input's first line. "pin" hides a third bug, which shows once "guard" is cut. */
const TOOL = `#!/bin/sh
file=\${1:-$(cat >stdin; echo stdin)}
head -n 1 "$file" >>"$NOTES/runs"
ice() { echo "$file:$$: internal compiler error: in $1, at a.cc:$2" >&2; exit 1; }
grep -q needle "$file" && ice fold 1
grep -q pin "$file" && { grep -q guard "$file" && ice fold 2; ice lower 3; }
grep -q sometimes "$file" && mkdir "$NOTES/once" 2>/dev/null && ice chance 4
exit 0`;

const INPUTS = {
  "in/a.txt": `a\n${filler(6)}needle\n`,
  "in/deep/b.txt": "b\nneedle\n",
  "in/c.txt": "c\nguard\npin\n",
  "in/ok.txt": "ok\n",
  "in/flaky.txt": "flaky\nsometimes\n",
  tool: TOOL,
};

function box(files: Record<string, string> = INPUTS) {
  const made = scratch(files);
  const triage = async (options: string[] = [], command = ["./tool", "{}"], folder = "in") => {
    const ended = await made.run(["triage", "--json", "--lang", "lines", ...options, folder, "--", ...command]);
    return { ...ended, ...JSON.parse(ended.stdout || "{}") };
  };
  const results = ({ bugs }) => bugs.map(({ inputs, output }) => [inputs, made.read(output)]);
  return { ...made, triage, results };
}

const SORTED = [
  [["in/a.txt", "in/deep/b.txt"], "needle\n"],
  [["in/c.txt"], "guard\npin\n"],
  [[], "pin\n"],
];

test("groups by signature, reduces the smallest, takes up what it meets, and lists the rest apart", async () => {
  const { triage, results, note, read, list, dir, notes } = box();
  const found = await triage(["--report", "r.html"]);
  expect(results(found)).toEqual(SORTED);
  expect(found).toMatchObject({ status: 0, stopReason: "done", output: "triaged", size: 21, passing: ["in/ok.txt"] });
  expect(found.flakyInputs).toEqual([{ path: "in/flaky.txt", signature: expect.stringContaining("in chance") }]);
  expect(found.bugs[1].signature).toContain("at a.cc:2");
  expect(
    note("runs")
      .match(/^(a|ok)$/gm)
      ?.sort(),
  ).toEqual(["a", "ok"]);
  expect(list("triaged").filter((name) => !/^\.|^originals/.test(name))).toEqual([
    "bug-1.txt",
    "bug-2.txt",
    "bug-3.txt",
    "index.txt",
  ]);
  expect(read("r.html")).toContain("Met while bug 2 was reduced");
  const again = spawnSync("sh", ["-c", found.bugs[2].reproduce], { cwd: dir, env: { ...process.env, NOTES: notes } });
  expect(again.stderr.toString()).toContain("in lower");
});

test("a second call runs only the new inputs, and prints the table", async () => {
  const { triage, run, write, note, exists } = box();
  await triage([], ["./tool"]);
  const before = note("runs");
  write("in/new.txt", "new\nneedle\n");
  const { stdout } = await run(["triage", "--lang", "lines", "in", "--", "./tool"]);
  expect(note("runs")).toBe(`${before}new\n`);
  expect(stdout).toMatch(/^inputs +bytes +reduced file +bug\n +3 +7 +triaged\/bug-1\.txt +internal compiler error/);
  expect(stdout).toMatch(/Flaky \(1 input\):\n {2}in\/flaky\.txt.*\n\nDo not fail \(1 input\):\n {2}in\/ok\.txt/);

  write("tool", "#!/bin/sh\nexit 0");
  expect(await triage(["--resume"], ["./tool"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("another build"),
  });
  expect(await triage([], ["./tool"])).toMatchObject({ status: 1, bugs: [], runs: 6 });
  expect(exists("triaged.1/bug-1.txt")).toBe(true);
});

test("stops at each limit on runs, and ends the same when it is resumed", async () => {
  const { triage, results, list } = box();
  let found = await triage(["--max-runs", "3"]);
  expect([found.runs, found.stopReason, found.skipped.length]).toEqual([3, "max-runs", 2]);
  while (found.stopReason === "max-runs") {
    found = await triage(["--max-runs", "14", "--resume"]);
    expect(found.runs).toBeLessThanOrEqual(14);
  }
  expect(results(found)).toEqual(SORTED);
  expect(list("triaged").filter((name) => /\.1\./.test(name))).toEqual([]);
});

test("an interrupt in a reduction leaves its best result, and the next call goes on", async () => {
  const stalls = `${TOOL.replace("ice() {", '[ "$(cat "$file")" = needle ] && mkdir "$NOTES/stall" && exec sleep 200\nice() {')}`;
  const { start, triage, read, notes } = box({ "in/a.txt": INPUTS["in/a.txt"], tool: stalls });
  const { child, ended } = start(["triage", "--timeout", "100", "--lang", "lines", "in", "--", "./tool", "{}"]);
  await until(() => fs.existsSync(`${notes}/stall`));
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ status: 130, stdout: expect.stringContaining("not finished") });
  expect(read("triaged/bug-1.txt")).toContain("needle");
  await triage();
  expect(read("triaged/bug-1.txt")).toBe("needle\n");
});

test("reads the folders of AFL++, and a hang is a bug", async () => {
  const { triage, results } = box({
    "out/default/crashes/README.txt": "Command line used to find this crash:\n\nneedle",
    "out/default/crashes/id:000000,sig:06,src:000000,time:8,op:havoc,rep:8": "needle\n",
    "out/default/queue/id:000000,time:0,orig:a.txt": "needle in the queue\n",
    "out/default/fuzzer_stats": "needle",
    "out/second/crashes/.keep": "",
    "out/second/queue/.state/x": "needle",
    "out/second/hangs/id:000000,src:000001": "loop\n",
    tool: TOOL.replace("exit 0", '! grep -q loop "$file" || sleep 200'),
  });
  const found = await triage(["--timeout", "0.5"], ["./tool", "@@"], "out");
  expect(results(found).map(([inputs, text]) => [inputs.length, text])).toEqual([
    [1, "needle\n"],
    [1, "loop\n"],
  ]);
  expect([found.bugs[1].signature, found.passing]).toEqual([expect.stringContaining("hang"), []]);
});

test("an id in a message, a Latin-1 name and a file beside the inputs make no difference", async () => {
  const tool = '#!/bin/sh\ngrep -qf "$(dirname "$1")/word.h" "$1" || exit 0\necho "fatal: job x$$y died" >&2; exit 3';
  const { triage, path, read } = box({
    "in/a.txt": "a\nneedle\n",
    "in/b.txt": "b\nneedle\n",
    "in/word.h": "ne*dle\n",
    tool,
  });
  fs.writeFileSync(Buffer.from(path("in/caf\xe9.txt"), "latin1"), "needle\n");
  const { bugs } = await triage();
  expect(bugs.map(({ inputs }) => inputs)).toEqual([["in/a.txt", "in/b.txt", "in/caf\udce9.txt"]]);
  expect(read("in/word.h")).toBe("ne*dle\n");
});

test.each([
  ["in", "name one folder and a command"],
  ["none -- ./tool", "no such folder"],
  ["tool -- ./tool", "is not a folder"],
  ["-o in in -- ./tool", "holds the input"],
  ["in -- ./no-such-tool", "cannot run"],
  ["in -- cat --no-such-option", "same way on every input"],
])("coppice triage %s is refused", async (call, message) => {
  const { status, stderr } = await box().run(["triage", ...call.split(" ")]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

describe.skipIf(!has("gcc") || !has("gdb"))("a program with no sanitizer", () => {
  test("has its bare signals sorted by gdb, in one run each once they are the rule", async () => {
    const inputs = Object.fromEntries(
      ["l=1", "l=2", "l=3", 'q="', 'q="a', "n=(!"].map((text, index) => [`in/${index}`, text]),
    );
    const { triage, dir } = box(inputs);
    const source = fileURLToPath(new URL("../../../docs/example/records.c", import.meta.url));
    execFileSync("gcc", ["-g", source, "-o", "tool"], { cwd: dir });
    const { bugs, passes } = await triage(["-j", "1", "--target-size", "9"]);
    expect(bugs.map(({ signature, inputs }) => [/(?:in|through) (\w+)/.exec(signature)[1], inputs.length])).toEqual([
      ["lookup", 3],
      ["quoted", 2],
      ["nest", 1],
    ]);
    expect(passes.sorting.runs).toBe(6);
  });
});

test("an exception that an edit causes, by cutting a name short, is no bug met on the way", async () => {
  const { run } = scratch({
    "in/one.txt": "alpha(beta)\n",
    // It reports as an engine does: the first word is a name that it does not know.
    engine: `#!/bin/sh\nname=$(grep -o '^[a-z][a-z]*' "$1") || exit 0\nprintf "ReferenceError: identifier '%s' undefined\\n    at [anon] (%s:1)\\n" "$name" "$1" >&2\nexit 1\n`,
  });
  const { bugs } = JSON.parse((await run(["triage", "in", "--json", "--", "./engine", "{}"])).stdout);
  expect(bugs.map(({ inputs }) => inputs.length)).toEqual([1]);
});
