import { describe, expect, test } from "vitest";
import { librariesIn } from "../../../grammars/page/libraries.js";
import { locatorOf, mapOf } from "../../../grammars/page/source-maps.js";
import type { Source } from "../../../src/text/source.js";
import { click, installed, recordingOf, sourcesOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const script = (text: string) => sourcesOf({ "a.js": text })[0] as Source;

test.each([
  ["/node_modules/.vite/deps/react.js", "a()", true],
  ["/@vite/client", "a()", true],
  ["https://cdn.test/vue@3.5.1/vue.js", "a()", true],
  ["/js/chart.js", "/*! Chart v4.4.0 */ a()", true],
  ["/js/app.min.js", "a() /* v1.2.3 */", false],
])("whether %s is a library", (address, text, isLibrary) => {
  expect(librariesIn(script(text), address, undefined)).toEqual(isLibrary ? [{ start: 0, end: text.length }] : []);
});

test("a source map tells a bundle's libraries, and a served module has its folder", () => {
  const bundle = script("lib();own();");
  const map = mapOf(
    bundle,
    JSON.stringify({ version: 3, sources: ["../node_modules/l/i.js", "own.js"], names: [], mappings: "AAAA,MCAA" }),
  );
  expect(librariesIn(bundle, "/src/own.js", map)).toEqual([{ start: 0, end: 6 }]);
  expect(map && locatorOf(bundle, map, "/src/own.js")(7)?.file).toBe("src/own.js");
});

describe.skipIf(!installed("chromium"))("in Chromium", () => {
  test("the step and the line that make a bad value stay, and the test is of the real page", async () => {
    const { run, read } = scratch({
      "site/index.html": `<button id=theme>a</button>\n<button id=redeem>b</button>\n<button id=pay>c</button>\n<script src=js/a.js></script>`,
      "site/js/a.js": `let price = 12;
theme.onclick = () => { document.title = "dark"; };
redeem.onclick = () => { price = (price * 0.75).toPrecision(3); };
pay.onclick = () => { price.toFixed(2); };`,
      "steps.json": recordingOf(click("#theme"), click("#redeem"), click("#pay")),
    });
    const { stdout } = await run(["page", "site/index.html", "--actions", "steps.json", "--json", "--wait", "0"]);
    const { steps, origin } = JSON.parse(stdout);
    expect(steps).toEqual([expect.stringContaining("site/index.html"), "Click #redeem", "Click #pay"]);
    expect(origin).toEqual({ file: "js/a.js", line: 3, value: '"9.00"' });
    expect(read("reduced/index.html") + read("reduced/js/a.js")).not.toContain("theme");
    expect(read("reduced/bug.spec.js")).toContain('join(dirname(test.info().file), "../site")');
  });

  test("a failure that the page logs keeps the condition and the values that lead to it", async () => {
    const cause = `const prices = [10, 9];
const dearest = prices.sort().at(-1);
if (dearest !== 10) console.error("The dearest price is wrong");`;
    const { run, read } = scratch({
      "index.html": `<h1>Shop</h1>\n<script>\ndocument.title = "Shop";\n${cause}\nconsole.log(prices);\n</script>`,
    });
    const { stderr } = await run(["page", "index.html", "--wait", "0"]);
    expect(stderr).toContain("Making a slice");
    expect(read("reduced/index.html").trim()).toBe(`<script>\n${cause}\n</script>`);
  });

  test("what a step types stays whole, and the test waits for the page before it", async () => {
    const { run, read } = scratch({
      "index.html": `<input id=sum>\n<script>\nsum.oninput = () => { if (sum.value.includes(",")) throw Error("NaN"); };\n</script>`,
      "steps.json": recordingOf({ type: "change", selectors: [["#sum"]], value: "54,30" }),
    });
    await run(["page", "index.html", "--actions", "steps.json", "--wait", "0"]);
    expect(read("reduced/bug.spec.js")).toContain('await rest();\n  // Type "54,30"');
  });

  test("a library that throws stays whole, with the call that makes it", async () => {
    const library = 'function unused() {}\nfunction mount(view) {\n  if (!view) throw new Error("no view");\n}\n';
    const { run, read } = scratch({
      "index.html":
        "<script src=vendor/ui.js></script>\n<script>\nconst views = {};\ndocument.title = 1;\nmount(views.main);\n</script>",
      "vendor/ui.js": library,
    });
    const { stderr } = await run(["page", "index.html", "--wait", "0"]);
    expect(stderr).toContain("The library stays whole.");
    expect(stderr).not.toContain("ui.js:");
    expect(read("reduced/vendor/ui.js")).toBe(library);
    expect(read("reduced/index.html")).toContain("const views = {};\nmount(views.main);");
  });
});
