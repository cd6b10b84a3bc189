import fc from "fast-check";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../../grammars/index.js";
import { cutActions } from "../../../src/commands/page/cut-actions.js";
import { pageStrategy } from "../../../src/commands/page/search.js";
import { drive } from "../../../src/engine/drive.js";
import { parseRecording } from "../../../src/executors/browser/recording.js";
import type { Scene } from "../../../src/executors/browser/scene.js";
import { traced } from "../../../src/report/lineage.js";
import { shownWithSurvivors } from "../../../src/report/listing.js";
import { loadDrafts } from "../../../src/search/strategies.js";
import { click, recordingOf, sourcesOf } from "../../support/browsers.js";

const draftOf = await loadDrafts(sourcesOf({ "a.js": "" }), { strategy: "auto", keepNames: false }, GRAMMARS);

async function reduced(start: Scene, shows: (scene: Scene) => boolean) {
  let [best, runs] = [start, 0];
  const strategy = start.page === undefined ? cutActions : pageStrategy(() => [], draftOf, { kept: undefined });
  await drive(strategy(start), {
    jobs: () => 1,
    judge: async ({ candidate }) => (shows(candidate) ? "shows" : "gone"),
    onOutcome({ candidate }, outcome) {
      runs++;
      if (outcome === "shows") best = candidate;
    },
  });
  return { best, runs };
}

test("any 3 of 95 clicks are found within 82 runs", async () => {
  const all = Array.from({ length: 95 }, (_, index) => `#b${index}`);
  const opening = { type: "navigate", url: "http://a.test/" };
  const recording = parseRecording(recordingOf(opening, ...all.map(click)), "r.json");
  const clicked = (scene: Scene) =>
    scene.recording?.steps.flatMap((step) => (step.type === "click" ? step.selectors.flat() : []));
  const law = fc.asyncProperty(fc.subarray(all, { minLength: 3, maxLength: 3 }), async (needed) => {
    const { best, runs } = await reduced({ files: [], page: undefined, recording }, (scene) =>
      needed.every((selector) => clicked(scene)?.includes(selector)),
    );
    expect(clicked(best)).toEqual(needed);
    expect(best.recording?.steps[0]).toEqual(opening);
    expect(runs).toBeLessThanOrEqual(82);
  });
  await fc.assert(law, { seed: 1, numRuns: 30 });
});

const inlined = async (files: Record<string, string | Buffer>) => {
  const start = { files: traced(sourcesOf(files)), page: "a.html", recording: undefined };
  // Takes each inlining, which changes some text, and no mere dropping of a file.
  let texts = start.files.map(({ text }) => text);
  const { best } = await reduced(start, (scene) => {
    const isNew = scene.files.some(({ text }) => !texts.includes(text));
    if (isNew) texts = scene.files.map(({ text }) => text);
    return isNew;
  });
  const marks = shownWithSurvivors(start.files, best.files).map(({ text, survived }) =>
    survived?.map((span) => text.slice(...span)),
  );
  return { texts: best.files.map(({ text }) => text), marks };
};

test.each([
  [{ "a.html": "<script src=b.js></script>", "b.js": '\ufeff"</script>"' }, '<script >"<\\/script>"</script>'],
  [{ "a.html": "<script src=b.js></script>", "b.js": Buffer.from("\ufeffx", "utf16le") }, "<script >x</script>"],
  [{ "a.html": "<script integrity=x src=b.js></script>", "b.js": "$&" }, "<script  >$&</script>"],
  [
    { "a.html": "<link rel=stylesheet href=s/b.css>", "s/b.css": "@import 'c.css' print;", "s/c.css": "p{}" },
    "<style>@media print{p{}}</style>",
  ],
  [
    { "a.html": "<iframe src=b.html></iframe>", "b.html": '<p id="&">' },
    '<iframe srcdoc="<p id=&quot;&amp;&quot;>"></iframe>',
  ],
  [{ "a.html": "<img src=b.png>", "b.png": "abc" }, "<img src=data:image/png;base64,YWJj>"],
  [
    { "a.html": "<script>load('b.json')</script>", "b.json": "[ 1]" },
    "<script>load('data:application/json,%5b%201%5d')</script>",
  ],
  [
    { "a.html": "<script>fetch('b.json').then((r) => r.json()).then(f)</script>", "b.json": '\ufeff["</script>"]\r\n' },
    '<script>Promise.resolve(["<\\/script>"]).then(f)</script>',
  ],
  [
    { "a.html": "<script>r = window.fetch(base + id)</script>", "b.json": "{}" },
    "<script>r = Promise.resolve({ok:true,status:200,json:async()=>({})})</script>",
  ],
  [
    { "a.html": "<script>get = (u) => fetch(u).then(r => r.json())</script>", "b.json": "1", "c.json": "2" },
    "<script>get = (u) => Promise.resolve((globalThis.responses??=[1,2]).shift())</script>",
  ],
  [
    { "a.html": "<script>new XMLHttpRequest().open('GET', u)</script>", "b.json": "1" },
    `<script>new XMLHttpRequest().open('GET', "data:application/json,1")</script>`,
  ],
  [
    {
      "a.html": '<script type=module>import f, { g as h } from "/b.js"; let g = f(h)</script>',
      "b.js": "export let g;export default 1",
    },
    "<script type=module>let a;var b = 1\nlet g = b(a)</script>",
  ],
  [
    {
      "a.html": '<script type=module>import * as b from "./b.js"; use(b)</script>',
      "b.js": "export async function f(){};let g;export { g as h }",
    },
    "<script type=module>async function f(){};let g;\nvar a = {f: f, h: g};\nuse(a)</script>",
  ],
])("inlines %j", async (files, page) => {
  expect((await inlined(files)).texts).toEqual([page]);
});

test("a report marks what was inlined in the file that it came from", async () => {
  const { marks } = await inlined({
    "a.html": "<script type=module src=b.js></script><img src=d.png>",
    "b.js": 'import { f } from "./c.js"; f("é")',
    "c.js": "export let f = alert",
    "d.png": "abc",
  });
  expect(marks).toEqual([["<script type=module", "></script><img src=", ">"], ['f("é")'], ["let f = alert"], ["abc"]]);
});
