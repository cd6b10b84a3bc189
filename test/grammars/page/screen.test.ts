import { expect, test } from "vitest";
import { spoilsLayout } from "../../../grammars/page/screen.js";
import { sourcesOf } from "../../support/browsers.js";

const BASE = '<!doctype html><style>.tall{height:10px}</style><div id="bug" class=tall>Words</div>';

test.each([
  ["<!doctype html><p id=bug style=height:1px>Wo", false],
  ["<!doctype html><p id=bug> class=tall>", true],
  ["<!doctype html><p id=bug>< class=tall>", true],
  ["<!doctype html><p id=bug style=height:a>", true],
  ["<p id=bug style=height:1px>", true],
  ["<!doctype html><p id=b style=height:1px>", true],
  ["<!doctype html><p id=bug style=heigh:1px>", true],
  ["<!doctype html><p id=bug style=height:1p>", true],
])("%s is spoilt: %s", (html, isSpoilt) => {
  expect(spoilsLayout(sourcesOf({ "a.html": BASE }), "#bug")(sourcesOf({ "a.html": html }))).toBe(isSpoilt);
});
