import { expect, test } from "vitest";
import { typeErrorsIn } from "../../grammars/javascript/type-errors.js";
import { draftOf } from "../support/drafts.js";

test.each([
  ["[](1)", ["calls what is no function"]],
  ["var a = 0; a = 1; a()", ["calls what is no function"]],
  ["var a = 0; a.b()", ["calls what is no function"]],
  ["(a => a.b)()", ["reads a property of nothing"]],
  ["let a; a[0]", ["reads a property of nothing"]],
  ["let a; a?.b; var c = 0; c.toFixed()", []],
  ["let a; a = f(); a.b(); (c => c.d)(a)", []],
  ["for (const a of b) a.c(); function f(d) { d() } g(f)", []],
])("the TypeErrors that %s is sure to throw", async (text, kinds) => {
  expect(typeErrorsIn(await draftOf("js", text))).toEqual(kinds);
});
