import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { haystack, QUICK, script } from "../support/needle.js";

const FILES = { "in.txt": haystack(), "empty.txt": "", t: script(), "plain.sh": "true", dos: "#!/bin/sh\r\ntrue\r\n" };

test.each([
  ["./t missing.txt", "cannot read missing.txt: no such file"],
  ["./t caf\ufffd.txt", "its name is not UTF-8"],
  ["./t empty.txt", "empty.txt is empty"],
  ["./t huge.txt", "over the limit of 256 MB"],
  ["./t", "name a test and a file"],
  ["./missing in.txt", "cannot read the test ./missing"],
  ["./plain.sh in.txt", "chmod +x ./plain.sh"],
  ["./dos in.txt", "CRLF"],
  ["./t in.txt --lang cobol", "html, js"],
  ["./t in.txt -o in.txt/out", "cannot write in.txt/out"],
  ["./t in.txt -o ./in.txt", "is an input"],
  ["./t in.txt -o t", "is an input"],
  ["./t in.txt --report in.txt", "is an input"],
  ["./t in.txt empty.txt -o .", "holds the input"],
  ["./t in.txt -o out --in-place", "cannot be used with"],
  ["./t in.txt -j 0", "1 or more"],
  ["./t in.txt --preprocess", "C and C++"],
  ["./t in.txt --match x", "-- COMMAND"],
  ["in.txt --match ( -- cat", "Invalid regular expression"],
  ["in.txt --compare cat", "twice"],
  ["in.txt --test t -- cat", "only one of"],
])("coppice %s is refused before any run", async (call, message) => {
  const { run, list, note, path, write } = scratch(FILES);
  write("huge.txt", "");
  fs.truncateSync(path("huge.txt"), 257 * 2 ** 20);
  const before = list();
  const { status, stderr } = await run(call.split(" "));
  expect(stderr).toContain(message);
  expect([status, note("runs"), list()]).toEqual([2, "", before]);
});

test("needed bytes come through as they are, whatever their encoding", async () => {
  const needed = Buffer.from("\xfc\0\xf0\x9f\x98\x80\r\n", "latin1");
  const input = Buffer.concat([Buffer.from("\ufeffa\r\n"), needed, Buffer.from("b\r\n")]);
  const body = `od -An -v -tx1 "$1" | tr -d ' \\n' | grep -q ${needed.toString("hex")}`;
  const { run, read } = scratch({ "IN.DAT": input, t: script(body) });
  await run(["./t", "IN.DAT"]);
  expect(read("IN.reduced.DAT", "hex")).toBe(needed.toString("hex"));
});

test("protected text is never lost in silence", async () => {
  const { run } = scratch({ "open.c": "// DDBEGIN\nneedle\n", "both.c": "// DDBEGIN\nneedle\n// DDEND", t: script() });
  expect((await run(["--max-runs", "2", "./t", "open.c"])).stderr).toContain("open.c has DDBEGIN but no DDEND");
  const { status, stderr } = await run(["--preprocess", "./t", "both.c"]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^coppice: --preprocess would change/)]);
});

test("spaces, quotes and shell syntax in a path stay text", async () => {
  const name = `a "b" $(touch c)/it's; -x.txt`;
  const { run, read, list } = scratch({ [name]: haystack() });
  const test = ["--require", "grep -q needle {}", "--match", "needle", name, "--", "cat", name];
  expect((await run(["--lang", "lines", "--in-place", ...test])).status).toBe(0);
  expect([read(name), list().length]).toEqual(["needle\n", 3]);
});

test.each([
  [["./t", "./in"], "reduced"],
  [["--in-place", "./t", "./in"], "in"],
  [["./in", "--", "sh", "-c", "! ./t"], "reduced"],
])("files and folders with Latin-1 names keep them: %j", async (words, result) => {
  const { run, path, dir, notes, tmp } = scratch({
    "in/b.txt": "other\n",
    t: script(`cat in/"$(printf 'd\\351/caf\\351')".txt | grep -q needle`),
  });
  const latin1 = (name) => Buffer.from(path(name), "latin1");
  fs.mkdirSync(latin1("in/d\xe9"));
  fs.writeFileSync(latin1("in/d\xe9/caf\xe9.txt"), haystack(4));
  fs.writeFileSync(latin1("in/d\xe9/caf\xe8.txt"), "spare\n");
  const { stdout, stderr } = await run([...QUICK, "--json", ...words]);
  expect(fs.readdirSync(latin1(`${result}/d\xe9`), "latin1")).toEqual(["caf\xe9.txt"]);
  expect(fs.readFileSync(latin1(`${result}/d\xe9/caf\xe9.txt`), "utf8")).toBe("needle\n");
  expect(stderr).toContain("d\\xe9/caf\\xe9.txt");
  const env = { ...process.env, NOTES: notes, TMPDIR: tmp };
  const again = spawnSync("sh", ["-c", JSON.parse(stdout).reproduce], { cwd: dir, env, encoding: "utf8" });
  expect([again.status, again.stderr]).toEqual([words.includes("--") ? 1 : 0, ""]);
});
