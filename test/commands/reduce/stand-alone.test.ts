import { describe, expect, test } from "vitest";
import { preprocessorOf } from "../../../grammars/index.js";
import { asInTest, compilerCallsIn } from "../../../src/commands/reduce/compiler-call.js";
import { has, scratch } from "../../support/cli.js";

const unused = Array.from({ length: 200 }, (_, n) => `int unused_${n}(int, int);\n`).join("");
const files = {
  "a.cc": "#include <lib.h>\nint other;\nint f(void) { return old(); }\n",
  "lib/lib.h": `${unused}__attribute__((deprecated)) int old(void);\n`,
};
const GCC = ["--", "g++", "-Ilib", "-fsyntax-only", "-Werror=deprecated-declarations", "a.cc"];

describe.skipIf(!has("g++"))("a result that includes a library", () => {
  test("stays on disk until it stands alone, also across a stop and --resume", async () => {
    const box = scratch(files);
    const short = JSON.parse(
      (await box.run(["a.cc", "-j1", "--json", "--keep-includes", "-o", "k.cc", ...GCC])).stdout,
    );
    expect(box.read("k.cc")).toContain("#include");
    // That call ended with runs to confirm its result. This one spares one, and stops within the detour.
    const { stderr } = await box.run(["a.cc", "-j1", "--max-runs", `${short.runs}`, ...GCC]);
    expect(stderr).toContain("so that it stands alone");
    expect(box.read("a.reduced.cc")).toBe(box.read("k.cc"));
    await box.run(["a.cc", "-j2", "--resume", ...GCC]);
    expect(box.read("a.reduced.cc")).toContain("deprecated");
    expect(box.read("a.reduced.cc")).not.toMatch(/#include|unused/);
  });

  /** Reduces against a script that needs the include or, in its place, what `expanded` checks. */
  async function reducedWith(header: string, expanded: string, compiler = "g++") {
    const box = scratch({ "a.cc": `\ufeff#include <${header}>\r\nint other;\r\n` });
    box.write("lib/lib.h", `char text[] = "${"x".repeat(3000)}";\n`);
    box.write(
      "t",
      `#!/bin/sh\n: ${compiler} -I${box.path("lib")} a.cc\ngrep -q '#include <${header}>' a.cc || ${expanded}\n`,
    );
    const { stdout, stderr } = await box.run(["./t", "a.cc", "--json"]);
    return { result: box.read("a.reduced.cc"), passes: JSON.parse(stdout).passes, stderr };
  }

  test("is not replaced by one that is too large to paste", async () => {
    const { result, stderr } = await reducedWith("lib.h", "{ grep -q '\"x\\{3000\\}\"' a.cc; }");
    expect(stderr).toContain("so that it stands alone");
    expect(result).toContain("#include <lib.h>");
  });

  test.each([
    ["the bug does not survive", "g++"],
    ["there is no preprocessor", "/no/g++"],
  ])("stays, with no word, if %s", async (_, compiler) => {
    const { result, stderr } = await reducedWith("lib.h", "false", compiler);
    expect(result).toContain("#include <lib.h>");
    expect(stderr).not.toMatch(/preprocess|stands alone/);
  });

  test("is left so in C, unless the command is a build's, which may force a header in too", async () => {
    const box = scratch({
      "a.c": "#include <lib.h>\nint f(void) { return old(); }\n",
      "lib/lib.h": "OLD int old();\n",
    });
    box.write("forced.h", "struct once { int a; };\n#define OLD __attribute__((deprecated))\n");
    const words = ["gcc", "-Ilib", "-include", "forced.h", "-fsyntax-only", "-Werror=deprecated-declarations", "a.c"];
    await box.run(["a.c", "--", ...words]);
    expect(box.read("a.reduced.c")).toContain("#include");
    box.write("db.json", JSON.stringify([{ directory: ".", file: "a.c", arguments: words }]));
    const { stdout } = await box.run(["a.c", "--command-from", "db.json", "--json"]);
    expect(box.read("a.reduced.c")).toMatch(/^[^#]*deprecated[^#]*$/);
    expect(JSON.parse(stdout).command).toEqual(["gcc", "-Werror=deprecated-declarations", "a.c"]);
  });

  test("costs no run if the library is ISO C's", async () => {
    const { result, passes } = await reducedWith("stdio.h", "grep -q printf a.cc");
    expect(result).toContain("#include <stdio.h>");
    expect(passes).not.toHaveProperty("stand-alone");
  });
});

test("each compiler of a test counts once, with its first call", () => {
  const line = "! g++-11 -O2 -c a.cc && clang++ -std=c++20 -c a.cc && g++-11 -O0 -c a.cc";
  expect(compilerCallsIn({ program: { kind: "shell", line } }).map((words) => words.join(" "))).toEqual([
    "g++-11 -O2 -c a.cc",
    "clang++ -std=c++20 -c a.cc",
  ]);
});

test("a test that names no compiler has those of the script that it hands over to", () => {
  const { dir } = scratch({ inner: "#!/bin/sh\nclang++-14 -c a.cc\n" });
  const line = `timeout 9 '${dir}/inner' </dev/null`;
  expect(compilerCallsIn({ program: { kind: "shell", line } })).toEqual([["clang++-14", "-c", "a.cc"]]);
});

test("the preprocessor has the compiler and the flags of the test, less those that write files", () => {
  const line = "cd . && timeout 9 clang++-14 -std=c++20 $FLAGS -stdlib=libc++ -ftime-trace -MD -c a.cc 2>&1 | grep x";
  const [call] = compilerCallsIn({ program: { kind: "shell", line } });
  expect(asInTest(preprocessorOf("cpp"), call, () => false).join(" ")).toBe(
    "clang++-14 -E -P -x c++ -std=c++20 -stdlib=libc++",
  );
  expect(asInTest(preprocessorOf("c"), ["./check", "-fast", "-DA"], () => false).join(" ")).toBe("cc -E -P -x c -DA");
});
