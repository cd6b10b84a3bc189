const assert = require("node:assert/strict");
const test = require("node:test");
const ms = require("./ms");

test("reads units", () => {
  assert.equal(ms("2 days"), 172800000);
  assert.equal(ms("1.5h"), 5400000);
});

test("writes long names", () => {
  assert.equal(ms(60000, { long: true }), "1 minute");
});

test("reads negative fractions", () => {
  assert.equal(ms("-1.5h"), -5400000);
  assert.equal(ms("-10.5h"), -37800000);
});
