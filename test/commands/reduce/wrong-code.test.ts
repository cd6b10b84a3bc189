import { describe, expect, test } from "vitest";
import { withStandardIncludes } from "../../../grammars/c/headers.js";
import { C_INSPECTION } from "../../../grammars/c/inspection.js";
import { buildIn } from "../../../src/commands/reduce/guard/build.js";
import { has, scratch } from "../../support/cli.js";

const comparing = (good: string, bad: string) => ["-j2", "--compare", good, "--compare", bad];
/** The two builds stand in for a compiler that is right and one that is wrong. */
const BY_SIGN = comparing("gcc -w -fsigned-char {} && ./a.out", "gcc -w -funsigned-char {} && ./a.out");

test.each([
  ["gcc -O0 -DN=1 {} -o good && ./good 3 <in", { words: ["-O0", "-DN=1", "{}", "-o"], rest: " 3 <in" }],
  ["cc -m32 -c a.c; cc a.o && timeout 5 ./a.out", { words: ["-m32", "-c", "a.c"], rest: "" }],
  ["tcc -run a.c", { words: ["-run", "a.c"], rest: "" }],
  ["gcc -S a.c -o a.s && cat ./a.s", undefined],
  ["clang-format a.c", undefined],
])("reads the build of: %s", (line, build) => {
  expect(buildIn({ kind: "shell", line }, C_INSPECTION)).toEqual(build);
});

test("a standard header becomes an include again, and another stays pasted in", () => {
  const output = '#include "a.h"\n# 1 "a.h" 1\n#include <stdio.h>\n# 1 "/stdio.h" 1 3\nint x;\n# 2 "a.h" 2\nint y;\n';
  expect(withStandardIncludes(output)).toBe("#include <stdio.h>\nint y;\n");
});

describe.skipIf(!has("gcc"))("C that is executed", () => {
  test("stays defined, and a program that checks itself keeps aborting", async () => {
    const program = "#include <stdlib.h>\nint main(void) { char c = 200; if (c * 3 != -168) abort(); }\n";
    const box = scratch({ "a.c": program });
    const { stderr, stdout } = await box.run(["a.c", ...BY_SIGN]);
    expect(stderr).toMatch(/Refusing new undefined behaviour, by .*gcc/);
    expect(stderr + stdout).not.toContain("Warning");
    expect(box.read("a.reduced.c")).toMatch(/int main[\s\S]*abort\(\)/);
    expect(box.read("a.reduced.c")).not.toMatch(/168|\*/);
  }, 120_000);

  const project = {
    "src/a.c":
      '#include <stdio.h>\n#include "made.h"\nint wide(void);\n' +
      'int main(int n, char **v) { char c = 200; printf("%d %d\\n", c, 1 << (wide() + MADE + n + getchar() - 48)); }\n',
    "src/b.c": "int wide(void) { return WIDE; }\n",
    "src/digit": "5",
    "src/Makefile": [
      "run: prog\n\t./prog x <digit",
      "prog: a.o libb.a\n\tgcc a.o -L. -lb -o prog",
      "a.o: a.c\n\techo '#define MADE 3' >made.h\n\tgcc $(SIGN) -c a.c",
      "libb.a: b.c\n\tgcc -DWIDE=30 -c b.c\n\tar rc libb.a b.o\n",
    ].join("\n"),
  };
  const byMake = (good: string, bad: string) =>
    comparing(...[good, bad].map((sign) => `cd src && make SIGN=-f${sign}-char`));

  test.skipIf(!has("make"))("is checked as a build tool builds and runs it", async () => {
    const limited = ["src/a.c", "--max-runs", "6", "--json", ...byMake("signed", "unsigned")];
    const box = scratch(project);
    const { stderr, stdout } = await box.run(limited);
    // The generated header cannot be pasted in, and the search goes on without that.
    expect(JSON.parse(stdout).stopReason).toBe("max-runs");
    expect(box.read("src/a.reduced.c")).toMatch(/char c[\s\S]*printf/);
    // The exponent adds up a flag of a library's unit, a generated header, an argument and the standard input.
    expect(stderr).toMatch(/^Warning: the input has undefined behaviour.*\n.*shift exponent 40/);
  });

  test.skipIf(!has("make"))("shows no bug by what a build tool prints", async () => {
    const { status, stderr } = await scratch(project).run(["src/a.c", ...byMake("signed", "no-unsigned")]);
    expect([status, stderr]).toEqual([2, expect.stringContaining("even for a program that does nothing")]);
  });

  test("may crash in one run and print otherwise in the next, whichever comes first", async () => {
    const program = '#include <stdio.h>\nint unused;\nint main(void) { char c = 200; printf("%d\\n", c); }\n';
    for (const crashesAt of [0, 1]) {
      const box = scratch({ "a.c": program });
      const crash = `echo >>$NOTES/runs; [ $(($(wc -l <$NOTES/runs) % 3)) != ${crashesAt} ] || kill -SEGV $$`;
      const compare = comparing(
        "gcc -fsigned-char {} && ./a.out",
        `gcc -funsigned-char {} && ./a.out && { ${crash}; }`,
      );
      const { stderr } = await box.run(["a.c", "--max-runs", "5", ...compare]);
      expect(stderr).toContain("the second prints otherwise or fails with");
    }
  });

  test.skipIf(!has("clang-14")).each([
    ["a condition on a difference of unset values", 'int *a = malloc(8); if (a[1] - a[0]) puts("");', "uninitialized"],
    ["an unset value that is printed", 'int *a = malloc(8); printf("%d", a[1] - a[0]);', "uninitialized"],
    ["an overflow that a cast hides", "unsigned short a = 65535; short b = a * a; (void)b;", "overflow"],
  ])("is checked for %s", async (_, flaw, report) => {
    const main = `int main(void) { char c = 200; printf("%d", c); ${flaw} }`;
    const box = scratch({ "a.c": `#include <stdio.h>\n#include <stdlib.h>\n${main}\n` });
    const { stderr } = await box.run(["a.c", "--max-runs", "1", ...BY_SIGN]);
    expect(stderr).toMatch(new RegExp(`^Warning: the input has undefined behaviour.*\\n.*${report}`));
  });

  test("a sanitizer's report on the input comes first", async () => {
    const box = scratch({
      "a.c": '#include <stdio.h>\nint main(void) { char c = 200; printf("%d %d", c, 1 << getchar()); }\n',
    });
    const fed = BY_SIGN.map((word) => word.replace("./a.out", "printf '\\50' | ./a.out"));
    const { stderr } = await box.run(["a.c", "--max-runs", "3", ...fed]);
    expect(stderr).toMatch(/^Warning: the input has undefined behaviour.*\n.*shift exponent 40/);
  });
});

test("--reduce-args drops a flag that both commands have from both at once", async () => {
  const box = scratch({ "a.txt": "x\nab\nAB\n" });
  const compare = comparing("grep -n -s ab {}", "grep -n -s -i ab {}");
  const { stdout } = await box.run(["a.txt", "--lang", "lines", "--reduce-args", "--json", ...compare]);
  expect(JSON.parse(stdout).compare).toEqual(["grep ab {}", "grep -i ab {}"]);
  expect(JSON.parse(stdout).reproduce).toBe("(grep ab a.reduced.txt); (grep -i ab a.reduced.txt)");
});

test("a second command that fails keeps its error, and one that hangs keeps hanging", async () => {
  const box = scratch({ "a.txt": "one\ntwo\nthree\n" });
  const failing = "grep -q two {} && echo 'error: boom' >&2 || echo 'error: other' >&2; exit 1";
  await box.run(["a.txt", "--lang", "lines", ...comparing("cat {}", failing)]);
  expect(box.read("a.reduced.txt")).toBe("two\n");
  const hanging = comparing("cat {}", "! grep -q three {} || sleep 60");
  await box.run(["a.txt", "--lang", "lines", "--timeout", "1", "-o", "b.txt", ...hanging]);
  expect(box.read("b.txt")).toBe("three\n");
});

test("says that the first command's output varies", async () => {
  const box = scratch({ "a.txt": "one\n" });
  const { stderr } = await box.run(["a.txt", "--max-runs", "3", ...comparing("grep one {} && mktemp", "cat {}")]);
  expect(stderr).toContain("prints something else each time");
});

test("a failed --require shows an error that lies above its last lines", async () => {
  const box = scratch({ "a.txt": "one\n" });
  const require = "echo 'a.c:1: error: first'; seq 50; false";
  const { stderr } = await box.run(["a.txt", "--require", require, ...comparing("cat {}", "true")]);
  expect(stderr).toMatch(/first errors:\n +a.c:1: error: first/);
});
