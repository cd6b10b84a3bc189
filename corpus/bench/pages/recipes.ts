// Failing pages, made from registry packages. Each bug is the page's own, and is planted.
import { readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Packages, packagePath } from "../packages.js";

export type Files = Readonly<Record<string, string | Buffer>>;

export async function writeFiles(folder: string, files: Files): Promise<void> {
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
}

export const PACKAGES: Packages = {
  apt: ["chromium-headless-shell", "firefox-esr"],
  npm: {
    "bootstrap-3.4.1": "npm:bootstrap@3.4.1",
    "codemirror-5.0.0": "npm:codemirror@5.0.0",
    "jquery-3.7.1": "npm:jquery@3.7.1",
    "js-yaml-4.1.0": "npm:js-yaml@4.1.0",
    "marked-12.0.2": "npm:marked@12.0.2",
    "normalize.css-8.0.1": "npm:normalize.css@8.0.1",
    "underscore-1.4.4": "npm:underscore@1.4.4",
  },
};

const read = (file: string): Buffer => readFileSync(packagePath(file));

/** Underscore's manual, which names no other host, with more markup at the end of its head and its body. */
function manual(head: string, body: string): string {
  return read("underscore-1.4.4/index.html")
    .toString()
    .replace(/https?:\/\/[^\s"'<>)]*/g, "#")
    .replace(/<img [^>]*>|url\(docs[^)]*\)/g, "")
    .replace("</head>", () => `${head}\n</head>`)
    .replace("</body>", () => `${body}\n</body>`);
}

const manualWith = (script: string): Files => ({
  "index.html": manual("", `<script>${script}</script>`),
  "underscore.js": read("underscore-1.4.4/underscore.js"),
});

/** `closest` starts at the element itself, so the trail grows until memory runs out. */
export const crashingPage = (): Files =>
  manualWith(`
function trailOf(element) {
  var trail = [];
  for (var part = element; part; part = part.closest("div")) trail.push({ part: part, labels: _.range(100) });
  return trail;
}
document.title += " > " + trailOf(document.getElementById("changelog")).length;`);

/** Without the g flag, `exec` finds the first match for ever. The loop starts after the load. */
export const hangingPage = (): Files =>
  manualWith(`
function countVersions(text) {
  var version = /\\d+\\.\\d+\\.\\d+/, total = 0;
  while (version.exec(text)) total++;
  return total;
}
addEventListener("load", function () {
  _.defer(function () { document.title += countVersions(document.getElementById("sidebar").textContent); });
});`);

/** One table has no heading. */
export const throwingPage = (): Files =>
  manualWith(`
var headings = _.map(document.querySelectorAll("table"), function (table) { return table.querySelector("caption"); });
document.title += _.pluck(headings, "textContent").join(", ");`);

/** As "Save page as" leaves a page. Its code is written for jQuery 2, whose `load` took a handler. */
export function savedPage(): Files {
  const linked: Files = {
    "site.css": '@import "normalize.css";\n.sidebar { background: url(favicon.ico) }\n',
    "normalize.css": read("normalize.css-8.0.1/normalize.css"),
    "bootstrap.min.css": read("bootstrap-3.4.1/dist/css/bootstrap.min.css"),
    "codemirror.css": read("codemirror-5.0.0/lib/codemirror.css"),
    "favicon.ico": read("underscore-1.4.4/favicon.ico"),
    "icons.svg": read("bootstrap-3.4.1/dist/fonts/glyphicons-halflings-regular.svg"),
    "jquery.js.download": read("jquery-3.7.1/dist/jquery.js"),
    "bootstrap.min.js.download": read("bootstrap-3.4.1/dist/js/bootstrap.min.js"),
    "underscore.js.download": read("underscore-1.4.4/underscore.js"),
    "codemirror.js.download": read("codemirror-5.0.0/lib/codemirror.js"),
    "marked.esm.js": read("marked-12.0.2/lib/marked.esm.js"),
    "js-yaml.mjs": read("js-yaml-4.1.0/dist/js-yaml.mjs"),
    "saved_resource.html": `<link rel="stylesheet" href="./codemirror.css"><textarea>_.range(3)</textarea>
<script src="./codemirror.js.download"></script><script>CodeMirror.fromTextArea(document.querySelector("textarea"))</script>`,
    "sidebar.js": `export function fitSidebar(margin) {
  $(window).load(function () { $("#sidebar").height($(window).height() - margin); });
}`,
    "main.js": `import { load } from "./js-yaml.mjs";
import { marked } from "./marked.esm.js";
import { fitSidebar } from "./sidebar.js";
const settings = load("margin: 20\\nnotice: This manual is **old**.");
$("#introduction").append(marked.parse(settings.notice));
fitSidebar(settings.margin);`,
  };
  const head = `<link rel="stylesheet" href="./index_files/bootstrap.min.css"><link rel="stylesheet" href="./index_files/site.css">
<script src="./index_files/jquery.js.download"></script><script src="./index_files/bootstrap.min.js.download"></script>`;
  const body = `<img src="./index_files/icons.svg"><iframe src="./index_files/saved_resource.html"></iframe>
<script type="module" src="./index_files/main.js"></script>`;
  return {
    "index.html": manual(head, body).replace('src="underscore.js"', 'src="./index_files/underscore.js.download"'),
    ...Object.fromEntries(Object.entries(linked).map(([name, content]) => [`index_files/${name}`, content])),
  };
}

const CLICKS = 95;
export const CLICKS_THAT_MATTER: readonly string[] = ["#field11", "#field52", "#field91"];

/** After the Mozilla case of the delta debugging paper: a form that fails in print once three of its boxes are ticked. */
export function queryForm(): string {
  const box = (_: unknown, n: number): string => `<label><input type="checkbox" id="field${n}"> Field ${n}</label>`;
  return `<!doctype html><title>Query</title><form>${Array.from({ length: CLICKS }, box).join("\n")}</form>
<script>
onbeforeprint = () => {
  const ticked = ${JSON.stringify(CLICKS_THAT_MATTER)}.map((box) => document.querySelector(box).checked);
  if (ticked.every(Boolean)) document.querySelector("select").size = 7;
};
</script>`;
}

/** A click on each box of the form at `url`, as the DevTools Recorder writes them. */
export function queryRecording(url: string): string {
  const click = (_: unknown, n: number): object => ({
    type: "click",
    target: "main",
    selectors: [[`aria/Field ${n}`], [`#field${n}`], [`xpath///*[@id="field${n}"]`], [`pierce/#field${n}`]],
    offsetX: 5,
    offsetY: 5,
  });
  const opening = { type: "navigate", url, assertedEvents: [{ type: "navigation", url, title: "Query" }] };
  return JSON.stringify({ title: "Query", steps: [opening, ...Array.from({ length: CLICKS }, click)] });
}
