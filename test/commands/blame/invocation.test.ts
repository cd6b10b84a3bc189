import { expect, test } from "vitest";
import { ANY_COMPILER, identify } from "../../../src/commands/blame/compilers/index.js";
import { byName, invocationIn } from "../../../src/commands/blame/invocation.js";

const inLine = (line: string) => invocationIn({ kind: "shell", line }, ["my a.c"], byName(ANY_COMPILER));
const inWords = (...argv: string[]) => invocationIn({ kind: "command", argv }, ["a.c"], byName(ANY_COMPILER));

test("a call is found behind a wrapper, and all around it stays as it was written", () => {
  const found = inLine(`cd . && X=gcc timeout 5 gcc-12 -O2 -D 'N=a;b' $FLAGS {} 2>&1 -o bad -lm | cat; ./bad "x y"`);
  expect(found.given).toEqual({ tool: "gcc-12", level: "-O2", flags: ["-D 'N=a;b'", "$FLAGS", "-lm"] });
  expect(found.units).toEqual(["'my a.c'"]);
  expect(found.lineFor({ tool: "gcc-13", level: "-O1", flags: ["$FLAGS"] }, ["-fno-dce"])).toBe(
    `cd . && X=gcc timeout 5 gcc-13 -O1 $FLAGS 'my a.c' -o bad -fno-dce 2>&1 | cat; ./bad "x y"`,
  );
});

test("each call of the compiler is changed", () => {
  const found = inLine("clang -O2 -g -c a.c && clang -O2 -c b.c \\\n -g && clang a.o b.o && ./a.out");
  expect([found.units, found.modes]).toEqual([["a.c", "b.c"], ["-c"]]);
  expect(found.lineFor({ tool: "cc", level: "-O1", flags: [] })).toBe(
    "cc -O1 -c a.c && cc -O1 -c b.c && cc a.o b.o && ./a.out",
  );
});

test("a command's words come back as words, and shell code among them as code", () => {
  const words = inWords("rustc", "+nightly", "-C", "opt-level=3", "--cfg", 'x="$y"', "{}");
  expect(words.given).toMatchObject({ tool: "rustc +nightly", level: "-C opt-level=3" });
  expect(words.programFor(words.lineFor(words.given))).toEqual({
    kind: "command",
    argv: ["rustc", "+nightly", "-C", "opt-level=3", "--cfg", 'x="$y"', "a.c"],
  });
  const code = inWords("timeout", "9", "sh", "-ec", "gcc -O2 a.c; ./a.out");
  expect(code.programFor(code.lineFor({ ...code.given, level: "-O1" })).argv).toEqual([
    "timeout",
    "9",
    "sh",
    "-ec",
    "gcc -O1 a.c; ./a.out",
  ]);
});

test("a file, a flag or a variable that ends like a compiler is none", () => {
  expect(inLine("CC=gcc make --with-gcc main.cc")).toBeUndefined();
});

test.each([
  ["cc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0\nCopyright (C) 2021 Free Software Foundation, Inc.", "gcc", "11.4.0"],
  ["gcc (GCC) 15.0.1 20250101 (experimental)\nCopyright (C) 2025 Free Software Foundation, Inc.", "gcc", "15.0.1"],
  ["Debian clang version 19.1.7 (3~deb12u1)", "clang", "19.1.7"],
  ["rustc 1.97.0-nightly (e50aa6fba 2026-05-19)", "rustc", "1.97.0"],
  ["tcc: error: invalid option -- '--version'\ntcc version 0.9.27 (x86_64 Linux)", undefined, "0.9.27"],
])("a compiler that says %j is known by that", async (said, family, version) => {
  const found = await identify("cc", async () => said);
  expect([found.family?.name, found.version]).toEqual([family, version]);
});
