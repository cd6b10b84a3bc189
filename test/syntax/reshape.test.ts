import { expect, test } from "vitest";
import { findAll, MISSING, ofType } from "../../src/syntax/tree.js";
import { remove } from "../../src/text/edit.js";
import { movesOf, draftOf as shortDraftOf } from "../support/drafts.js";

/** Only the tree of a long text is derived from the one before. */
const draftOf = (language, text) => shortDraftOf(language, text + " ".repeat(5000));
const without = (draft, node) => draft.after([remove(node)], draft.print([remove(node)]), true);

test("a child that its parent needs is left as missing, and an optional one goes", async () => {
  const draft = await draftOf("c", "int a; void f() { a = g(1); }");
  const missingWithout = (type) =>
    findAll(without(draft, findAll(draft.root, ofType(type))[0]).root, ofType(MISSING)).map(({ field }) => field);
  expect(missingWithout("call_expression")).toEqual(["right"]);
  expect(missingWithout("expression_statement")).toEqual([]);
});

test.each([
  [
    "c",
    '#include "x.h"\nstruct s { int m; } v; typedef int t; t a, b = 1; int f(int p) { a = v.m + b; return (&v)->m ? a : f(p); }',
  ],
  ["js", "var a, b = 1; function f(p) { a = p.m + b; return () => a; } class C { m() { f(a); } }"],
  ["html", '<style>p { color: red }</style><div id="a"><span class=b>c</span></div>'],
])("the passes of %s make their edits in a reshaped tree, whichever node it has lost", async (language, text) => {
  const draft = await draftOf(language, text);
  const all = findAll(draft.root, (node) => node.end - node.start < text.length);
  expect(all.length).toBeGreaterThan(20);
  for (const node of all) expect(movesOf(without(draft, node)).length, draft.textOf(node)).toBeGreaterThan(0);
});
