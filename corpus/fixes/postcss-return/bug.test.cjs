const assert = require("node:assert/strict");
const test = require("node:test");
const postcss = require("./postcss");

test("reads a declaration", () => {
  assert.equal(postcss.parse("p { color: teal }").first.first.value, "teal");
});

test("writes what it read", () => {
  assert.equal(
    postcss.parse("@media (min-width: 9em) { p { top: 0 } }").toString(),
    "@media (min-width: 9em) { p { top: 0 } }",
  );
});

test("drops a comment that follows a carriage return", () => {
  assert.equal(postcss.parse("p { top: calc(1px +\r/* a) gap */ 2px) }").first.first.value, "calc(1px +\r 2px)");
});
