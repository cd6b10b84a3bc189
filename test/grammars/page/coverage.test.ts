import { expect, test } from "vitest";
import { unusedParts } from "../../../grammars/page/coverage.js";
import { editOf, print } from "../../../src/text/edit.js";
import { readableText, sourceOf } from "../../../src/text/source.js";

/** In `marked`, what lies between « and » was never used. The file is that text in a page, as `saved` has it. */
async function withoutUnused(language: "js" | "css", marked: string, saved: (text: string) => Buffer = Buffer.from) {
  const pieces = marked.split(/[«»]/);
  const text = pieces.join("");
  const edge = (index: number) => pieces.slice(0, index).join("").length;
  const used = pieces.flatMap((_, index) => (index % 2 ? [] : [{ start: edge(index), end: edge(index + 1) }]));
  const source = sourceOf("a.html", saved(`<é>${text}<>`), "html");
  const edits = await unusedParts(source, [{ language, path: "a.html", text, used }]);
  return readableText({ ...source, text: print(source.text, editOf(edits.flat())) }).replace(/^\ufeff?<é>|\r|<>$/g, "");
}

const SCRIPT = "'é𝄞';\n«function f() { 1 }»\nif (a) «{ b() }» else throw 1;\n«c(); var d;»";

test.each([
  ["UTF-8", (text: string) => Buffer.from(text)],
  ["CRLF and a BOM", (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("empties what never ran, and keeps hoisted names, in %s", async (_, saved) => {
  expect(await withoutUnused("js", SCRIPT, saved)).toBe("'é𝄞';\nfunction f() {}\nif (a) {} else throw 1;\n var d;");
});

test("drops the rules that never matched", async () => {
  expect(await withoutUnused("css", "«a{}»@media screen{b{}«i{}»}«@media print{u{}}»")).toBe("@media screen{b{}}");
});
