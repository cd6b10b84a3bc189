const assert = require("node:assert/strict");
const test = require("node:test");
const validator = require("./validator");

test("knows addresses", () => {
  assert.equal(validator.isEmail("ash@example.org"), true);
  assert.equal(validator.isURL("https://example.org/a?b=1"), true);
});

test("knows numbers", () => {
  assert.equal(validator.isInt("12", { max: 10 }), false);
});

test("knows Dutch postal codes", () => {
  assert.equal(validator.isPostalCode("1012 AB", "NL"), true);
  assert.equal(validator.isPostalCode("0603 JV", "NL"), false);
});
