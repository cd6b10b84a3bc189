const assert = require("node:assert/strict");
const test = require("node:test");
const semver = require("./semver");

test("satisfies ranges", () => {
  assert.equal(semver.satisfies("1.2.3", "^1.0.0 || 2.x"), true);
});

test("counts up", () => {
  assert.equal(semver.inc("1.2.3", "minor"), "1.3.0");
});

test("takes a long number in a prerelease", () => {
  const version = "0.0.0-20230615123456789012";
  assert.equal(semver.valid(version), version);
});
