const assert = require("node:assert/strict");
const test = require("node:test");
const yaml = require("./js-yaml");

test("reads a nested list", () => {
  assert.deepEqual(yaml.safeLoad("ports:\n  - 80\n  - 443\n"), { ports: [80, 443] });
});

test("writes a map", () => {
  assert.equal(yaml.safeDump({ name: "web", open: true }), "name: web\nopen: true\n");
});

test("follows an alias of any name", () => {
  assert.deepEqual(yaml.safeLoad("first: &hasOwnProperty 7\nsecond: *hasOwnProperty\n"), { first: 7, second: 7 });
});
