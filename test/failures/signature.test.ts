import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { blend, normalize, sameWords } from "../../src/failures/normalize.js";
import { toolFrames } from "../../src/failures/ownership.js";
import { signatureOf } from "../../src/failures/signature.js";
import { has, scratch } from "../support/cli.js";

/** The signature of a real tool's failure. The input is whichever file is called `input`. */
function learn(line, files = {}) {
  const { dir } = scratch(files);
  const env = { ...process.env, LC_ALL: "C", NODE: process.execPath };
  const run = spawnSync("sh", ["-c", `ulimit -c 0; ${line}`], { cwd: dir, env, encoding: "utf8" });
  const names = Object.keys(files).filter((name) => name.startsWith("input"));
  return signatureOf({ ...run, signal: run.signal ?? undefined } as never, { names });
}

test.each([
  ["input.css", undefined],
  ["input.js", "exception"],
])("an error with %s on top of its stack is raised by the input: %s", (name, raised) => {
  const tool = `const error = new Error("bad"); error.stack = error.stack.replace("\\n", "\\n    at ${name}:1:1\\n"); throw error;`;
  expect(learn("$NODE tool.cjs", { "tool.cjs": tool, [name]: "a" })?.raised).toBe(raised);
});

const clang = ["clang", "clang-14"].find(has);

describe("on the output of real tools", () => {
  const TOOL = `#include <assert.h>
#include <stdlib.h>
int peek(char *p) { return p[9]; }
int outer(char *p) { return peek(p); }
int main(int n, char **words) {
  assert(n != 1 && "needs 1 word");
  return *words[1] == 'h' ? outer(malloc(4)) : (n + 2147483646) == n / 4;
}`;

  test.skipIf(!has("gcc"))("a diagnostic is the first error, and never a warning or quoted source", () => {
    const source = '#warning error: soon\nchar *s = "internal compiler error: no"; int f(void) { return y + z; }';
    expect(learn("gcc -c input.c", { "input.c": source })).toEqual({
      form: "diagnostic",
      ending: "exit status 1",
      lines: ["error: 'y' undeclared (first use in this function)"],
      isCrash: false,
    });
  });

  test.skipIf(!has("gcc"))("gcc's internal error", () => {
    const dying = { "input.c": "", die: "#!/bin/sh\nkill -s SEGV $$" };
    expect(learn("gcc -wrapper ./die -c input.c", dying)).toMatchObject({
      lines: ["internal compiler error: Segmentation fault signal terminated program ./die"],
      isCrash: true,
    });
  });

  test("pcc's fault is the same wherever in the text it strikes", () => {
    const at = (place) => learn(`echo 'major internal compiler error: ${place}' >&2; exit 1`, { "input.c": "" });
    expect(at("/usr/include/stdlib.h, line 98")).toEqual(at("input.c, line 2"));
  });

  test.skipIf(!clang)("clang's crash and its backend's fatal error", () => {
    const pragma = (name) => learn(`${clang} -c input.c`, { "input.c": `#pragma clang __debug ${name}\n` });
    expect(pragma("parser_crash")).toMatchObject({ form: "internal compiler error", isCrash: true });
    expect(pragma("llvm_fatal_error")?.lines).toEqual(["#pragma clang __debug llvm_fatal_error"]);
  });

  test.skipIf(!has("gcc"))("a failed assertion", () => {
    expect(learn("gcc tool.c && exec ./a.out", { "tool.c": TOOL })).toMatchObject({
      ending: "signal SIGABRT",
      lines: [`main: Assertion \`n != 1 && "needs 1 word"' failed`, "at tool.c:6"],
    });
  });

  test.skipIf(!has("gcc"))("sanitizer reports, even one that leaves the status at 0", () => {
    expect(learn("gcc -g -fsanitize=address tool.c && ./a.out h", { "tool.c": TOOL })?.lines).toEqual([
      "AddressSanitizer: heap-buffer-overflow",
      "in peek (tool.c:3)",
      "in outer",
    ]);
    const overflow = "int main(int n, char **words) { volatile int sum = n + 2147483647; }";
    expect(learn("gcc -fsanitize=undefined tool.c && ./a.out", { "tool.c": overflow })).toMatchObject({
      ending: "exit status 0",
      lines: ["runtime error: signed integer overflow: N + N cannot be represented in type 'int'", "at tool.c:1:54"],
    });
  });

  test("V8's fatal error", () => {
    const hog = { "input.js": "for (const all = []; ; ) all.push({});" };
    expect(learn('exec "$NODE" --max-old-space-size=16 input.js', hog)).toMatchObject({
      form: "V8 fatal error",
      lines: ["JavaScript heap out of memory"],
    });
  });

  test("an uncaught exception has the tool's top frames, and none of the input's", () => {
    const code = "function a() { null.x; } function b() { a(); } function c() { b(); } c();";
    const message = "TypeError: Cannot read properties of null (reading 'x')";
    expect(learn('"$NODE" tool.js', { "tool.js": code })).toMatchObject({
      lines: [message, "in a (tool.js:1:21)", "in b"],
      isCrash: true,
    });
    expect(learn('"$NODE" input.js', { "input.js": code })).toMatchObject({ lines: [message], isCrash: false });
  });

  test("built-ins that share a message are told apart, whatever their receiver", () => {
    const linesOf = (code) => learn('"$NODE" input.js', { "input.js": code }).lines;
    const message = "TypeError: Cannot convert undefined or null to object";
    expect(linesOf("Object.entries()")).toEqual([message, "in entries"]);
    expect(linesOf("(0, Object.entries)()")).toEqual([message, "in entries"]);
    expect(linesOf("Object.keys()")).toEqual([message, "in keys"]);
    expect(linesOf('RegExp("(")')).toEqual(linesOf("/(/"));
  });

  test("a thrown value that is not an Error", () => {
    expect(learn('"$NODE" input.js', { "input.js": 'throw "odd";' })?.lines).toEqual(["odd"]);
    expect(learn('"$NODE" input.js', { "input.js": "throw { odd: true };" })?.lines).toEqual(["{ odd: true }"]);
  });

  test.skipIf(!has("python3"))("a Python traceback is the last of its chain", () => {
    const code = 'def f(d):\n  return d["key"]\ndef g():\n  try: f({})\n  except KeyError: f(None)\ng()';
    expect(learn("python3 tool.py", { "tool.py": code })?.lines).toEqual([
      "TypeError: 'NoneType' object is not subscriptable",
      "in f (tool.py:2)",
      "in g",
    ]);
  });

  test("a bare signal ignores what was printed before it, and success is no failure", () => {
    expect(learn("echo step 7 >&2; kill -s SEGV $$")).toMatchObject({
      ending: "signal SIGSEGV",
      lines: [],
      isBare: true,
    });
    expect(learn("echo error: all is well >&2")).toBeUndefined();
  });
});

describe("normalize", () => {
  test.each([
    ["/home/me/crash.c:12:3: error: bad", "<input>: error: bad"],
    ["crash.c, line 461: label 763 is lost", "<input>: label N is lost"],
    ["crash.c(4,2): error C2065: 'a1' at 0x7ffd12345678", "<input>: error C2065: 'a1' at 0xN"],
    ["[4711] cannot open '/tmp/ccA1b2.s'", "[N] cannot open '<tmp>'"],
    ["expected '42' in notcrash.c, exit code 3", "expected '42' in notcrash.c, exit code 3"],
    ["./dir/my file.c:1: oops", "<input>: oops"],
  ])("%s", (line, expected) => expect(normalize(line, ["src/crash.c", "my file.c"])).toBe(expected));

  test("no line, column, process id or address changes the result", () => {
    const message = (line, column, pid, address) =>
      normalize(`==${pid}== a.c:${line}:${column}: bad 'x' at 0x${address.toString(16)}`, ["a.c"]);
    const numbers = fc.tuple(fc.nat(), fc.nat(), fc.nat(), fc.nat());
    fc.assert(
      fc.property(numbers, (values) => message(...values) === message(1, 1, 1, 1)),
      { seed: 1 },
    );
  });

  test("a quoted name must stay, unless an edit renamed it", () => {
    expect(sameWords("no member 'count'", "no member 'a'")).toBe(false);
    expect(sameWords("no member 'count'", "no member 'a'", [["count", "a"]])).toBe(true);
    expect(sameWords("no member 'count'", "no member 'a'", [["total", "a"]])).toBe(false);
  });

  test("a made-up id may vary, and a word of the message may not", () => {
    const blended = blend("job 'k3Fq9' died", "job 'Zp77w' died") ?? "";
    expect(sameWords(blended, "job 'u1' died")).toBe(true);
    expect(sameWords(blended, "job 'u1' hung")).toBe(false);
    expect(blend("job died", "job hung")).toBeUndefined();
  });
});

test("a bundle's function that is named by an input's path is the input's, and no part of the failure", () => {
  const frames = ["check", "./src/a.js", "__webpack_require__"].map((name) => ({
    name,
    file: "dist/main.js",
    label: "",
  }));
  expect(toolFrames(frames, { names: ["src/a.js"] }).map(({ name }) => name)).toEqual(["check"]);
  expect(toolFrames(frames, { names: ["src/b.js"] })).toHaveLength(3);
});
