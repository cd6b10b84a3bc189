import { describe, expect, test } from "vitest";
import { compilerCallIn, preprocessCommand } from "../../../src/commands/reduce/preprocess-command.js";
import { has, scratch } from "../../support/cli.js";

const unused = Array.from({ length: 200 }, (_, n) => `int unused_${n}(int, int);\n`).join("");
const files = {
  "a.c": "#include <lib.h>\nint other;\nint f(void) { return old(); }\n",
  "lib/lib.h": `${unused}__attribute__((deprecated)) int old(void);\n`,
};
const GCC = ["--", "gcc", "-Ilib", "-fsyntax-only", "-Werror=deprecated-declarations", "a.c"];

describe.skipIf(!has("gcc"))("a result that includes a library", () => {
  test("is reduced with the library, by the same path for any number of jobs", async () => {
    const box = scratch(files);
    const { stderr } = await box.run(["a.c", "-j", "1", ...GCC]);
    await box.run(["a.c", "-j", "3", "-o", "three.c", ...GCC]);
    expect(stderr).toContain("so that it stands alone");
    expect(box.read("a.reduced.c")).toContain("deprecated");
    expect(box.read("a.reduced.c")).not.toMatch(/#include|unused/);
    expect(box.read("three.c")).toBe(box.read("a.reduced.c"));
  });

  test("stays on disk during the detour, from which --resume goes on", async () => {
    const box = scratch(files);
    const short = JSON.parse((await box.run(["a.c", "-j1", "--json", "--keep-includes", "-o", "k.c", ...GCC])).stdout);
    expect(box.read("k.c")).toContain("#include");
    const { stderr } = await box.run(["a.c", "-j1", "--max-runs", `${short.runs}`, ...GCC]);
    expect(stderr).toContain("so that it stands alone");
    expect(box.read("a.reduced.c")).toBe(box.read("k.c"));
    await box.run(["a.c", "-j1", "--resume", ...GCC]);
    expect(box.read("a.reduced.c")).not.toContain("#include");
  });

  /** Reduces against a script that needs the include or, in its place, what `expanded` checks. */
  async function reducedWith(header: string, expanded: string, compiler = "gcc") {
    const box = scratch({ "a.c": `\ufeff#include <${header}>\r\nint other;\r\n` });
    box.write("lib/lib.h", `char text[] = "${"x".repeat(3000)}";\n`);
    box.write(
      "t",
      `#!/bin/sh\n: ${compiler} -I${box.path("lib")} a.c\ngrep -q '#include <${header}>' a.c || ${expanded}\n`,
    );
    const { stdout, stderr } = await box.run(["./t", "a.c", "--json"]);
    return { result: box.read("a.reduced.c"), passes: JSON.parse(stdout).passes, stderr };
  }

  test("is not replaced by one that is too large to paste", async () => {
    const { result, stderr } = await reducedWith("lib.h", "{ grep -q '\"x\\{3000\\}\"' a.c; }");
    expect(stderr).toContain("so that it stands alone");
    expect(result).toContain("#include <lib.h>");
  });

  test.each([
    ["the bug does not survive", "gcc"],
    ["there is no preprocessor", "/no/gcc"],
  ])("stays, with no word, if %s", async (_, compiler) => {
    const { result, stderr } = await reducedWith("lib.h", "false", compiler);
    expect(result).toContain("#include <lib.h>");
    expect(stderr).not.toMatch(/preprocess|stands alone/);
  });

  test("costs no run if the library is ISO C's", async () => {
    const { result, passes } = await reducedWith("stdio.h", "grep -q printf a.c");
    expect(result).toContain("#include <stdio.h>");
    expect(passes).not.toHaveProperty("stand-alone");
  });
});

test("the preprocessor has the compiler and the flags of the test, less those that write files", () => {
  const line = "cd . && timeout 9 clang++-14 -std=c++20 $FLAGS -stdlib=libc++ -ftime-trace -MD -c a.cc 2>&1 | grep x";
  const call = compilerCallIn({ program: { kind: "shell", line } });
  expect(preprocessCommand("cpp", call, () => false).join(" ")).toBe(
    "clang++-14 -std=c++20 -stdlib=libc++ -E -P -x c++",
  );
  expect(preprocessCommand("c", ["./check", "-fast", "-DA"], () => false).join(" ")).toBe("cc -DA -E -P -x c");
});
