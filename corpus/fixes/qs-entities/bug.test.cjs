const assert = require("node:assert/strict");
const test = require("node:test");
const qs = require("./qs");

test("parses nested keys", () => {
  assert.deepEqual(qs.parse("a[b]=c&d=1"), { a: { b: "c" }, d: "1" });
});

test("writes lists", () => {
  assert.equal(qs.stringify({ a: [1, 2] }, { arrayFormat: "repeat" }), "a=1&a=2");
});

test("reads entities among commas", () => {
  const options = { comma: true, charset: "iso-8859-1", interpretNumericEntities: true };
  assert.deepEqual(qs.parse("a[]=1,%26%239786%3B", options), { a: ["1,☺"] });
});
