import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { covered } from "../../../grammars/page/coverage.js";
import { editOf, print } from "../../../src/text/edit.js";
import { readableText, sourceOf } from "../../../src/text/source.js";

/** Runs a page's one script with probes, and gives that script without what never ran. */
function withoutUnused(script: string, saved: (text: string) => Buffer = Buffer.from) {
  const source = sourceOf("a.html", saved(`<p>é<script>${script}</script>`), "html");
  const scriptOf = (text: string) => /<script>(.*)<\/script>/s.exec(readableText({ ...source, text }))?.[1] ?? "";
  const [probed, reached] = [covered([source], false), new Set<number>()];
  runInNewContext(scriptOf(probed?.files[0]?.text ?? ""), { coppice$ran: (id: number) => reached.add(id) });
  const edit = editOf(probed?.unused(reached).flatMap((part) => part.edit) ?? []);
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

test.each([
  ["'use strict';if(0){f();var a=1,{b}=c}a=b=2", "'use strict';if(0){var a,{b}=[];}a=b=2"],
  ["(()=>{f();return;g();function f(){}})()", "(()=>{f();return;function f(){}})()"],
  ["a=0?f():1||g(),b=()=>h(),c=()=>({d:1})", "a=0?0:1||0,b=()=>0,c=()=>0"],
  ["switch(2){case 1:f();case 2:a=1}", "switch(2){case 1:case 2:a=1}"],
  ["a:for(;;)if(0)f();else break a", "a:for(;;)if(0){}else break a"],
  ["(function(){'use strict';if(this)f()})()", "(function(){'use strict';if(this){}})()"],
])("%s", (script, left) => {
  expect(withoutUnused(script)).toBe(left);
});
