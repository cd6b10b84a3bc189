import { expect, test } from "vitest";
import { scratch } from "../../support/cli.js";

const finds = (pattern: string) => `#!/bin/sh\ngrep -qa '${pattern}' "$1"\n`;

test("from the empty input, the SELECT tag leaves one character", async () => {
  const box = scratch({ "tag.html": '<SELECT NAME="priority" MULTIPLE SIZE=7>', "t.sh": finds("<SELECT.*>") });
  const { stdout } = await box.run(["isolate", "tag.html", "--lang", "chars", "--test", "t.sh", "-j1", "--json"]);
  expect(JSON.parse(stdout)).toMatchObject({ size: 1, output: "isolated", stopReason: "done" });
  expect(JSON.parse(stdout).runs).toBeLessThanOrEqual(15);
  const [passing, failing] = [box.read("isolated/passing.html"), box.read("isolated/failing.html")];
  expect([passing, failing].map((text) => /<SELECT.*>/.test(text))).toEqual([false, true]);
  expect(failing.length - passing.length).toBe(1);
});

test("between two programs, a command's failure is traced to its line, with any number of jobs", async () => {
  const program = (step: number, divisor: number) =>
    `${Array.from({ length: 20 }, (_, at) => `const v${at} = ${at * step};\n`).join("")}10n / ${divisor}n;\nv1;\n`;
  const box = scratch({ "old.js": program(1, 2), "new.js": program(3, 0) });
  const isolate = (jobs: string) =>
    box.run(["isolate", "new.js", "--passing", "old.js", "-j", jobs, "-o", jobs, "--", "node", "new.js"]);
  expect((await isolate("1")).stdout).toBe("new.js:21: -10n / 2n;\nnew.js:21: +10n / 0n;\n");
  await isolate("4");
  expect(box.read("4/passing.js")).toBe(box.read("1/passing.js"));
  expect(box.read("new.js")).toBe(program(3, 0));
});

test.each([
  ["CRLF and a byte order mark", (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("files with %s keep their form", async (_, save) => {
  const box = scratch({
    "a.json": save('{\n"a": 1,\n"b": 2\n}\n'),
    "b.json": save('{\n"a": 1,\n"b": 7\n}\n'),
    "t.sh": finds("7"),
  });
  const { stdout } = await box.run(["isolate", "b.json", "--passing", "a.json", "--test", "t.sh"]);
  expect(stdout).toBe('b.json:3: -"b": 2\nb.json:3: +"b": 7\n');
  expect(box.read("isolated/passing.json", "hex")).toBe(box.read("a.json", "hex"));
});

test("a stopped run resumes to the same ends", async () => {
  const text = Array.from({ length: 200 }, (_, at) => `line ${at}\n`).join("");
  const box = scratch({ "a.txt": text, "t.sh": finds("line 77") });
  const isolate = (...more: string[]) => box.run(["isolate", "a.txt", "--test", "t.sh", "-j1", ...more]);
  const whole = await isolate("-o", "whole");
  expect((await isolate("--max-runs", "6")).stderr).toContain("--resume");
  expect((await isolate("--resume")).stdout).toBe(whole.stdout);
  for (const end of ["passing.txt", "failing.txt"]) expect(box.read(`isolated/${end}`)).toBe(box.read(`whole/${end}`));
});

test.each([
  ["bad.txt", "twin.txt", 2, "are the same"],
  ["bad.txt", "worse.txt", 2, "worse.txt shows the bug too"],
  ["good.txt", "bad.txt", 1, "good.txt does not show the bug"],
  ["bad.txt", "missing.txt", 2, "missing.txt"],
  [".", "good.txt", 2, "is a folder"],
])("%s against %s is refused", async (failing, passing, status, message) => {
  const files = { "good.txt": "a", "bad.txt": "bug", "twin.txt": "bug", "worse.txt": "bugs", "t.sh": finds("bug") };
  const box = scratch(files);
  const result = await box.run(["isolate", failing, "--passing", passing, "--test", "t.sh"]);
  expect(result).toMatchObject({ status, stderr: expect.stringContaining(message) });
  expect(box.list()).toEqual(Object.keys(files).sort());
});
