const assert = require("node:assert/strict");
const test = require("node:test");
const sax = require("./sax");

function textOf(xml) {
  const parser = sax.parser(false);
  let text = "";
  parser.ontext = (part) => {
    text += part;
  };
  parser.write(xml).close();
  return text;
}

test("reads the text of nested tags", () => {
  assert.equal(textOf("<wood>ash, <tree>hazel</tree></wood>"), "ash, hazel");
});

test("decodes a numeric entity", () => {
  assert.equal(textOf("<price>&#36;12</price>"), "$12");
});

test("keeps an entity that is no number", () => {
  assert.equal(textOf("<depth>about &#nan; cm</depth>"), "about &#nan; cm");
});
