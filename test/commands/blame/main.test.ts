import { describe, expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";
import { comparing, corpusInput, HAS_GCC_BUGS, HAS_LLVM_BUGS, shell } from "./support.js";

async function blame(box, words) {
  const { status, stdout, stderr } = await box.run(["blame", "--json", ...words]);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr };
}

describe.runIf(HAS_GCC_BUGS)("gcc", () => {
  test("the flags, the pass and the cure are found, and a stopped call goes on without repeating a run", async () => {
    const box = scratch({
      "my a.c": corpusInput("gcc-rotate").replace("152", "BYTE"),
      mended: '#!/bin/sh\nexec gcc "$@" -fno-tree-forwprop',
      broken: "#!/bin/sh\necho 'broken: error: no licence' >&2; exit 1",
    });
    const words = [
      "my a.c",
      "--compiler",
      "./mended",
      "--compiler",
      "./broken",
      ...comparing("gcc", "-O3 -g", "-D BYTE=152 -lm"),
    ];
    const stopped = await blame(box, ["--max-runs", "9", ...words]);
    expect(stopped).toMatchObject({ stopReason: "max-runs", runs: 9, pass: null });
    const found = await blame(box, ["--resume", ...words]);
    expect(found).toMatchObject({
      flags: ["-O1", "-D", "BYTE=152"],
      pass: "forwprop",
      cures: ["-fno-tree-forwprop"],
      earlierRuns: 9,
    });
    expect(found.passes.flags).toBeUndefined();
    expect(found.versions).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ name: "gcc", version: "12.2.0", shows: true }),
        expect.objectContaining({ name: "./mended", shows: false }),
        expect.objectContaining({ name: "./broken", shows: null, remark: "error: no licence" }),
      ]),
    );
    expect(box.list()).toEqual(["broken", "mended", "my a.c"]);
  });

  test("a program with undefined behaviour gets a warning", async () => {
    const box = scratch({
      "a.c":
        'int printf(const char *, ...);\nint most = 2147483647;\nint main(void) { int n = most; printf("%d\\n", (most = n + 1, most > n)); }',
    });
    const { stderr } = await blame(box, ["a.c", "--max-runs", "2", ...comparing("gcc", "-O2")]);
    expect(stderr).toMatch(/the input has undefined behaviour.*\n.*signed integer overflow/);
  });

  test("a reduction is held to the cure, and ends with a line that blames its result", async () => {
    // Without the hold, the smaller difference that the macro makes would be all that is left.
    const program = `${corpusInput("gcc-rotate").replace(/int main.*/, "")}
int main(void) {
  int wrong = spin(152, places);
  puts(wrong == 9 ? "a" : WORD);
}`;
    const box = scratch({ "a.c": program });
    const commands = [
      "--compare",
      'gcc -DWORD=\\"b\\" a.c -o good && ./good',
      "--compare",
      'gcc -O1 -DWORD=\\"c\\" a.c -o bad && ./bad',
    ];
    const { stderr } = await box.run(["a.c", "--keep-names", "--max-runs", "30", ...commands]);
    expect(stderr).toContain("-fno-tree-forwprop cures the input");
    const printed = (flags) => shell(`gcc ${flags} a.reduced.c && ./a.out`, box.dir).stdout;
    expect(printed('-O1 -DWORD=\\"c\\" -fno-tree-forwprop')).toBe(printed('-DWORD=\\"b\\"'));
    expect(stderr).toMatch(/\nBlame: +coppice blame a.reduced.c --compare 'gcc -DWORD=\S+ a.reduced.c .*\n$/);
  });
});

describe.runIf(HAS_LLVM_BUGS)("clang", () => {
  test("a crash has its pass, and the saved IR crashes opt", async () => {
    const box = scratch({ "a.c": corpusInput("clang-unravel") });
    const found = await blame(box, ["a.c", "--", "clang-14", "-O3", "-g", "-Wall", "-c", "a.c"]);
    expect(found).toMatchObject({ flags: ["-O2"], pass: "LoopVectorizePass", cures: ["-fno-vectorize"] });
    expect(found.ir.line).toBe("opt-14 -passes=loop-vectorize -disable-output blamed/before.ll");
    expect(shell(found.ir.line, box.dir).stderr).toContain("LoopVectorizationPlanner");
    expect(found.stderr).not.toContain("wrote outside");
  });

  test("of two files, the IR is of the miscompiled one, and is right without the pass", async () => {
    const [library, main] = corpusInput("clang-zigzag").split(/(?=int main)/);
    const box = scratch({
      "z.c": library,
      "m.c": `#include <stdio.h>\nextern int levels[], count;\nint zigzag(const int *, int);\n${main}`,
    });
    const found = await blame(box, ["z.c", "m.c", ...comparing("clang-14", "-O1")]);
    expect(found.pass).toBe("IndVarSimplifyPass");
    expect(box.read("blamed/before.ll")).toMatch(/^define .*@zigzag/m);
    expect(shell(found.ir.line, box.dir).stdout).toBe("1\n");
    expect(shell(found.ir.line.replace("-passes=indvars", ""), box.dir).stdout).toBe("4\n");
  });
});

test("a compiler with no such switches says so, and has the rest", async () => {
  const compiler = (version, code) => `#!/bin/sh\n[ "$1" = --version ] && exec echo "toycc ${version}"\n${code}`;
  const box = scratch({
    "a.c": "int a;",
    toycc: compiler("2.0", 'case "$*" in *-O[23]*-fold*) echo "error: cannot fold" >&2; exit 1;; esac'),
    older: compiler("1.9", "true"),
  });
  const { status, stdout } = await box.run([
    "blame",
    "a.c",
    "--compiler",
    "./older",
    "--",
    "./toycc",
    "-O3",
    "-g",
    "-fold",
    "a.c",
  ]);
  expect(status).toBe(0);
  expect(stdout).toContain("Flags:    -O2 -fold\n");
  expect(stdout).toContain("none is named, since ./toycc has no switches");
  expect(stdout).toMatch(/older +1\.9 +does not show it\n.*toycc +2\.0 +shows the bug\n.*may be a regression/);
});

test("a flaky bug that a version misses once is not called mended", async () => {
  const crash = 'echo "error: cannot fold" >&2; exit 1';
  const box = scratch({
    "a.c": "int a;",
    toycc: `#!/bin/sh\n${crash}`,
    newer: `#!/bin/sh\n[ "$1" = a.c ] && mkdir "$NOTES/missed" 2>/dev/null && exit\n${crash}`,
  });
  const found = await blame(box, ["a.c", "--compiler", "./newer", "--", "./toycc", "a.c"]);
  expect(found).toMatchObject({ flaky: true, versions: [{ shows: true }, { shows: true }] });
});

test.each([
  [["a.c"], 2, "end with -- COMMAND"],
  [["--", "gcc"], 2, "name either the files"],
  [["a.c", "--package", "x", "--", "gcc"], 2, "name either the files"],
  [["b.c", "--", "gcc", "b.c"], 2, "cannot read b.c"],
  [["a.c", "--", "make"], 2, "calls no compiler"],
  [["a.c", "--compiler", "./none", "--", "gcc", "a.c"], 2, "--compiler ./none is no program"],
  [["--package", "left-out", "--", "true"], 2, "no package left-out is installed"],
  ...(has("gcc") ? [[["a.c", "--max-runs", "1", "--", "gcc", "-c", "a.c"], 1, "does not show the bug"]] : []),
])("blame %j is refused", async (words, expected, reason) => {
  const box = scratch({ "a.c": "int a;" });
  const { status, stderr } = await box.run(["blame", ...words]);
  expect([status, stderr, box.list()]).toEqual([expected, expect.stringContaining(reason), ["a.c"]]);
});
