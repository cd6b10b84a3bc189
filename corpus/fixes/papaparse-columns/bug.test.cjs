const assert = require("node:assert/strict");
const test = require("node:test");
const Papa = require("./papaparse");

test("reads rows", () => {
  assert.deepEqual(Papa.parse("a,b\n1,2", { header: true }).data, [{ a: "1", b: "2" }]);
});

test("quotes commas", () => {
  assert.equal(Papa.unparse([{ a: "x,y" }]), 'a\r\n"x,y"');
});

test("writes the given columns", () => {
  assert.equal(Papa.unparse({ data: [{ a: 1, b: 2 }] }, { columns: ["b"] }), "b\r\n2");
});
