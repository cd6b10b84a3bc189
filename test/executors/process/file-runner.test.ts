import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";
import { filler, HAS_NEEDLE, haystack, QUICK, script } from "../../support/needle.js";

const statusOf = (line, cwd, env = {}) =>
  spawnSync("sh", ["-c", line], { cwd, env: { ...process.env, ...env } }).status;

test("a script gets the candidate by name, as an argument and on standard input, in folders of its own", async () => {
  const body = `[ "$(ls -A)" = "a b;c.txt" ] && [ ! -e "$TMPDIR/litter" ] && cmp "$1" "a b;c.txt" && cmp "$1" - || echo >>"$NOTES/wrong"
pwd >>"$NOTES/folders"; mkdir litter "$TMPDIR/litter"; touch litter/x; chmod 500 litter; ${HAS_NEEDLE}`;
  const { run, read, note, tmp } = scratch({ "it's $dir/a b;c.txt": haystack(), t: script(body) });
  await run([...QUICK, "./t", "it's $dir/a b;c.txt"]);
  expect(read("it's $dir/a b;c.reduced.txt")).toBe("needle\n");
  expect(note("wrong")).toBe("");
  expect(new Set(note("folders").trim().split("\n")).size).toBe(note("runs").length);
  expect(fs.readdirSync(tmp)).toEqual([]);
});

test.each([["{}"], ["--in={}"], ["src/in.txt"], ["--in=./src/in.txt"], ["DIR/src/in.txt"], ["a{}b"]])(
  "a command finds the candidate by %s, and the line that reproduces it works",
  async (word) => {
    const tool = `#!/bin/sh\ncase $1 in 'a{}b') set -- /dev/stdin; esac\n! grep -q needle "\${1#--in=}"`;
    const { run, read, write, dir } = scratch({ "src/in.txt": haystack(4), tool });
    const { stdout } = await run([...QUICK, "--json", "src/in.txt", "--", "./tool", word.replace("DIR", dir)]);
    expect(read("src/in.reduced.txt")).toBe("needle\n");
    write("src/in.txt", "");
    expect(statusOf(JSON.parse(stdout).reproduce, dir)).toBe(1);
  },
);

test("what a command writes never reaches the user's files, nor a later run", async () => {
  const tool = `#!/bin/sh
[ "$(cat out build/out kept)" = "$(printf 'mine\\nmine\\nmine')" ] && [ ! -e new ] || echo >>"$NOTES/wrong"
echo x >out; echo x >>build/out; rm kept; echo x >new; echo x >"$3"; ! ${HAS_NEEDLE}`;
  const mine = { out: "mine\n", "build/out": "mine\n", kept: "mine\n", named: "mine\n" };
  const { run, read, exists, note, path } = scratch({ "in.txt": haystack(), tool, ...mine });
  await run(["--lang", "lines", "-j", "3", "in.txt", "--", "./tool", "{}", "-o", path("named")]);
  expect(read("in.reduced.txt")).toBe("needle\n");
  expect(Object.keys(mine).map((name) => read(name))).toEqual(Object.values(mine));
  expect([exists("new"), note("wrong")]).toEqual([false, ""]);
});

test.skipIf(!has("gcc"))("headers beside the input, above it and on a relative path are found", async () => {
  const source = '#include "near.h"\n#include "../up.h"\n#include <far.h>\nint a;\nint b = NEAR;\n';
  const { run, read } = scratch({
    "src/in.c": source,
    "src/near.h": "#define NEAR UP\n",
    "up.h": "#define UP FAR\n",
    "../include/far.h": "#define FAR missing\n",
  });
  await run([...QUICK, "src/in.c", "--", "gcc", "-I../include", "-c", "src/in.c"]);
  expect(read("src/in.reduced.c")).toBe(source.replace("int a;\n", ""));
});

test("a package's tool runs from node_modules", async () => {
  const { run, read, path } = scratch({
    "in.txt": haystack(4),
    "node_modules/tool/main": '#!/bin/sh\n! grep -qf "$(dirname "$(realpath "$0")")/word" "$1"',
    "node_modules/tool/word": "needle\n",
    "node_modules/.bin/.keep": "",
  });
  fs.symlinkSync("../tool/main", path("node_modules/.bin/tool"));
  await run([...QUICK, "in.txt", "--", "sh", "node_modules/.bin/tool", "{}"]);
  expect(read("in.reduced.txt")).toBe("needle\n");
});

const PROJECT = { "p/a.txt": haystack(4), "p/sub/b.txt": `${filler(2)}pin\n`, "p/spare/c.txt": filler(3) };

test.each([
  [["./t", "p"], ""],
  [["./t", ...Object.keys(PROJECT)], "p/"],
  [["./p", "--", "sh", "-c", "! ./t"], ""],
])("several files are reduced together, and the spare one goes: %j", async (words, prefix) => {
  const body = "grep -q needle p/a.txt && grep -q pin p/sub/b.txt";
  const { run, read, write, list, dir, notes, tmp } = scratch({ ...PROJECT, t: script(body) });
  const { stdout } = await run([...QUICK, "--json", ...words]);
  expect(list(`reduced/${prefix}`)).toEqual(["a.txt", "sub", "sub/b.txt"]);
  expect(read(`reduced/${prefix}a.txt`) + read(`reduced/${prefix}sub/b.txt`)).toBe("needle\npin\n");
  write("p/a.txt", "");
  expect(statusOf(JSON.parse(stdout).reproduce, dir, { NOTES: notes, TMPDIR: tmp })).toBe(words.includes("--") ? 1 : 0);
});

test.each([
  ["a script that names it", "in.txt", ["sh", "run.sh"]],
  ["a script that names it in the folder above", "../in.txt", ["sh", "run.sh"]],
  ["a link", "link.txt", ["sh", "run.sh"]],
  ...(has("make") ? [["make, whose target is up to date", "in.txt", ["make", "-s"]] as const] : []),
])("the line that reproduces runs the result, where the command finds the input by %s", async (_, input, command) => {
  const tool = `grep -q needle ${input} || exit 0; wc -c <${input}; echo "fatal: found" >&2; exit 3`;
  const { run, dir, tmp, path, write, read } = scratch({
    "in.txt": haystack(4),
    "../in.txt": haystack(4),
    "run.sh": tool,
  });
  write("Makefile", "out: in.txt\n\tsh run.sh\n");
  write("out", "");
  fs.symlinkSync(path("in.txt"), path("link.txt"));
  const { stdout } = await run([...QUICK, "--json", input, "--", ...command]);
  const line = JSON.parse(stdout).reproduce;
  expect(spawnSync("sh", ["-c", line], { cwd: dir, env: { ...process.env, TMPDIR: tmp } }).stdout.toString()).toBe(
    "7\n",
  );
  expect(read("in.txt")).toBe(haystack(4));
});

test("a script that names its files by base name, as for C-Reduce, finds them so", async () => {
  const { run, read, dir, notes, tmp } = scratch({
    ...PROJECT,
    t: script("grep -q needle a.txt && grep -q pin ./b.txt"),
  });
  const { stdout } = await run([...QUICK, "--json", "./t", "p/a.txt", "p/sub/b.txt"]);
  expect(read("reduced/p/a.txt") + read("reduced/p/sub/b.txt")).toBe("needle\npin\n");
  expect(statusOf(JSON.parse(stdout).reproduce, dir, { NOTES: notes, TMPDIR: tmp })).toBe(0);
});

test("a file that a test writes under a name that is not UTF-8 is gone by the next run", async () => {
  const body = `[ "$(ls -A)" = in.txt ] || echo >>"$NOTES/wrong"; touch "$(printf 'caf\\351')"; ${HAS_NEEDLE}`;
  const { run, read, note } = scratch({ "in.txt": haystack(4), t: script(body) });
  await run([...QUICK, "./t", "in.txt"]);
  expect([read("in.reduced.txt"), note("wrong")]).toEqual(["needle\n", ""]);
});

test.each([
  ["a folder", ["./src"]],
  ["a shell's pattern", [...Array.from({ length: 60 }, (_, n) => `src/spare-${n}.txt`), "src/in.txt"]],
])("the line that reproduces stays short, and works, where most files of %s go", async (_, inputs) => {
  const spare = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`src/spare-${n}.txt`, "spare\n"]));
  const tool = 'grep -qs needle src/in.txt || exit 0; cat src/* >&3; echo "fatal: found" >&2; exit 3';
  const { run, dir, tmp } = scratch({ ...spare, "src/in.txt": haystack(2), "run.sh": `exec 3>"$NOTES/seen"; ${tool}` });
  const { reproduce } = JSON.parse((await run([...QUICK, "--json", ...inputs, "--", "sh", "run.sh"])).stdout);
  expect(reproduce.length).toBeLessThan(250);
  expect(statusOf(reproduce, dir, { TMPDIR: tmp, NOTES: tmp })).toBe(3);
  expect(fs.readFileSync(`${tmp}/seen`, "utf8")).toBe("needle\n");
});

test.skipIf(statusOf("unshare -rm true", ".") !== 0)(
  "the line that reproduces runs the result, where an absolute link leads to the input",
  async () => {
    const tool = 'grep -qs needle linked/in.txt || exit 0; wc -c <linked/in.txt; echo "fatal: found" >&2; exit 3';
    const { run, dir, tmp, path } = scratch({ "src/in.txt": haystack(4), "run.sh": tool });
    fs.symlinkSync(path("src"), path("linked"));
    const { reproduce } = JSON.parse((await run([...QUICK, "--json", "./src", "--", "sh", "run.sh"])).stdout);
    expect(`${spawnSync("sh", ["-c", reproduce], { cwd: dir, env: { ...process.env, TMPDIR: tmp } }).stdout}`).toBe(
      "7\n",
    );
  },
);
