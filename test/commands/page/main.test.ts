import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { parse } from "@puppeteer/replay";
import { describe, expect, test } from "vitest";
import { click, installed, otherHost, recordingOf } from "../../support/browsers.js";
import { scratch, until } from "../../support/cli.js";

const QUICK = ["--jobs", "1", "--wait", "0"];

describe("bad input", () => {
  const files = {
    "a.html": "<p>",
    "drag.json": recordingOf({ type: "drag" }),
    "nowhere.json": recordingOf(click("a")),
    browser: "#!/bin/sh\necho 'libfoo.so: cannot open' >&2; exit 1",
  };
  test.each([
    [[], 2, "name a page"],
    [["b.html"], 2, "cannot read b.html: no such file"],
    [["a.html", "--actions", "drag.json"], 2, 'step 1: its kind, "drag", is unknown'],
    [["--actions", "nowhere.json"], 2, "opens no page"],
    [["a.html", "--condition", "a b"], 2, "not a JavaScript expression"],
    [["a.html", "--browser", "chromum"], 2, 'unknown browser "chromum"'],
    [["a.html"], 4, "no browser was found. Install"],
    [["a.html", "--browser", "./browser"], 4, "did not start:\n  libfoo.so: cannot open"],
  ])("%j", async (args, status, message) => {
    const ended = await scratch(files).run(["page", ...args], status === 4 && args.length === 1 ? { PATH: "" } : {});
    expect(ended.stderr).toContain(message);
    expect(ended.status).toBe(status);
  });
});

describe.skipIf(!installed("chromium"))("in Chromium", () => {
  test("a page with linked files comes down to one, which fails the same way", async () => {
    const files = {
      "site/index.html": `<link rel=stylesheet href=f/a.css><img src=f/a.png><script src=f/other.js></script><script type=module src=f/main.js></script>`,
      "site/f/a.css": "p { color: red }",
      "site/f/a.png": "",
      "site/f/other.js": "console.error('noise')",
      "site/f/main.js": "import { fail } from './fail.js'; fail(); function never() { return 1 }",
      "site/f/fail.js": "export function fail() { null.x }",
    };
    const { run, read, list, tmp } = scratch(files);
    const { status, stdout, stderr } = await run([
      "page",
      "site/index.html",
      "--smallest",
      "--json",
      "--report",
      "r.html",
      "--report-original",
      ...QUICK,
    ]);
    expect(status).toBe(0);
    expect(stderr).toMatch(/fails in several ways.*\n {2}console error: noise\n/);
    expect(JSON.parse(stdout)).toMatchObject({
      failure: "uncaught exception: TypeError: Cannot read properties of null (reading 'x')",
      confirmedCold: true,
      fromDisk: true,
    });
    expect(list("reduced")).toEqual(["index.html"]);
    expect(read("reduced/index.html")).toMatch(/^<script[^<]*>\s*null\.x\s*<\/script>\s*$/);
    expect(read("r.html")).toMatch(/f\/fail\.js \(inlined\)<\/h3>.*fail\(\) \{ <mark>null\.x<\/mark> \}/);
    expect(read("r.html")).toContain("f/other.js (not needed)");
    expect(read("site/index.html")).toBe(files["site/index.html"]);
    expect(readdirSync(tmp)).toEqual([]);
  });

  test("actions alone are reduced against the page that they open", async () => {
    const { host } = await otherHost(
      `<input><a>a</a> <b onclick="if (document.querySelector('input').value.includes('<')) throw Error('markup')">b</b>`,
    );
    const typing = { type: "change", selectors: ["input"], value: "a<b" };
    const steps = [{ type: "navigate", url: `http://${host}/` }, click("a"), typing, click("b")];
    const { run, read, list } = scratch({ "steps.json": recordingOf(...steps) });
    const { stdout } = await run(["page", "--actions", "steps.json", ...QUICK]);
    expect(stdout).toBe(`1. Open http://${host}/\n2. Type "<" into input\n3. Click b\n`);
    expect(list("reduced")).toEqual(["actions.json", "bug.spec.js"]);
    expect(parse(JSON.parse(read("reduced/actions.json"))).steps).toEqual([
      steps[0],
      { ...typing, value: "<" },
      steps[3],
    ]);
  });

  test("a page that does not fail is told what was withheld from it, and fails once that is allowed", async () => {
    const { host, asked } = await otherHost("throw Error('from afar')", "text/javascript");
    const html = `<script src="http://${host}/x.js"></script><script>new Image().src = "b" + ".png"</script>`;
    const { run, exists } = scratch({ "a.html": html, "b.png": "" });
    const blocked = await run(["page", "a.html", "--max-runs", "1", ...QUICK]);
    expect(blocked.status).toBe(1);
    expect(blocked.stderr).toContain("the page does not fail");
    expect(blocked.stderr).toContain(`add: --allow-host ${host}\n`);
    expect(blocked.stderr).toContain("add: --include b.png\n");
    expect([asked, exists("reduced")]).toEqual([[], false]);
    const allowed = await run(["page", "a.html", "--max-runs", "1", "--allow-host", host, ...QUICK]);
    expect(allowed.stderr).toContain("uncaught exception: Error: from afar");
  });

  test.each(["SIGINT", "SIGKILL"] as const)("no browser outlives %s, even a hung one", async (signal) => {
    const { host, asked } = await otherHost();
    const html = `<img src="http://${host}/" onerror="for (;;);">`;
    const { start, tmp } = scratch({ "a.html": html });
    const { child, ended } = start(["page", "a.html", "--allow-host", host, "--timeout", "100"]);
    const isRunning = () => execFileSync("ps", ["-A", "-ww", "-o", "args"], { encoding: "utf8" }).includes(tmp);
    await until(() => asked.length > 0);
    expect(isRunning()).toBe(true);
    child.kill(signal);
    expect((await ended).status).toBe(signal === "SIGINT" ? 130 : signal);
    await until(() => !isRunning() && readdirSync(tmp).length === 0);
  });
});
