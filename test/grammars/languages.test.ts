import { expect, test } from "vitest";
import { retainersOf } from "../../grammars/shared/retained.js";
import { layout } from "../../src/passes/layout.js";
import { findAll } from "../../src/syntax/tree.js";
import { draftOf } from "../support/drafts.js";

test.each([
  ["ts", "type A<C> = C extends Box<C, 0>[] ? C[keyof C] : { a?: [C]; b<T>(c?: T): N.T }"],
  ["ts", "const f = <T>(a: T): Box<T> => new Box<T>(a!)"],
  ["go", "package p\nfunc (a *T[V]) f(b []int, c ...V) {\n  for _, d := range b[1:] {\n    g(&T{e: d})\n  }\n}\n"],
  ["rust", "fn f<'a, T: A>(b: &'a mut Vec<T>) -> B::C {\n  g(|c| !c.d[0])?\n}\n"],
  ["java", "class A<T> {\n  List<T>[] f(int a) {\n    return new B<>(a).c(D::e);\n  }\n}\n"],
  ["python", "def f(a, b=1, *c):\n    if not a.d[1:]:\n        return {-b: g(e=c)}\n"],
])("%s is laid out as it is written: %s", async (language, text) => {
  const spread = text.replace(/([<>(),[\]])(?![>=\n])/g, "$1 ").replace(/\n/g, " \n\n");
  const draft = await draftOf(language, spread);
  expect(draft.print(layout(draft))[0].text).toBe(text);
});

test("in a component tags close themselves, and a script may be TypeScript", async () => {
  const draft = await draftOf("xml", '<A><B/><p><div/></p></A><script lang="ts">let a: B<C>;</script>');
  const elements = findAll(draft.root, ({ type }) => type === "element").map((node) => draft.textOf(node));
  expect(elements.slice(0, 4)).toEqual(["<A><B/><p><div/></p></A>", "<B/>", "<p><div/></p>", "<div/>"]);
  expect([draft.rootsOf("ts").length, draft.faults]).toEqual([1, 0]);
});

test("each module has its own scope, and a name is followed to where it is imported", async () => {
  const draft = await draftOf("ts", {
    "a.ts": "const n = 1; export const m = n;",
    "b.ts": 'import { m } from "./a"; const n = m;',
  });
  const named = draft.names.bindings.filter(({ name }) => name !== "");
  expect(
    named.map(({ name, kind, uses }) => [name, kind, uses.map(({ start }) => draft.sourceAt(start).path)]),
  ).toEqual([
    ["n", "variable", ["a.ts"]],
    ["m", "export", ["b.ts"]],
    ["m", "import", ["b.ts"]],
    ["n", "variable", []],
  ]);
});

test.each([
  ["js", "function leaf() { other(); }", "function other() { leaf(); }", "function top() { leaf(); }", "top();"],
  ["python", "def leaf(): other()", "def other(): leaf()", "def top(): leaf()", "top()"],
])("in %s a mention retains what only it leads to, and a circle counts once", async (language, ...lines) => {
  const [leaf, other, top, call] = lines;
  const draft = await draftOf(language, [leaf, other, top, call, call].join("\n"));
  const found = retainersOf(draft).map((mention) => [draft.textOf(mention), mention.size]);
  const all = leaf.length + other.length + top.length;
  expect(found).toEqual([
    ["other", other.length],
    ["leaf", leaf.length + other.length],
    ["top", all / 2],
    ["top", all / 2],
  ]);
});
