const assert = require("node:assert/strict");
const test = require("node:test");
const acorn = require("./acorn");

test("reads a declaration", () => {
  assert.equal(acorn.parse("let size = 2;", { ecmaVersion: 2020 }).body[0].kind, "let");
});

test("refuses an open bracket", () => {
  assert.throws(() => acorn.parse("(1", { ecmaVersion: 2020 }), SyntaxError);
});

test("needs no options", () => {
  assert.equal(acorn.parse("width + 1").body[0].expression.operator, "+");
});
