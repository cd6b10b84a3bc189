const assert = require("node:assert/strict");
const test = require("node:test");
const prettyMs = require("./pretty-ms");

test("writes units", () => {
  assert.equal(prettyMs(1337000000), "15d 11h 23m 20s");
});

test("is verbose", () => {
  assert.equal(prettyMs(2000, { verbose: true }), "2 seconds");
});

test("writes under a second with colons", () => {
  assert.equal(prettyMs(95500, { colonNotation: true }), "1:35.5");
  assert.equal(prettyMs(500, { colonNotation: true }), "0:00.5");
});
