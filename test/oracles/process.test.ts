import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { has, scratch } from "../support/cli.js";
import { filler, HAS_NEEDLE, haystack, QUICK, script } from "../support/needle.js";

describe("a command", () => {
  const TWO_CRASHES = `#!/bin/sh
grep -q needle "$1" || exit 0
grep -q guard "$1" || { echo "$1:$$: internal compiler error: in easy, at a.cc:1" >&2; exit 1; }
echo "$1:$(wc -l <"$1"): internal compiler error: in hard, at b.cc:2" >&2; exit 1`;

  test("keeps its first crash, and an easier one is saved aside once", async () => {
    const { run, read, list } = scratch({ "in.txt": `guard\n${haystack()}`, tool: TWO_CRASHES });
    const { status, stderr } = await run([...QUICK, "in.txt", "--", "./tool", "in.txt"]);
    expect(status).toBe(0);
    expect(read("in.reduced.txt")).toBe("guard\nneedle\n");
    expect(list("in.other-crashes")).toEqual(["1", "1.txt", "1/in.txt"]);
    expect(read("in.other-crashes/1/in.txt")).toContain("needle");
    expect(read("in.other-crashes/1.txt")).toContain("in easy");
    expect(stderr).toMatch(/in hard, at b\.cc[\s\S]*--match[\s\S]*Reproduce: \.\/tool in\.reduced\.txt[\s\S]*in easy/);
  });

  test("keeps a crash on valid input valid, but not one that had errors to begin with", async () => {
    const tool = `#!/bin/sh
grep -q guard "$1" || echo "$1:1: error: no guard" >&2
! grep -q needle "$1" || { echo "$1:2: internal compiler error: in fold, at a.cc:1" >&2; exit 1; }`;
    const { run, read } = scratch({ "valid.txt": `guard\n${haystack(4)}`, "invalid.txt": haystack(4), tool });
    for (const input of ["valid.txt", "invalid.txt"]) await run([...QUICK, input, "--", "./tool", "{}"]);
    expect([read("valid.reduced.txt"), read("invalid.reduced.txt")]).toEqual(["guard\nneedle\n", "needle\n"]);
  });

  test("that runs a copy of the input leaves the copy's lines free to move", async () => {
    const { run, read } = scratch({
      "in.js": "1;\n2;\nnull.needle;\n",
      tool: '#!/bin/sh\ncp "$1" copy.js; node copy.js',
    });
    await run([...QUICK, "in.js", "--", "./tool", "{}"]);
    expect(read("in.reduced.js")).toBe("null.needle;\n");
  });

  test.each([["kill -s SEGV $$"], ["exit 3"]])("says at the start that %s is all that it can learn", async (end) => {
    const { run } = scratch({ "in.txt": "a\nneedle\n", tool: `#!/bin/sh\n! ${HAS_NEEDLE} || ${end}` });
    const { status, stderr } = await run([...QUICK, "in.txt", "--", "./tool", "{}"]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/bare failure does not say where[\s\S]*Reduced/)]);
  });

  test.skipIf(!has("gcc") || !has("gdb")).each([
    ["-g", "./tool", /in main \(tool\.c:4\)/],
    ["-s", "./wrapper", /at tool\+0x/],
  ])("that dies of a bare signal has its bugs told apart by gdb: %s %s", async (flag, command, place) => {
    const source = `#include <stdio.h>
#include <string.h>
int main() { char s[99] = {0}; fread(s, 1, 98, stdin); volatile int *none = 0;
  if (strstr(s, "guard") && strstr(s, "needle")) return *none;
  return strstr(s, "needle") ? *none : 0; }`;
    const wrapper = '#!/bin/sh\n"$(dirname "$0")"/tool\nexit';
    const { run, read, dir } = scratch({ "in.txt": "guard\nspare\nneedle\n", "tool.c": source, wrapper });
    execFileSync("gcc", [flag, "tool.c", "-o", "tool"], { cwd: dir });
    expect((await run([...QUICK, "in.txt", "--", command])).stderr).toMatch(place);
    expect(read("in.reduced.txt")).toBe("guard\nneedle\n");
  });

  describe("resumes a journal from before signatures had places", () => {
    const TWO_LINES = `#!/bin/sh
grep -q needle "$1" || exit 0
grep -q guard "$1" && line=1 || line=2
echo "$1:1: internal compiler error: in fold, at a.cc:$line" >&2; exit 1`;
    const call = [...QUICK, "--resume", "in.txt", "--", "./tool", "{}"];

    test.each([
      ["holds", "holds", "Going on from its result"],
      ["shows another bug", "slid", "Moved the earlier in.reduced.txt"],
    ])("whose result %s", async (_, name, words) => {
      const stored = (file) => readFileSync(new URL(`journals/${name}/${file}`, import.meta.url));
      const { run, read } = scratch({
        "in.txt": stored("in.txt"),
        tool: TWO_LINES,
        ".in.reduced.txt.coppice-resume": stored("journal"),
        "in.reduced.txt": stored("in.reduced.txt"),
      });
      const { status, stderr } = await run(call);
      expect([status, stderr]).toEqual([0, expect.stringContaining(words)]);
      expect(stderr).not.toContain("flaky");
      expect(read("in.reduced.txt").trim().split("\n").sort()).toEqual(["guard", "needle"]);
    });
  });

  test("with --match, fails whenever either stream matches, whatever its status", async () => {
    const { run, read } = scratch({ "in.txt": haystack() });
    await run([...QUICK, "--match", "^needle$", "in.txt", "--", "cat"]);
    expect(read("in.reduced.txt")).toBe("needle\n");
  });

  test("that hangs on the input keeps the hang", async () => {
    const { run, read } = scratch({ "in.txt": "a\nneedle\n", tool: `#!/bin/sh\n! ${HAS_NEEDLE} || sleep 200` });
    const { stderr } = await run([...QUICK, "--timeout", "0.5", "in.txt", "--", "./tool", "{}"]);
    expect(stderr).toContain("hang");
    expect(read("in.reduced.txt")).toBe("needle\n");
  });

  test("may be the input itself", async () => {
    const { run, read } = scratch({ "in.sh": "#!/bin/sh\ntrue\nexit 7\ntrue\n" });
    expect((await run([...QUICK, "in.sh", "--", "./in.sh"])).status).toBe(0);
    expect(read("in.reduced.sh")).toMatch(/^(#!.*\n)?exit 7\n$/);
  });

  test.each([
    [["cat"], 1, /does not show the bug[\s\S]*line 15[\s\S]*--match/],
    [["no-such-tool", "{}"], 2, /cannot run no-such-tool/],
    [["cat", "--no-such-option", "{}"], 2, /same way on an empty input/],
  ])("%j is explained", async (command, expected, message) => {
    const { run, list } = scratch({ "in.txt": haystack() });
    const { status, stderr } = await run(["in.txt", "--", ...command]);
    expect(stderr).toMatch(message);
    expect(status).toBe(expected);
    expect(list()).toEqual(["in.txt"]);
  });

  test("a few runs are enough to refuse a command that never reads the input", async () => {
    const { status, stderr } = await scratch({ "in.txt": "a" }).run([
      "--max-runs",
      "4",
      "in.txt",
      "--",
      "cat",
      "no.txt",
    ]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("same way on an empty input")]);
  });
});

test("--require keeps what it needs, and must hold for the input", async () => {
  const { run, read } = scratch({ "it's $x.txt": haystack(), t: script(), valid: '#!/bin/sh\ngrep -q "line 3" "$1"' });
  await run([...QUICK, "--require", "./valid {}", "--require", "grep -q 'line 9'", "./t", "it's $x.txt"]);
  expect(read("it's $x.reduced.txt")).toBe("line 3\nneedle\nline 9\n");
  const { status, stderr } = await run(["--require", "grep -q absent {}", "./t", "it's $x.txt"]);
  expect(status).toBe(2);
  expect(stderr).toContain("does not pass --require grep -q absent {}");
});

test("--compare keeps inputs on which both commands succeed and differ", async () => {
  const { run, read } = scratch({ "in.txt": `guard\n${haystack()}` });
  await run([...QUICK, "./in.txt", "--compare", "cat {}", "--compare", "grep -q guard {} && sed s/needle/pin/ {}"]);
  expect(read("in.reduced.txt")).toBe("guard\nneedle\n");
});

describe("a script that", () => {
  test("misses a file in its fresh folder is told which", async () => {
    const { run } = scratch({ "in.txt": haystack(), t: script("./helper"), helper: "#!/bin/sh" });
    const { status, stderr } = await run(["./t", "in.txt"]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/exit status 127[\s\S]*fresh folder.*cannot find \.\/helper/);
  });

  test("accepts anything is refused", async () => {
    const { run, list } = scratch({ "in.txt": haystack(), t: script("true") });
    const { status, stderr } = await run(["--in-place", "./t", "in.txt"]);
    expect([status, list()]).toEqual([2, ["in.txt", "t"]]);
    expect(stderr).toContain("accepts anything");
  });

  test.each(['grep -q needle "DIR/in.txt"', 'cd "$(dirname "$0")"; grep -q needle in.txt'])(
    "reads the original, by %s, is told so",
    async (body) => {
      const { run, write, dir } = scratch({ "in.txt": haystack() });
      write("t", script(body.replace("DIR", dir)));
      const { status, stderr } = await run(["./t", "in.txt"]);
      expect(status).toBe(2);
      expect(stderr).toContain("It reads the original");
    },
  );

  test("times out or exits with 125 cannot tell, so the candidate is not kept", async () => {
    const body = `grep -q guard "$1" || exit 125; grep -q needle "$1" || sleep 200`;
    const { run, read } = scratch({ "in.txt": `guard\nneedle\n${filler(2)}`, t: script(body) });
    const { stderr } = await run([...QUICK, "--timeout", "1", "./t", "in.txt"]);
    expect(read("in.reduced.txt")).toBe("guard\nneedle\n");
    expect(stderr).toContain("passed the limit");
  });
});

describe.skipIf(!has("gcc"))("--preprocess", () => {
  const files = { "in.c": '#include "bad.h"\nint a;\nBAD\n', "include/bad.h": "#define BAD int b = NAME;\n" };
  const gcc = ["--", "gcc", "-Iinclude", "-D", "NAME=missing", "-fsyntax-only", "in.c"];

  test("leaves a file that stands alone, with the command's own flags", async () => {
    const { run, read } = scratch(files);
    await run(["--preprocess", "--max-runs", "8", "-j", "1", "in.c", ...gcc]);
    expect(read("in.reduced.c")).toContain("missing");
    expect(read("in.reduced.c")).not.toContain("#include");
  });

  test("measures a result that is larger than the input against all that the input includes", async () => {
    const header = `${"int spare;\n".repeat(20)}int needle_with_a_name_that_is_long;\n`;
    const { run } = scratch({ "in.c": '#include "a.h"\n', "a.h": header });
    const { stderr } = await run([
      "--preprocess",
      "--max-runs",
      "8",
      "--match",
      "needle\\w{25}",
      "in.c",
      "--",
      "gcc",
      "-E",
      "in.c",
    ]);
    expect(stderr).toMatch(/Reduced the preprocessed \d+ bytes to \d+ bytes \([\d.]+% smaller\).* has 15 bytes/);
  });

  test("goes on from the input if the bug is gone", async () => {
    const { run, read } = scratch({ "in.c": "int a;\n#define needle\n", t: script() });
    const { stderr } = await run(["--preprocess", "--max-runs", "8", "./t", "in.c"]);
    expect(stderr).toContain("does not show after preprocessing");
    expect(read("in.reduced.c")).toContain("needle");
  });
});
