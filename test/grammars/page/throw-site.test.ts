import { createContext, runInContext } from "node:vm";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../../grammars/index.js";
import { renamings } from "../../../grammars/page/names.js";
import { offsetOf } from "../../../grammars/page/source-maps.js";
import { carverAt } from "../../../grammars/page/throw-site.js";
import { loadDrafts } from "../../../src/search/strategies.js";
import { editOf, print } from "../../../src/text/edit.js";
import { readableText, type Source } from "../../../src/text/source.js";
import { sourcesOf } from "../../support/browsers.js";

const plan = { strategy: "auto", keepNames: false, followsValues: true } as const;
const draftOf = await loadDrafts(sourcesOf({ "a.js": "" }), plan, GRAMMARS);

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
  const [carver, lines] = [carverAt(places, [page, file], page, draftOf), [] as string[]];
  const context = createContext({ console: { log: (line: string) => lines.push(`${line}\n`) } });
  expect(thrownBy(readableText(carver?.files[1] as Source), context)?.name).toBe(error?.name);
  return carver
    ?.pages(lines.join(""))
    .map((carved) => /<script>(.*)<\/script>/s.exec(readableText(carved))?.[1] ?? "")
    .find((text) => thrownBy(text)?.message === error?.message);
}

test.each([
  ["'é𝄞';\r\n'é';[{a:{b:1}},{a:null},{}].map((e) => e.a.b)", "null.b"],
  ["let x;for(const n of [1,1,-2,3])try{x='a'.repeat(n)}catch(e){var k=e}throw k", "'a'.repeat(-2)"],
  ["({n:-1,f(){return 'a'.repeat(this.n)}}).f()", "'a'.repeat(-1)"],
  ["for (const e of [{a:1},{a:'</script>'}]) e.a.toFixed(2)", '(e => e.a.toFixed())({ a: "\\u003c/script>" })'],
  ["({n:'1',f(){this.n.toFixed()}}).f()", '(function () { this.n.toFixed(); }).call({ n: "1" })'],
  ["(()=>{const u=2,m=(n)=>'no '+n*u;[1].map(i=>{throw Error(m(i))})})()", 'throw Error("no 2")'],
])("carves %s", (script, carved) => {
  expect(carving(script)).toBe(carved);
});

test("variables get the names that are known for them, unless those are taken", () => {
  const [file] = sourcesOf({ "a.js": "let e=1,t={e,t:e.e},x" }) as [Source];
  const edits = renamings(file, (offset) => ({ e: "order", t: "x" })[file.text.charAt(offset)], draftOf);
  expect(print(file.text, editOf(edits.flat()))).toBe("let order=1,t={e:order,t:order.e},x");
});
