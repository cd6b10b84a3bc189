import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../../grammars/index.js";
import { covered } from "../../../grammars/page/coverage.js";
import { loadDrafts } from "../../../src/search/strategies.js";
import { PARSE_LIMITS } from "../../../src/syntax/parse.js";
import { editOf, print } from "../../../src/text/edit.js";
import { readableText, sourceOf } from "../../../src/text/source.js";
import { sourcesOf } from "../../support/browsers.js";

const draftOf = await loadDrafts(sourcesOf({ "a.js": "" }), { strategy: "auto", keepNames: false }, GRAMMARS);

/** Runs a page's one script with probes, and gives that script without what never ran. */
function withoutUnused(script: string, saved: (text: string) => Buffer = Buffer.from) {
  const source = sourceOf("a.html", saved(`<p>é<script>${script}</script>`), "html");
  const scriptOf = (text: string) => /<script>(.*)<\/script>/s.exec(readableText({ ...source, text }))?.[1] ?? "";
  const [probed, lines] = [covered([source], false, draftOf), [] as string[]];
  runInNewContext(scriptOf(probed?.files[0]?.text ?? ""), {
    console: { log: (line: string) => lines.push(`${line}\n`) },
  });
  const edit = editOf(probed?.unused({ events: lines.join(""), reached: [] }).flatMap((part) => part.edit) ?? []);
  return scriptOf(print(source.text, edit)).replaceAll("\r", "");
}

test.each([
  ["UTF-8", (text: string) => Buffer.from(text)],
  ["CRLF and a BOM", (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("empties what never ran, in %s", (_, saved) => {
  expect(withoutUnused("a='é𝄞'\nfunction f() { g() }\nif (!a) { b() } else a++", saved)).toBe(
    "a='é𝄞'\nfunction f() {}\nif (!a) {} else a++",
  );
});

test("a script that is too large for a tree loses the bodies of the functions that it never entered", () => {
  const unused = `function unused() {${"a(1, 2);".repeat(PARSE_LIMITS.marks / 2)}}`;
  const used = "function used() { 'use strict'; if (this) throw /}/; }";
  expect(withoutUnused(`${unused}${used}used();`)).toBe(`function unused() {}${used}used();`);
});
