const assert = require("node:assert/strict");
const test = require("node:test");
const markdown = require("./markdown-it")();

test("writes a heading", () => {
  assert.equal(markdown.render("# Plan"), "<h1>Plan</h1>\n");
});

test("writes a list", () => {
  assert.equal(markdown.render("- tea\n- milk"), "<ul>\n<li>tea</li>\n<li>milk</li>\n</ul>\n");
});

test("goes on with an item after a tab", () => {
  assert.equal(markdown.render("- born in\n\t1984. Then"), "<ul>\n<li>born in\n1984. Then</li>\n</ul>\n");
});
