import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { withCommand } from "../../../src/commands/reduce/command-from/call.js";
import { clangCommand } from "../../../src/commands/reduce/command-from/clang.js";
import { gccCommand } from "../../../src/commands/reduce/command-from/gcc.js";
import { has, scratch } from "../../support/cli.js";

// The symbolizer takes longer than the crash.
const QUICK_CRASH = { LLVM_DISABLE_SYMBOLIZATION: "1" };

describe.skipIf(!has("clang++-14"))("the files of a crashing clang", () => {
  function crashed() {
    const box = scratch({
      "a.cpp": '#include "lib.h"\nint unused;\nCRASH\n',
      "my inc/lib.h": "#define CRASH template <class... T> void f(T... t) { BODY } int i = (f(1), 1);\n",
    });
    const env = { ...process.env, ...QUICK_CRASH, TMPDIR: box.dir };
    const body = "-DBODY=[](auto... x) { ([y = x] {}, ...); }(t...);";
    spawnSync("clang++-14", ["-std=c++17", "-O2", "-Imy inc", body, '-DCOST="$1"', "-c", "a.cpp"], {
      cwd: box.dir,
      env,
    });
    const script = box.list().find((name) => name.endsWith(".sh"));
    return { box, script, source: script.replace(/sh$/, "cpp") };
  }

  test("give the command, which is reduced with the file", async () => {
    const { box, script, source } = crashed();
    expect(clangCommand(script, box.read(script)).argv).toContain('COST="$1"');
    box.write(script, `\ufeff${box.read(script).replaceAll("\n", "\r\n")}`);
    const args = [source, "--command-from", script, "--json", "--strategy", "hdd", "-o", "out.cpp"];
    const { stdout, stderr } = await box.run(args, QUICK_CRASH);
    const { command, reproduce } = JSON.parse(stdout);
    expect(command.length).toBeLessThan(6);
    expect(command).toContain("-std=c++17");
    expect(command[1]).toBe("-cc1");
    expect(stderr).toContain(`Reproduce: ${reproduce}`);
    expect(box.read("out.cpp")).not.toMatch(/#|unused/);
    const again = spawnSync("sh", ["-c", reproduce], { cwd: box.dir, env: { ...process.env, ...QUICK_CRASH } });
    expect(`${again.stderr}`).toContain("isPackExpansion");
  });

  test("are no test, and the error says what to type", async () => {
    const { box, script, source } = crashed();
    for (const args of [[script, source], [source, script], [source], ["--test", script, source]]) {
      const { status, stderr } = await box.run(args);
      expect([status, stderr]).toEqual([2, expect.stringContaining(`coppice ${source} --command-from ${script}\n`)]);
    }
  });
});

describe("the file of gcc's -freport-bug", () => {
  const report = (command: string) =>
    `// Target: x86_64-linux-gnu\n// Configured with: ../configure\n// \n\n// ${command}\n\n# 0 "my src/a.c"\nint a;\n`;

  test.skipIf(!has("g++"))("is reduced as it is", async ({ skip }) => {
    const box = scratch({ "a.cpp": "int unused;\nint f() { [](auto) { [](auto, bool = [] {}) {}(1); }(1); }\n" });
    const gcc = ["g++", "-freport-bug", "-O2", "-Imy inc", "-c", "a.cpp"];
    // gcc writes the file only if the crash prints the same each time, and a backtrace may hold random addresses.
    const [name] = [gcc, ["setarch", "-R", ...gcc]].flatMap(([tool, ...args]) => {
      spawnSync(tool, args, { cwd: box.dir, env: { ...process.env, TMPDIR: box.dir } });
      return box.list().filter((file) => file.endsWith(".out"));
    });
    skip(name === undefined, "this g++ does not have the bug");
    const { stdout } = await box.run(["--command-from", name, "--json", "--strategy", "hdd", "-o", "out.ii"]);
    expect(JSON.parse(stdout)).toMatchObject({ failure: expect.stringContaining("finish_expr_stmt") });
    expect(JSON.parse(stdout).command.join(" ")).toMatch(/cc1plus( -quiet)? \{\}$/);
    expect(box.read("out.ii")).not.toMatch(/Target|unused/);
  });

  test("has its unquoted values kept whole, and the build's paths left out", () => {
    const line = '/lib/cc1 -I my inc -MD a.d -D X="a b" my src/a.c -dumpbase a.c --param x=1 -O2 -o - -frandom-seed=0';
    expect(gccCommand("r.out", report(line))).toEqual({
      argv: ["/lib/cc1", "-fpreprocessed", "--param", "x=1", "-O2", "{}"],
      language: "c",
    });
  });

  test("gives no command unless the user names it for that", async () => {
    const box = scratch({ "bin/cc1": '#!/bin/sh\necho ran >"$NOTES/ran"\n', t: "#!/bin/sh\ngrep -q int r.out\n" });
    box.write("r.out", report(`${box.path("bin/cc1")} my src/a.c`));
    expect(await box.run(["r.out"])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Run: coppice --command-from r.out"),
    });
    await box.run(["./t", "r.out"]);
    expect([box.read("r.reduced.out"), box.note("ran")]).toEqual(["int", ""]);
  });
});

describe.skipIf(!has("gcc"))("compile_commands.json", () => {
  const files = {
    "src/a.c": '#include "once.h"\n#include <other.h>\nint unused;\nint f(int n) { { int n = N; return n; } }\n',
    "src/once.h": "#pragma once\nstruct once { int a; };\n",
    "build/made here/other.h": '#include "once.h"\n',
    "build/flags.rsp": "-Werror=shadow '-DN=(1 + 1)'",
    "build/a.o": "object",
  };
  const database = (...entries: object[]) => JSON.stringify(entries);

  test.each(["command", "arguments"])("gives the file's %s, with the paths of its directory", async (form) => {
    const box = scratch(files);
    const words = ["gcc", `-I${box.path("src")}`, "-isystem", "made here", "@flags.rsp", "-O2", "-MD", "-MF"];
    words.push(box.path("build/a.d"), "-fdeps-format=p1689r5", "-fdeps-file=a.ddi", "-o", "a.o", "-c", "../src/a.c");
    const value = form === "command" ? words.map((word) => `"${word}"`).join(" ") : words;
    const entry = { directory: box.path("build"), file: "../src/a.c", [form]: value };
    box.write("build/compile_commands.json", `\ufeff${database({ ...entry, file: "b.c" }, entry, entry)}`);
    const { stdout } = await box.run(["src/a.c", "--command-from", "build", "--json", "--strategy", "hdd"]);
    expect(JSON.parse(stdout)).toMatchObject({
      command: ["gcc", "-Werror=shadow", "src/a.c"],
      reproduce: "gcc -Werror=shadow src/a.reduced.c",
    });
    expect([box.read("build/a.o"), box.exists("build/a.d")]).toEqual(["object", false]);
  });

  test("finds a file that the build knows by a link", async () => {
    const box = scratch({ "src/a.c": "int a = b;\n" });
    symlinkSync("src", box.path("link"));
    box.write("db.json", database({ directory: "link", file: "a.c", command: "ccache gcc -c a.c" }));
    const { stdout } = await box.run(["src/a.c", "--command-from", "db.json", "--json", "--max-runs", "3"]);
    expect(JSON.parse(stdout).command).toEqual(["gcc", "-c", "src/a.c"]);
  });
});

const entry = (command: string, file = "a.c") => ({ directory: ".", file, command });
test.each([
  [[entry("cc old/a.c", "old/a.c")], /db.json has no entry for \S+a.c. It has one for \S+old\/a.c/],
  [[entry("cc -O1 a.c"), entry("cc -O2 a.c")], /\n {2}coppice \S+a.c --reduce-args -- cc -O2 \S+a.c/],
  [[entry("cd x && cc a.c")], 'more than one plain command: it holds "&&"'],
  [[entry('cc "a.c')], "a quote that is never closed"],
  [[entry("/no/cc a.c")], "calls /no/cc, which is not on this machine"],
  [[{ directory: ".", file: "a.c" }], 'neither a "command" nor a list of "arguments"'],
  [[null], /entry 1 of \S+ lacks a "directory"/],
  ["[{", "db.json is not valid JSON"],
  ["gcc -c a.c", "is not the script of a clang crash"],
])("--command-from %j is refused", (content, message) => {
  const box = scratch({ "a.c": "int a;", "db.json": typeof content === "string" ? content : JSON.stringify(content) });
  const call = { operands: [box.path("a.c")], command: [], options: { commandFrom: box.path("db.json") } };
  expect(() => withCommand(call)).toThrow(message);
});
