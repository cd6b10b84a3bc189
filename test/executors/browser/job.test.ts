import { afterAll, describe, expect, test } from "vitest";
import { CASCADE_READING } from "../../../grammars/page/cascade.js";
import { covered } from "../../../grammars/page/coverage.js";
import { preloadOf } from "../../../grammars/page/preload.js";
import { Browsers } from "../../../src/executors/browser/job.js";
import { parseRecording } from "../../../src/executors/browser/recording.js";
import type { VisitOptions } from "../../../src/executors/browser/scene.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { eventsIn } from "../../../src/passes/events.js";
import { Draft } from "../../../src/syntax/draft.js";
import { editOf } from "../../../src/text/edit.js";
import { edited, readableText } from "../../../src/text/source.js";
import { click, installed, otherHost, recordingOf, sourcesOf } from "../../support/browsers.js";
import { draftOf } from "../../support/drafts.js";

const ROUTINE: VisitOptions = {
  limit: 60_000,
  wait: 0,
  patience: { target: 0, step: 30_000 },
  prints: false,
  condition: undefined,
};
/** Watches until the page logs an error, however slow the machine is. */
const UNTIL_LOGGED = {
  wait: 60_000,
  until: { kept: { kind: "console", message: "", delay: 0, printing: false }, filter: { kind: "console", match: "." } },
} satisfies Partial<VisitOptions>;

for (const name of ["chromium", "firefox"]) {
  const build = installed(name);
  describe.skipIf(!build)(name, () => {
    if (!build) return void test.skip("needs the browser");
    const owner = { scratch: new Scratch(), signal: new AbortController().signal };
    const flags = name === "chromium" ? ["--js-flags=--max-old-space-size=16"] : [];
    const browsers = new Browsers({ ...build, flags, allowedHosts: [] }, undefined, owner);
    afterAll(() => browsers.close().then(() => owner.scratch.close()));

    const visit = (html: string, visitOptions: Partial<VisitOptions> = {}, files = {}, ...steps: object[]) => {
      const recording = steps.length > 0 ? parseRecording(recordingOf(...steps), "steps") : undefined;
      const scene = { files: sourcesOf({ "a.html": html, ...files }), page: "a.html", recording };
      return browsers.visit({ scene, options: { ...ROUTINE, ...visitOptions } }, owner.signal);
    };
    const said = async (...args: Parameters<typeof visit>) =>
      (await visit(...args)).failures
        .filter(({ kind }) => kind !== "stderr" && kind !== "remark")
        .map(({ kind, message, printing }) => `${kind}${printing ? " in print" : ""}: ${message}`);

    test("hears exceptions, rejections and the console, without stacks or origins", async () => {
      const html = `<script>throw new RangeError("at " + location)</script>
        <script>(async () => { await 0; throw new TypeError("later") })(); console.error("bad", { n: 1 })</script>`;
      expect((await said(html)).sort()).toEqual([
        'console: bad {"n":1}',
        "exception: RangeError: at /a.html",
        "exception: TypeError: later",
      ]);
    });

    test("fills a console message's values in, and says nothing of a development server's socket", async () => {
      const html = `<script>new WebSocket("ws://" + location.host, "vite-hmr");
        console.error("%cKey %s of %d is 100%% wrong.%s", "color: red", "a", 2, "\\n    at App (a.js:1:2)");
        console.error("%s:", "at", { n: 1 }); console.error("50%s")</script>`;
      const { failures, withheld } = await visit(html, { wait: 100 });
      const messages = failures.filter(({ kind }) => kind === "console").map(({ message }) => message);
      expect([messages.sort(), withheld]).toEqual([["50%s", "Key a of 2 is 100% wrong.", 'at: {"n":1}'], []]);
    });

    test.runIf(name === "chromium")("tells thrown objects apart by their properties", async () => {
      const html = `<script>throw { code: 1, at: document }</script><script>throw "text"</script>
        <script>Promise.reject({ code: 2, why: "late" })</script><script>throw Error("real")</script>`;
      expect((await said(html)).sort()).toEqual([
        "exception: Error: real",
        "exception: Object { code: 1 }",
        "exception: Object { code: 2, why: late }",
        "exception: text",
      ]);
    });

    test("passes nothing from one candidate to the next", async () => {
      const html = `<script type=module>
        const found = [localStorage.a, sessionStorage.a, document.cookie, name, ...(await caches.keys()),
          ...(await indexedDB.databases()), ...(await navigator.serviceWorker.getRegistrations())].filter(Boolean);
        localStorage.a = sessionStorage.a = window.name = "1";
        document.cookie = "a=1; max-age=99; domain=coppice.localhost";
        await caches.open("a");
        await new Promise((done) => { indexedDB.open("a").onsuccess = done });
        await navigator.serviceWorker.register("worker.js");
        console.error("found " + found.length)</script>`;
      for (const _ of [1, 2]) expect(await said(html, UNTIL_LOGGED, { "worker.js": "" })).toEqual(["console: found 0"]);
    });

    test("is not blocked by dialogs, pop-ups or print()", async () => {
      const html = `<script>alert(1); confirm(2); prompt(3); print(); open().alert(4); console.error("end")</script>`;
      expect(await said(html)).toEqual(["console: end"]);
    });

    test("reaches no other host or port, and no file that is not the page's", async () => {
      const { host, asked } = await otherHost();
      const html = `<img src="http://${host}/image"><script type=module>
        await fetch("http://${host}/fetch", { mode: "no-cors" }).catch(() => {});
        await new Promise((done) => { new WebSocket("ws://${host}/").onclose = done });
        const otherPort = location.hostname + ":${host.split(":")[1]}";
        await fetch("//" + otherPort + "/port", { mode: "no-cors" }).catch(() => {});
        await new Promise((done) => { new WebSocket("ws://" + otherPort).onclose = done });
        console.error((await fetch("/..%2fpackage.json")).status)</script>`;
      expect(await said(html, UNTIL_LOGGED)).toEqual(["console: 404"]);
      expect(asked).toEqual([]);
    });

    test("does not take the browser's own requests for the page's", async () => {
      const { withheld } = await visit("<script>fetch('https://a.test/b')</script>", {
        wait: 1000,
        holdsRequests: true,
      });
      expect(withheld).toEqual([{ address: "https://a.test/b", role: "data" }]);
    });

    test("serves a page that sends no Referer", async () => {
      const html = "<meta name=referrer content=no-referrer><script src=a.js></script>";
      expect(await said(html, {}, { "a.js": "console.error('loaded')" })).toEqual(["console: loaded"]);
    });

    test("checks a condition, and prints", async () => {
      const html = `<p style="width: 7px"><script>onbeforeprint = () => { throw Error("paper") }</script>`;
      const condition = "document.querySelector('p').offsetWidth == 7";
      expect(await said(html, { condition, prints: true })).toEqual([
        `condition: ${condition}`,
        "exception in print: Error: paper",
      ]);
      expect(await said("", { condition })).toEqual([]);
    });

    test("plays steps, and stops at one whose target is gone", async () => {
      const html = `<input id=name><button onclick="console.error(document.querySelector('input').value)">Go</button>`;
      const typing = { type: "change", selectors: [["#gone"], ["#name"]], value: "hi" };
      const { failures, obstacle } = await visit(html, {}, {}, typing, click("text/Go"), click("#gone"));
      expect(failures).toContainEqual(expect.objectContaining({ kind: "console", message: "hi" }));
      expect(obstacle).toBe("step 3 (Click #gone) cannot be played: its target is not on the page");
    });

    test("plays a recording that begins on a new tab and slows the network", async () => {
      const slow = { type: "emulateNetworkConditions", download: 1e6, upload: 1e6, latency: 300 };
      const leaving = {
        type: "keyDown",
        key: "Enter",
        assertedEvents: [{ type: "navigation", url: "http://a.test/" }],
      };
      const steps = [slow, { type: "navigate", url: "chrome://new-tab-page/" }, click("#search"), leaving, click("b")];
      const html = `<b onclick="t = Date.now(); fetch('b.js').then(() => console.error(Date.now() - t >= 290))">b</b>`;
      expect(await said(html, UNTIL_LOGGED, { "b.js": "" }, ...steps)).toEqual(["console: true"]);
    });

    test("tells which CSS has no effect, and which code never ran", async () => {
      const kept = "p::before{content:var(--a)}:root{--a:'é'}.a{color:red!important;margin:0}";
      const html = `<!doctype html><style>p::before,i::after{content:var(--a)}:root{--a:'é';--b:0}.a{color:red!important;margin:0}
        /* none */ @media print{p{top:0}} p{color:blue;margin-top:1px} a:hover,b{top:0} @keyframes k{to{top:0}}</style>
        <p class=a><script>if (!document) f()</script>`;
      const files = sourcesOf({ "a.html": html });
      const { settings } = await draftOf("js", "");
      const probed = covered(files, true, (scripts) => new Draft(scripts, settings));
      const inquiry = { preload: preloadOf(), readings: [{ expression: CASCADE_READING }] };
      const { events, answers } = await visit(readableText(probed?.files[0]), inquiry);
      const unused = probed?.unused({ events: eventsIn(events), reached: answers[0].value.map(Number) }) ?? [];
      expect(readableText(edited(files[0], editOf(unused.flatMap(({ edit }) => edit))))).toBe(
        `<!doctype html><style>${kept.replace("'é'", "'é';")}</style>\n        <p class=a><script>if (!document) ;</script>`,
      );
    });

    test.runIf(name === "chromium")("tells a crash from a hang, and starts again after each", async () => {
      // A page that dies as it loads was never printed.
      expect(await said("<script>for (const a = []; ; ) a.push({})</script>", { prints: true })).toEqual([
        expect.stringMatching(/^crash: the tab crashed with SIG[A-Z]+\nV8 javascript OOM$/),
      ]);
      // The short limit holds only once the new browser has loaded a page.
      const slow = "<script>for (const end = Date.now() + 400; Date.now() < end; );</script>";
      expect(await said(slow, { warmLimit: 200 })).toEqual([]);
      expect(await said(slow, { warmLimit: 200 })).toEqual(["hang: the page does not answer"]);
      expect(
        await said("<script>onload = () => setTimeout(() => { for (;;); })</script>", { limit: 500, wait: 500 }),
      ).toEqual(["hang: the page does not answer"]);
      expect(await said("<p>")).toEqual([]);
    });
  });
}
