import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";

/** Crashes when it has each of the words. */
const needing = (...words: string[]) =>
  `#!/bin/sh\n${words.map((word) => `case " $* " in *" ${word} "*) ;; *) exit 0;; esac\n`).join("")}echo "fatal: boom" >&2; exit 3\n`;

test("prints only the command line, quoted so that a shell gives the same words", async () => {
  const box = scratch({ tool: needing("--name it's \\$HOME", "-x") });
  const { status, stdout } = await box.run(["args", "--", "./tool", "-a", "--name", "it's $HOME", "-b", "1", "-x"]);
  expect(status).toBe(0);
  const words = execFileSync("sh", ["-c", `printf '%s\\n' ${stdout}`], { encoding: "utf8" });
  expect(words).toBe("./tool\n--name\nit's $HOME\n-x\n");
  expect(box.list()).toEqual(["tool"]);
});

test("a different failure does not count", async () => {
  const tool = `#!/bin/sh\ncase "$*" in *-a*-c*) echo "error: one";; *) echo "error: other thing";; esac; exit 1\n`;
  const { stdout } = await scratch({ tool }).run(["args", "--", "./tool", "-a", "-b", "-c", "-d"]);
  expect(stdout).toBe("./tool -a -c\n");
});

test("a command that does not fail is status 1, and one without -- is a wrong call", async () => {
  const box = scratch();
  expect(await box.run(["args", "--", "true", "-a"])).toMatchObject({ status: 1, stdout: "" });
  expect(await box.run(["args", "true"])).toMatchObject({ status: 2, stderr: expect.stringContaining("after --") });
});

test("--env keeps the variables that matter, and the report does not hold their values", async () => {
  const box = scratch({ tool: '#!/bin/sh\n[ -z "$MODE" ] || { echo "error: boom"; exit 1; }\n' });
  const { stdout } = await box.run(["args", "--env", "--report", "r.html", "--", "./tool", "-a"], { MODE: "very odd" });
  expect(stdout).toBe("env -i 'MODE=very odd' ./tool\n");
  expect(box.read("r.html")).not.toContain("very odd");
});

describe("a file that the command names is never written", () => {
  /** Writes to the word after -o, and then fails whatever else it has. */
  const tool = '#!/bin/sh\n[ "$1" = -o ] && [ -n "$2" ] || exit 0\necho code >"$2"; echo "error: boom"; exit 1\n';

  test.each(["in.c", "/in.c", "../other/in.c", "node_modules/p/in.c"])("such as %s", async (name) => {
    const box = scratch({ tool, [name]: "source" });
    const { stdout } = await box.run(["args", "--", "./tool", "-o", "out", name.replace(/^\//, `${box.dir}/`)]);
    expect(stdout).toBe("./tool -o out\n");
    expect([box.read(name), box.exists("out")]).toEqual(["source", false]);
  });

  test.each(["in.c", "/in.c"])("nor does the printed command write %s, though it fails alike", async (name) => {
    const box = scratch({
      tool: tool.replace("echo code", 'case "$*" in *in.c) ;; *) exit 0;; esac; echo code'),
      "in.c": "",
    });
    const words = ["./tool", "-o", "out", name.replace(/^\//, `${box.dir}/`)];
    expect((await box.run(["args", "--", ...words])).stdout).toBe(`${words.join(" ")}\n`);
  });
});

test("a script in another project still finds its modules", async () => {
  const box = scratch({
    "../p/bin/cli.cjs": 'require("../lib/a.cjs");',
    "../p/lib/a.cjs": 'require("../more/b.cjs");',
    "../p/more/b.cjs": 'if (process.argv.includes("-x")) throw new Error("boom");',
  });
  const { stdout } = await box.run(["args", "--", "node", box.path("../p/bin/cli.cjs"), "-a", "-x"]);
  expect(stdout).toBe(`node ${box.path("../p/bin/cli.cjs")} -x\n`);
});

test("--reduce-args takes turns with the file, since each can hold the other up", async () => {
  const tool = `#!/bin/sh
for file; do :; done
case "$*" in *--strict*) grep -q header "$file" || exit 0;; esac
case "$*" in *--macros*) ;; *) ! grep -q header "$file" || exit 0;; esac
case "$*" in *-O2*) ! grep bug "$file";; esac
`;
  const box = scratch({ tool, "a.txt": "header\nbug\nrest\n" });
  const command = ["./tool", "--strict", "-O2", "--macros", "a.txt"];
  const { stdout } = await box.run(["a.txt", "--lang", "lines", "--reduce-args", "--json", "--", ...command]);
  expect(JSON.parse(stdout)).toMatchObject({
    command: ["./tool", "-O2", "a.txt"],
    reproduce: "./tool -O2 a.reduced.txt",
  });
  expect(box.read("a.reduced.txt")).toBe("bug\n");
});

test.skipIf(!has("gcc"))("gcc's options come down to the one that matters", async () => {
  const box = scratch({ "a.c": "int f(int x) { { int x = 1; return x; } }\n" });
  const options = ["-O2", "-D", "N=1", "-Werror=shadow", "-I", ".", "-g", "-o", "a.o", "-c"];
  const { stdout } = await box.run(["args", "--json", "--", "gcc", ...options, "a.c"]);
  expect(JSON.parse(stdout).command).toEqual(["gcc", "-Werror=shadow", "a.c"]);
  expect(box.list()).toEqual(["a.c"]);
});
