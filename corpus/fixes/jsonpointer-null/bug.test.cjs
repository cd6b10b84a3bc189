const assert = require("node:assert/strict");
const test = require("node:test");
const pointer = require("./jsonpointer");

test("reads an item of a list", () => {
  assert.equal(pointer.get({ trees: ["ash", "hazel"] }, "/trees/1"), "hazel");
});

test("makes the objects on the way to a value", () => {
  const plot = {};
  pointer.set(plot, "/soil/depth", 40);
  assert.deepEqual(plot, { soil: { depth: 40 } });
});

test("finds nothing below null", () => {
  assert.equal(pointer.get({ owner: null }, "/owner/name"), undefined);
});
