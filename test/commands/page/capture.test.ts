import { describe, expect, test } from "vitest";
import { chromiumHarOf, firefoxHarOf, inBrowser, mhtmlOf } from "../../../corpus/bench/pages/archives.js";
import { allWritten, click, installed, otherHost, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";
import { SECRETS, SHOP_FAILURE, shop } from "../../support/shop.js";

const QUICK = ["--jobs", "1", "--wait", "0", "--json"];
/** The shop fails four requests after its load. */
const PATIENT = ["--jobs", "1", "--wait", "1.5", "--json"];

describe.skipIf(!installed("chromium"))("in Chromium", () => {
  test("an app behind a login is loaded once, keeps its secrets, and resumes with its server off", async () => {
    const app = await shop({
      isSecure: true,
      isAllowed: ({ authorization }) => authorization === `Bearer ${SECRETS.token}`,
    });
    const box = scratch();
    const call = [
      "page",
      "--smallest",
      app.url,
      "--header",
      `Authorization: Bearer ${SECRETS.token}`,
      "--report",
      "r.html",
      ...PATIENT,
    ];
    const stopped = await box.run([...call, "--max-runs", "4", "--report-original"]);
    expect(JSON.parse(stopped.stdout)).toMatchObject({ failure: SHOP_FAILURE, stopReason: "max-runs" });
    const written = allWritten(box) + stopped.stderr;
    expect(written).toContain('"token":"Bearer xxxxx-xx-xxx-xxxx"');
    for (const secret of Object.values(SECRETS)) expect(written).not.toContain(secret);

    const lines = app.asked.map(({ line }) => line);
    expect(lines.filter((line, index) => lines.indexOf(line) < index)).toEqual([expect.stringContaining("/turn")]);
    const elsewhere = app.asked.filter(({ line }) => line.includes("/rows.js"));
    expect(elsewhere.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
    app.close();

    const resumed = JSON.parse((await box.run([...call, "--resume", "--target-size", "30"])).stdout);
    expect(resumed).toMatchObject({
      files: ["index.html"],
      fromDisk: true,
      sources: [{ file: "src/rows.js", line: 2 }],
    });
    expect(box.list("reduced")).toEqual(["index.html"]);
    expect(box.read("reduced/index.html")).toMatch(/^<script>.{0,2}null\.name.{0,2}<\/script>$/);
    expect(box.read("r.html")).toContain(`in ${resumed.runs + 4} runs`);
    expect(box.read("r.html")).toMatch(/<li>Chromium \d+\./);
  });

  test("a profile's cookies get past a login, and without them the status is told", async () => {
    const box = scratch();
    let isOpen = true;
    const app = await shop({ isAllowed: ({ cookie }) => isOpen || cookie === `sid=${SECRETS.cookie}` });
    const options = { userDataDir: box.path("profile"), ignoreDefaultArgs: ["--password-store=basic"] };
    await inBrowser("chromium", options, async (browser) =>
      (await browser.newPage()).goto(app.url, { waitUntil: "networkidle0" }),
    );
    isOpen = false;
    const refused = await box.run(["page", app.url, ...QUICK]);
    expect([refused.status, refused.stderr]).toEqual([2, expect.stringMatching(/status 401.*--header or --profile/)]);
    const { stdout } = await box.run(["page", app.url, "--profile", "profile", "--max-runs", "2", ...PATIENT]);
    expect(JSON.parse(stdout).failure).toBe(SHOP_FAILURE);
  });

  test.for([
    ["chromium", chromiumHarOf],
    ["firefox", firefoxHarOf],
  ] as const)("a HAR that %s wrote is replayed, and so is the one in the result", async ([name, harOf], { skip }) => {
    skip(!installed(name));
    const app = await shop();
    const box = scratch({ "App.HAR": `\ufeff${(await harOf(app.url)).replaceAll("\n", "\r\n")}` });
    app.close();
    expect(box.read("App.HAR")).toContain(SECRETS.cookie);
    for (const [input, output] of [
      ["App.HAR", "first"],
      ["first/responses.har", "second"],
    ]) {
      const { stdout } = await box.run(["page", input, "--max-runs", "1", "-o", output, ...PATIENT]);
      expect(JSON.parse(stdout).failure).toBe(SHOP_FAILURE);
    }
    expect(allWritten(box, "App.HAR")).not.toContain(SECRETS.cookie);
  });

  test("an MHTML file has its DOM and its styles", async () => {
    const app = await shop();
    const box = scratch({ "a.mhtml": await mhtmlOf(app.url, "li") });
    app.close();
    const condition =
      "getComputedStyle(list.firstChild).color === 'rgb(255, 0, 0)' && list.firstChild.innerText === 'é'";
    const { stdout } = await box.run(["page", "a.mhtml", "--condition", condition, "--target-size", "400", ...QUICK]);
    expect(JSON.parse(stdout)).toMatchObject({ files: ["index.html"], confirmedCold: true });
  });

  test("the DOM that an app and its steps have built takes their place", async () => {
    const build = "document.body.append(Object.assign(document.createElement('hr'), { className: 'w' + 'ide' }))";
    const { host } = await otherHost(`<style>.wide { width: 2000px }</style><button onclick="${build}">Go</button>`);
    const steps = [
      { type: "navigate", url: "chrome://new-tab-page/" },
      { type: "navigate", url: `http://${host}/` },
      click("button"),
    ];
    const box = scratch({ "steps.json": recordingOf(...steps) });
    const wide = ["--condition", "document.documentElement.scrollWidth > 2000", "--target-size", "100"];
    const { stdout } = await box.run(["page", `http://${host}/`, "--actions", "steps.json", ...wide, ...QUICK]);
    expect(JSON.parse(stdout)).toMatchObject({ steps: [expect.stringMatching(/^Open /)], confirmedCold: true });
    expect(box.read("reduced/index.html")).toMatch(/<hr/);
    expect(box.read("reduced/index.html")).not.toContain("append");
    expect(box.list("reduced")).toContain("bug.spec.js");
  });

  test("a server's own answer that is no JSON is a bug, and goes into the page", async () => {
    const { host } = await otherHost(
      "<script>onload = () => fetch('/api').then((response) => response.json())</script>",
    );
    const box = scratch();
    const { stdout } = await box.run(["page", `http://${host}/`, "--smallest", "--max-runs", "8", ...PATIENT]);
    expect(JSON.parse(stdout).failure).toMatch(/SyntaxError: .* is not valid JSON/);
    expect(box.read("reduced/index.html")).toMatch(/^<script>new Response\("<script>onload.*"\)\.json\(\)/);
  });

  test.each([
    ["a response", "<script>fetch('/api/items').then((r) => r.json())</script>", "api/items"],
    ["a script", "<script src=lib.js></script><script>lib.start()</script>", "lib.js"],
  ])("a failure for want of %s is not kept", async (_, html, missing) => {
    const box = scratch({ "a.html": html });
    const { status, stderr } = await box.run(["page", "a.html", "--max-runs", "1", ...QUICK]);
    expect([status, box.exists("reduced")]).toEqual([1, false]);
    expect(stderr).toMatch(new RegExp(`  ${missing}\\n[^]*--allow-missing`));
  });

  test("a recording that cannot be played stops the run with its step, though the page has failed", async () => {
    const steps = recordingOf(click("b"), { ...click("#gone"), timeout: 1 });
    const box = scratch({ "a.html": "<b onclick=null.x>b</b>", "steps.json": steps });
    const browsers = ["--browser", "firefox", "--browser", "chromium"];
    const { status, stderr } = await box.run(["page", "a.html", "--actions", "steps.json", ...browsers, ...QUICK]);
    expect([status, box.exists("reduced")]).toEqual([2, false]);
    expect(stderr).toMatch(
      /only the last --browser counts[\s\S]*step 2 \(Click #gone\) cannot be played[\s\S]*TypeError/,
    );
  });
});
