const assert = require("node:assert/strict");
const test = require("node:test");
const Mustache = require("./mustache");

test("renders sections", () => {
  assert.equal(Mustache.render("{{#a}}<{{.}}>{{/a}}", { a: [1, 2] }), "<1><2>");
});

test("escapes", () => {
  assert.equal(Mustache.render("{{a}}", { a: "<" }), "&lt;");
});

test("keeps custom tags in nested partials", () => {
  const partials = { outer: "[[> inner]]", inner: "[[> name]]", name: "[[name]]" };
  assert.equal(Mustache.render("[[> outer]]", { name: "Ash" }, partials, ["[[", "]]"]), "Ash");
});
