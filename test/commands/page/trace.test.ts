import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { zipSync } from "fflate";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { traceOf } from "../../../src/commands/page/trace/read.js";
import { isFaithful } from "../../../src/commands/page/trace/shorten.js";
import { readZip } from "../../../src/commands/page/trace/zip.js";
import { parseRecording, stepsInWords } from "../../../src/executors/browser/recording.js";
import { installed, recordingOf } from "../../support/browsers.js";
import { scratch } from "../../support/cli.js";

const PASSWORD = "Zx81-kq7";
const SITE = {
  "/": `<label>Password <input type=password id=word></label><button onclick=add()>Add</button>
    <label><input type=checkbox> Gift</label><p data-testid=sum id=sum>1</p><script src=app.js></script>`,
  "/app.js": "function add() { if (word.value) sum.textContent += 1 }",
};

async function site() {
  const server = createServer(({ url = "" }, response) =>
    response.writeHead(200, { "content-type": url === "/" ? "text/html" : "text/javascript" }).end(SITE[url]),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

const build = installed("chromium");

test.skipIf(!build)("a trace becomes a shorter test that fails at the same expect, and holds no password", async () => {
  const [box, address] = [scratch(), await site()];
  const browser = await chromium.launch({ executablePath: build?.path });
  const page = await browser.newPage();
  await page.context().tracing.start({ snapshots: true });
  await page.goto(address);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.getByRole("button", { name: "Add" }).click();
  await page.getByLabel("Gift").check();
  // The runner's own `expect` makes this call.
  await page.getByTestId("sum")._expect("to.have.text", { expectedText: [{ string: "2" }], timeout: 100 });
  await page.context().tracing.stop({ path: box.path("trace.zip") });
  await browser.close();

  const { stdout, stderr } = await box.run(["page", "trace.zip", "-j", "1", "--json"]);
  expect(JSON.parse(stdout).failure).toBe(`failed test: expect(page.getByTestId('sum')).toHaveText("2") received "11"`);
  expect(box.read("reduced/bug.spec.js")).toContain(`
  await page.goto("${address}");
  await page.getByLabel('Password').fill(process.env.COPPICE_PASSWORD);
  await page.getByRole('button', { name: 'Add' }).click();
  await expect(page.getByTestId('sum')).toHaveText("2", { timeout: 100 });
});`);
  expect(stderr + box.list("reduced").map((name) => box.read(`reduced/${name}`))).not.toContain(PASSWORD);
});

const HOME = "http://a.test/";
const lines = (events: object[]) => Buffer.from(events.map((event) => JSON.stringify(event)).join("\n"));
const resource = (path: string, content: object) => ({
  snapshot: { request: { method: "GET", url: HOME + path }, response: { status: 200, content } },
});

/** A trace in the form of release 1.48. Each call is its method, its parameters and how it ended. */
const filesOf = (...calls: [string, object, object?][]) => ({
  "0-trace.trace": lines([
    { type: "context-options", browserName: "chromium", options: { baseURL: HOME } },
    ...[["goto", { url: "/" }] as const, ...calls].flatMap(([method, params, end], callId) => [
      { type: "before", callId, class: "Frame", method, params },
      { type: "after", callId, ...end },
    ]),
  ]),
  "0-trace.network": lines([
    resource("", { mimeType: "text/html", _sha1: "a" }),
    resource("app.js", { mimeType: "text/javascript", size: -1 }),
  ]),
  "resources/a": Buffer.from("<p>"),
});

test("an older trace's calls become code, and one that only reads or that failed is no step", () => {
  const failed = { error: { message: "Expect failed" }, result: { log: ['  unexpected value "checked"'] } };
  const { recording, failure } = traceOf(
    filesOf(
      ["click", { selector: "#a", button: "right" }],
      ["click", { selector: "#gone" }, { error: { message: "Timeout" } }],
      ["textContent", { selector: "p" }],
      ["selectOption", { selector: "select", strict: true, options: [{ valueOrLabel: '"); evil("' }] }],
      ["expect", { selector: "li", expression: "to.contain.text.array", expectedText: [{ regexSource: "a/b" }] }],
      ["expect", { selector: ":root", expression: "to.have.url", isNot: true, expectedText: [{ string: HOME }] }],
      ["expect", { selector: "#b", expression: "to.be.unchecked" }, failed],
    ),
  );
  expect(stepsInWords(parseRecording(JSON.stringify(recording), "actions.json"))).toEqual([
    `Open ${HOME}`,
    `page.locator('#a').first().click({ button: "right" })`,
    String.raw`page.locator('select').selectOption("\"); evil(\"")`,
    String.raw`expect(page.locator('li')).toContainText([/a\/b/])`,
    `expect(page).not.toHaveURL("${HOME}")`,
    "expect(page.locator('#b')).toBeChecked({ checked: false })",
  ]);
  expect(failure).toMatch(/ received an element that is checked$/);
});

test.each([
  [Buffer.from("PK"), "it is no whole zip file"],
  [zipSync({ "data/a.zip": Buffer.of() }), "name a trace in it, such as data/a.zip"],
  [zipSync(filesOf(["setInputFiles", { selector: "#f" }])), "page.setInputFiles on #f cannot be played"],
  [zipSync(filesOf()), /a trace holds no scripts, and http:\/\/a.test\/app.js cannot be had: there is no file/],
])("says what is wrong with zip file %#", async (bytes, message) => {
  await expect(readZip(Buffer.from(bytes), "t.zip", undefined, { root: scratch().dir })).rejects.toThrow(message);
});

test("a recording cannot make Playwright touch a file", () => {
  const step = { type: "customStep", name: "playwright call", parameters: { method: "screenshot" } };
  expect(() => parseRecording(recordingOf(step), "a.json")).toThrow("step 1");
});

test("a response counts only after the writes that came before it, with their bodies", () => {
  const exchanges = [
    ["POST", "http://counter.example/"],
    ["POST", `${HOME}login`],
    ["GET", `${HOME}cart`],
    ["POST", `${HOME}like`],
  ].map(([method, url]) => ({ method, url, status: 200, headers: [["content-type", "application/json"]] }));
  const answered = (...places: number[]) => places.map((index) => ({ index, isExact: true }));
  const candidates = [answered(1, 2), answered(), answered(2), [{ index: 1, isExact: false }]];
  const scene = { capture: { address: HOME, exchanges } };
  expect(candidates.map((own) => isFaithful(own, answered(0, 1, 2, 3), scene))).toEqual([true, true, false, false]);
});
