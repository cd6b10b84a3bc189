const assert = require("node:assert/strict");
const test = require("node:test");
const pluralize = require("./pluralize");

test("counts things", () => {
  assert.equal(pluralize("box", 3, true), "3 boxes");
});

test("finds the singular", () => {
  assert.equal(pluralize.singular("children"), "child");
});

test("tells a blouse from a louse", () => {
  assert.equal(pluralize.plural("blouse"), "blouses");
});
