const assert = require("node:assert/strict");
const test = require("node:test");
const qs = require("./qs");

test("parses nested keys", () => {
  assert.deepEqual(qs.parse("a[b]=c&d=1"), { a: { b: "c" }, d: "1" });
});

test("writes lists", () => {
  assert.equal(qs.stringify({ a: [1, 2] }, { arrayFormat: "repeat" }), "a=1&a=2");
});

test("filters by index", () => {
  const options = { filter: ["a", 1], allowDots: true, encodeDotInKeys: true, encode: false };
  assert.equal(qs.stringify({ a: ["x", "y"] }, options), "a[1]=y");
});
