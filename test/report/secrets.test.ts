import { expect, test } from "vitest";
import { holdsSecret, secretsAmong } from "../../src/report/find-secrets.js";
import { maskFor } from "../../src/report/mask.js";
import { shellLine } from "../../src/report/text.js";
import { scratch } from "../support/cli.js";
import { haystack, QUICK } from "../support/needle.js";

const sent = (words: string[], text = shellLine(words)) =>
  maskFor(secretsAmong(words))(text).replaceAll("MASKED_SECRET", "#");

test.each([
  [["env", "API_TOKEN=made-up", "DB_PASS=it's mine", "node"], "env API_TOKEN=# 'DB_PASS=#' node"],
  [["tool", "--token", "abc", "--api-key=k3y1", "abc.c"], "tool --token # --api-key=# abc.c"],
  [["curl", "-H", "Authorization: Bearer made-up", "-u", "me:mine"], "curl -H 'Authorization: Bearer #' -u me:#"],
  [["curl", "-HX", "-H", "X-Api-Key:made-up", "-H", "Cookie: a=1; b=2"], "curl -HX -H X-Api-Key:# -H 'Cookie: #'"],
  [
    ["get", "pg://me:p@ss@db/x", "http://h/?access_token=made-up&a=1"],
    "get pg://me:#@db/x 'http://h/?access_token=#&a=1'",
  ],
  [["sh", "-c", 'TOKEN=made-up tool --password "a b c";ls'], `sh -c 'TOKEN=# tool --password "#";ls'`],
  [["--require=SECRET=made-up tool {}"], "'--require=SECRET=# tool {}'"],
  [["tool", '{"password":"made-up"}', "-DAPI_KEY=other-one"], `tool '{"password":"#"}' -DAPI_KEY=#`],
  [["env", "CI_JOB=0123456789abcdef0123", "sk_made_up_0123456789"], "env CI_JOB=# #"],
])("%j is sent as %s", (words, line) => {
  expect(sent(words)).toBe(line);
});

test.each([
  [["clang", "-Xclang", "-dump-tokens", "a.c", "-run-pass=greedy", "--author", "someone"]],
  [["sh", "-c", "AUTH=true TOKEN=$TOKEN npm run auth:test --token-file ./package.json"]],
])("%j holds no secret", (words) => {
  expect(sent(words)).toBe(shellLine(words));
});

test("a token is masked where a failure has cut it short or lost its numbers", () => {
  expect(sent(["--token", "t-123-Abcdefgh1jklmnopqrstu"], "bad t-N-Abcdefgh1jklmno")).toBe("bad t-N-#");
});

test("a patch is sent without what it does to a secret file", () => {
  const patch = "diff --git a/.env b/.env\n@@ -1 +1 @@\n+B=1\r\n+A=made-up\r\ndiff --git a/a.c b/a.c\n+int a;\n";
  expect(sent([], `  .env:1: +A=made-up\n${patch}`)).toMatch(/^ {2}\.env:1: \+#\n.*\n\[#.*\]\ndiff.*\n\+int a;\n$/);
});

test("a private key is masked in any file, and a mention of one is not", () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} PRIVATE KEY-----`);
  expect(sent([], `a("${begin}\nmadeUpMadeUpMadeUp\n${end}"); b("${begin}");`)).toBe(`a("#"); b("${begin}");`);
});

const TOOL =
  '#!/bin/sh\ngrep -rq needle p || exit 0\necho "error: $ONE_TOKEN $2 $SET_TOKEN $(cat p/.env)" >&2; exit 1\n';

test("a report and its Markdown hold no secret of the call, and say so", async () => {
  const box = scratch({ "p/a.txt": haystack(), "p/.env": "DB_PASSWORD=made-up-a\nOTHER=made-up-b\n", tool: TOOL });
  const command = ["sh", "-c", "ONE_TOKEN=made-up-c ./tool --token made-up-d"];
  const options = [...QUICK, "--report", "r.html", "--report-original", "--max-runs", "4"];
  const call = [...options, "--require", "true --password made-up-e", "--in-place", "./p", "--", ...command];
  const { stderr } = await box.run(call, { SET_TOKEN: "made-up-f" });
  expect(stderr).toContain("made-up-c made-up-d made-up-f DB_PASSWORD=made-up-a");
  const report = box.read("r.html");
  expect(report).not.toContain("made-up");
  expect(report.match(/MASKED_SECRET stands for/g)).toHaveLength(2);
  expect(report).toMatch(/<h3>.*\.env<\/h3>.*\n?.*its text is left out/);
});

test.each([
  [
    "triage",
    "p",
    "--",
    "sh",
    "-c",
    'grep -q needle "$0" || exit 0; echo error: $1 >&2; exit 1',
    "{}",
    "A_TOKEN=made-up",
  ],
  ["args", "--", "sh", "-c", 'echo "error: $*" >&2; exit 1', "--token", "made-up"],
  ["reduce", "p/a.txt", "--compare", "cat {}", "--compare", "TOKEN=made-up sed s/needle/made-up/ {}"],
])("the report of %s holds no token", async (name, ...words) => {
  const box = scratch({ "p/a.txt": "needle\n" });
  await box.run([name, "--report", "r.html", "-j", "1", "--max-runs", "12", ...words]);
  expect(box.read("r.html")).not.toContain("made-up");
  expect(box.read("r.html")).toContain("MASKED_SECRET stands for");
});

test.each([
  ["token = tokens[tokens.length - 1];", true, false],
  ["var token = word.toLowerCase();", true, false],
  ['const token = "madeUp12345";', true, true],
  ['fetch("/a?token=madeUp12345;")', true, true],
  ["// password = madeUp12345", true, true],
  ["password = madeUp.x12345", false, true],
])("whether %s holds a secret", (text, isProgram, holds) => {
  expect(holdsSecret(text, isProgram)).toBe(holds);
});
