import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { mediaTypeOf } from "../../../grammars/page/media-types.js";
import { readSite } from "../../../src/commands/page/site.js";
import { parseRecording } from "../../../src/executors/browser/recording.js";
import { recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const NONE = { included: [], recording: undefined, root: undefined };

test('follows links as "Save page as" leaves them', () => {
  const linked = {
    "Café_files/app.js.download": 'import "./lib/mod.mjs"; fetch("data.json")',
    "Café_files/lib/mod.mjs": "",
    "Café_files/css": '@import "more.css"; p { background: url(../bg.png) }',
    "Café_files/more.css": "",
    "Café_files/saved_resource": "<img srcset='a%20b.png 1x, c.png 2x'>",
    "Café_files/a b.png": "",
    "Café_files/c.png": "",
    "bg.png": "",
    "data.json": "",
    "quoted.png": "",
  };
  const page = `\ufeff<SCRIPT SRC="./Café_files/app.js.download?v=2"></SCRIPT>\r\n<link rel=stylesheet href=Caf%C3%A9_files/css>
    <iframe src="Café_files/saved_resource"></iframe><p style="background: url(&quot;quoted.png&quot;)"><a href=other.html>`;
  const { path } = scratch({ "Café.HTM": page, "other.html": "", "unused.js": "", ...linked });
  const { files } = readSite(path("Café.HTM"), NONE);
  expect(files.map((file) => file.path).sort()).toEqual(["Café.HTM", ...Object.keys(linked)].sort());
  expect(files.slice(0, 4).map(mediaTypeOf)).toEqual(["text/html", "text/javascript", "text/css", "text/html"]);
});

test("reads nothing outside the root, and nothing hidden", () => {
  const links = ["../up.js", "..%2fup.js", "link.js", ".env", "/%", "%00"].map(
    (url) => `<script src="${url}"></script>`,
  );
  const { path } = scratch({ "site/a.html": links.join(""), "site/.env": "", "up.js": "" });
  symlinkSync(path("up.js"), path("site/link.js"));
  expect(readSite(path("site/a.html"), NONE).files).toHaveLength(1);
  const wider = readSite(path("site/a.html"), { ...NONE, root: path(".") });
  expect(wider.files.map((file) => file.path)).toEqual(["site/a.html", "up.js", "site/link.js"]);
});

test("follows an import map's entries, its prefixes and its scopes", () => {
  const map = { imports: { "lib/": "./vendor/", one: "./v/one.js" }, scopes: { "/vendor/": { "deep/": "/v/" } } };
  const { path } = scratch({
    "a.html": `<script type=importmap>${JSON.stringify(map)}</script><script type=module>import "lib/b.js"</script>`,
    "vendor/b.js": 'import { c } from "deep/c.js"; import("one")',
    "v/c.js": "",
    "v/one.js": "",
    "v/other.js": "",
  });
  const paths = readSite(path("a.html"), NONE).files.map((file) => file.path);
  expect(paths.sort()).toEqual(["a.html", "v/c.js", "v/one.js", "vendor/b.js"]);
});

test("takes in the pages that a recording reaches", () => {
  const { path } = scratch({ "a.html": "", "b.html": "<script src=b.js></script>", "b.js": "" });
  const steps = ["a", "b"].map((name) => ({ type: "navigate", url: `file:///elsewhere/${name}.html` }));
  const recording = parseRecording(recordingOf(...steps), "r.json");
  expect(readSite(path("a.html"), { ...NONE, recording }).files.map((file) => file.path)).toEqual([
    "a.html",
    "b.html",
    "b.js",
  ]);
});

test.each([
  [".", "is a folder. Name the page in it, such as index.html"],
  ["steps.json", "Give a recording as --actions steps.json"],
  ["a.webarchive", "Give the page's address, or a HAR file"],
  ["ftp://a.test/", "no http: or https: address"],
  ["localhost:3000", "write http://localhost:3000"],
  ["file:///a.html", "Name the file by its path"],
])("says what to give in place of %s", (name, message) => {
  expect(() => readSite(name, NONE)).toThrow(message);
});

test.each([
  ["app.js", "if (a<b) c()", "Name the HTML file that loads it"],
  ["App.vue", "<template></template>", "is a component's source"],
  ["shot.png", "\x89PNG<a", "not a page, but image/png"],
  ["notes", "it broke", "notes is not a page. Give an address"],
])("refuses %s, which is no page", (name, text, message) => {
  expect(() => readSite(scratch({ [name]: text }).path(name), NONE)).toThrow(message);
});

test.each(["crash-12", "a.php", "a.svg"])("takes markup in a file named %s", (name) => {
  expect(readSite(scratch({ [name]: "<svg></svg>" }).path(name), NONE).page).toBe(name);
});
