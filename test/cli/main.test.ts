import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { MAIN, scratch } from "../support/cli.js";

test("help lists the commands and the short forms", async () => {
  const { status, stdout } = await scratch().run(["--help"]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/^ {2}reduce/m);
  expect(stdout).toContain("coppice ./test big.js");
});

test("a bare first word is kept for commands, and the error says how to write a script's name", async () => {
  const { status, stderr } = await scratch().run(["test", "big.c"]);
  expect(status).toBe(2);
  expect(stderr).toContain("./test");
});

test("an unknown option is a wrong call, and its control codes are spelled out", async () => {
  const { status, stderr } = await scratch().run(["--no\x1b[2Jsuch"]);
  expect(status).toBe(2);
  expect(stderr).toContain("--no\\x1b[2Jsuch");
});

test("a command's option with no -- before the command gets a hint", async () => {
  const { status, stderr } = await scratch().run(["a.c", "gcc", "-c", "a.c"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("put -- before")]);
});

/** Runs a shell line in which `coppice` is the built command. */
function inShell(line: string) {
  const { dir } = scratch({
    "in.js": "one();\nneedle;\n",
    t: '#!/bin/sh\ngrep -q needle "$1"',
    nearlyFull: "x".repeat(65_500),
  });
  const env = { ...process.env, NODE: process.execPath, MAIN };
  return spawnSync("sh", ["-c", `coppice() { "$NODE" "$MAIN" "$@"; }; ${line}`], { cwd: dir, env, encoding: "utf8" });
}

test.runIf(process.platform === "linux").each([
  ["coppice --json --lang lines ./t in.js >/dev/full", "cannot write to standard output: the disk is full"],
  ["ulimit -f 128; coppice --json --lang lines ./t in.js >>nearlyFull", "cannot write to standard output"],
  ["ulimit -v 8000000; coppice ./t in.js", "too little address space"],
])("%s cannot go on, and says why", (line, reason) => {
  const { status, stderr } = inShell(line);
  expect([status, stderr]).toEqual([4, expect.stringContaining(reason)]);
  expect(stderr).not.toMatch(/^ +at /m);
});
