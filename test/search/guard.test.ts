import { expect, test } from "vitest";
import { flawsOf } from "../../src/syntax/flaws.js";
import { scratch } from "../support/cli.js";
import { draftOf } from "../support/drafts.js";

const kindsOf = async (language: string, text: string) => [...flawsOf(await draftOf(language, text)).kinds];

test.each([
  ["css", "@media (400px <= width < 700px) and (height>3em) { a { b: c } }"],
  ["css", "@container card (inline-size > 30em) { a[b=c i] { d: e } }"],
  ["ts", 'export type * from "a"; export type * as b from "b"; interface A<in out T> {}'],
  ["c", "enum e : unsigned char { A }; unsigned _BitInt(7) b = 3uwb; int f() { auto c = b; return c; }"],
  ["cpp", "struct A { void f(this A &self) { if consteval {} } };"],
])("today's %s has no flaw: %s", async (language, text) => {
  expect(await kindsOf(language, text)).toEqual([]);
});

test.each([
  ["js", "let a; let a;", "early error"],
  ["js", "function f() { return b; }", "undeclared b"],
  ["c", "int f() { break; }", "misplaced break_statement"],
  ["python", "def f(:\n  pass", "syntax error"],
])("%s: %s has the flaw %s", async (language, text, kind) => {
  expect(await kindsOf(language, text)).toContain(kind);
});

const files = {
  "a.js": "const spare = [1, 2, 3];\nfunction twice(amount) {\n  return amount << outside;\n}\ntwice(spare);\n",
  tool: '#!/bin/sh\ncat "$1" >>"$NOTES/seen"; echo "@@" >>"$NOTES/seen"\n! grep -q "[a-z] *<< *outside" "$1"\n',
};
const call = (...options: string[]) => ["a.js", "--json", ...options, "--", "./tool", "a.js"];

test("no candidate with a new flaw is run, and any number of jobs gives one result", async () => {
  const box = scratch(files);
  await box.run(call("-j1"));
  const result = box.read("a.reduced.js");
  expect(await kindsOf("js", result)).toEqual(["undeclared outside"]);
  const seen = await Promise.all(
    box
      .note("seen")
      .split("@@\n")
      .map((text) => kindsOf("js", text)),
  );
  expect([...new Set(seen.flat())]).toEqual(["undeclared outside"]);
  await box.run(call("-j3", "-o", "b.js"));
  expect(box.read("b.js")).toBe(result);
});

test("--no-guard lets a name become undeclared", async () => {
  const box = scratch(files);
  await box.run(call("-j1", "--no-guard"));
  expect(box.read("a.reduced.js")).toMatch(/^[a-z] ?<< ?outside$/);
});

test("a result at a limit is laid out, and --resume goes on as if it were not", async () => {
  const box = scratch({ ...files, "a.js": files["a.js"].replaceAll(" ", "    ") });
  const { stdout } = await box.run(call("-j1", "--max-runs", "12"));
  expect(JSON.parse(stdout)).toMatchObject({ runs: 12, stopReason: "max-runs" });
  expect(box.read("a.reduced.js")).not.toContain("    ");
  const { stderr } = await box.run(call("-j1", "--resume"));
  expect(stderr).not.toContain("another order");
  await box.run(call("-j1", "-o", "b.js"));
  expect(box.read("a.reduced.js")).toBe(box.read("b.js"));
});
