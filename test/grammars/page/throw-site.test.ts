import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import { renamings } from "../../../grammars/page/names.js";
import { offsetOf } from "../../../grammars/page/source-maps.js";
import { carverAt, SCOPE_PRELOAD, SCOPE_READING } from "../../../grammars/page/throw-site.js";
import { editOf, print } from "../../../src/text/edit.js";
import { readableText, type Source } from "../../../src/text/source.js";
import { sourcesOf } from "../../support/browsers.js";

function thrownBy(script: string, context = createContext({})) {
  try {
    runInContext(script, context, { filename: "b.js" });
  } catch (error) {
    return error as Error;
  }
}

/** The first carving of a script that throws what the whole one does. */
function carving(script: string) {
  const [page, file] = sourcesOf({ "a.html": "", "b.js": script }) as [Source, Source];
  const error = thrownBy(script);
  const places = Array.from(String(error?.stack).matchAll(/b\.js:(\d+):(\d+)/g), ([, line, column]) => ({
    path: "b.js",
    offset: offsetOf(file, Number(line), Number(column)),
    isCaught: false,
  }));
  const [carver, context] = [
    carverAt(places, [page, file], page),
    createContext({ Element: class {}, Response: class {}, document: {} }),
  ];
  runInContext(SCOPE_PRELOAD, context);
  expect(thrownBy(readableText(carver?.files[1] as Source), context)?.message).toBe(error?.message);
  return carver
    ?.pages(JSON.parse(JSON.stringify(runInContext(SCOPE_READING, context))))
    .map((carved) => /<script>(.*)<\/script>/s.exec(readableText(carved))?.[1] ?? "")
    .find((text) => thrownBy(text)?.message === error?.message);
}

test.each([
  [
    "'é𝄞';\r\n'é';[{a:{b:1}},{a:null,c:'</script>'},{}].map((e) => e.a.b)",
    String.raw`{let e={a:null,c:"\x3c/script>"};e.a.b}`,
  ],
  ["for (const e of [{a:{}},{}]) { const {b} = e.a; }", "{let e={};const {b} = e.a;}"],
  ["({n:-1,f(){return 'a'.repeat(this.n)}}).f()", "(function(){{'a'.repeat(this.n)}}).call({n:-1,f:function(){}})"],
  [
    "(function(){var top=new Date(NaN);if(top)top.toISOString();else 0})()",
    "{let top=new Date(NaN);top.toISOString()}",
  ],
  [
    "(()=>{const u=2,m=(n)=>'no '+n*u;[1].map(i=>{throw Error(m(i))})})()",
    "{let u=2;let m=(n)=>'no '+n*u;let i=1;throw Error(m(i))}",
  ],
])("carves %s", (script, carved) => {
  expect(carving(script)).toBe(carved);
});

test("variables get the names that are known for them, unless those are taken", () => {
  const [file] = sourcesOf({ "a.js": "let e=1,t={e,t:e.e},x" }) as [Source];
  const edits = renamings(file, (offset) => ({ e: "order", t: "x" })[file.text.charAt(offset)]);
  expect(print(file.text, editOf(edits.flat()))).toBe("let order=1,t={e:order,t:order.e},x");
});
