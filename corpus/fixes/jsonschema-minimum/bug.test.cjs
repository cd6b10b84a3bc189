const assert = require("node:assert/strict");
const test = require("node:test");
const { validate } = require("./jsonschema");

test("accepts a list of strings", () => {
  assert.equal(validate(["ash", "hazel"], { type: "array", items: { type: "string" } }).valid, true);
});

test("refuses a number under the minimum", () => {
  assert.equal(validate(3, { type: "number", minimum: 8 }).valid, false);
});

test("accepts a fraction over an exclusive minimum", () => {
  assert.equal(validate(0.25, { type: "number", minimum: 0, exclusiveMinimum: true }).valid, true);
});
