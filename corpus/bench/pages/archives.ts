// HAR and MHTML files, written by the browsers' own code.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import puppeteer, { type Browser, type LaunchOptions, type Page } from "puppeteer-core";
import { findBrowser } from "../../../src/executors/browser/find.js";

/** Firefox's panel hears nothing until it has opened, so the page is loaded again after this long. */
const EXPORT_MS = 4000;
const POLL_MS = 50;

/** Does work in a browser that has just started, and that Coppice has no part in. */
export async function inBrowser<Result>(
  name: string,
  options: LaunchOptions,
  work: (browser: Browser) => Promise<Result>,
): Promise<Result> {
  const { path, family } = findBrowser(name);
  const args = [
    ...(family === "chromium" && process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ...(options.args ?? []),
  ];
  const browser = await puppeteer.launch({
    ...options,
    args,
    executablePath: path,
    browser: family === "firefox" ? family : "chrome",
    timeout: 0,
  });
  return work(browser).finally(() => browser.close());
}

/** As "Save page as" writes a single file. */
export const mhtmlOf = (url: string, ready: string): Promise<string> =>
  inBrowser("chromium", {}, async (browser) => {
    const page = await browser.newPage();
    await page.goto(url);
    await page.waitForSelector(ready);
    return (await (await page.createCDPSession()).send("Page.captureSnapshot")).data;
  });

/** What the network panel's "Export HAR" calls. */
const EXPORT_HAR = `(async () => {
  const [{ Writer }, { NetworkLog }] = await Promise.all([import("./models/har/har.js"), import("./models/logs/logs.js")]);
  let text = "";
  const progress = new Proxy({}, { get: (_, name) => (name === "canceled" ? false : () => false) });
  const stream = { write: async (part) => void (text += part), close: async () => {} };
  await Writer.Writer.write(stream, NetworkLog.NetworkLog.instance().requests(), { sanitize: false }, progress);
  return text;
})()`;

/** Opens DevTools on a tab, loads the page, and exports its requests with their cookies once it has thrown. `act` may have to make it. */
export const chromiumHarOf = (url: string, act: (page: Page) => Promise<unknown> = async () => {}): Promise<string> =>
  inBrowser("chromium", { args: ["--remote-allow-origins=*"] }, async (browser) => {
    const [page, tools] = [await browser.newPage(), await browser.newPage()];
    const { targetInfo } = await (await page.createCDPSession()).send("Target.getTargetInfo");
    const { host } = new URL(browser.wsEndpoint());
    await tools.goto(
      `http://${host}/devtools/inspector.html?panel=network&ws=${host}/devtools/page/${targetInfo.targetId}`,
    );
    await tools.waitForSelector("pierce/.network-log-grid", { timeout: 0 });
    await Promise.all([new Promise((thrown) => page.once("pageerror", thrown)), page.goto(url).then(() => act(page))]);
    await page.waitForNetworkIdle({ idleTime: 200 });
    return String(await tools.evaluate(EXPORT_HAR));
  });

/** Firefox's network panel exports each load by itself, if it is told to. */
export async function firefoxHarOf(url: string): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "coppice-har-"));
  const extraPrefsFirefox = {
    "devtools.toolbox.selectedTool": "netmonitor",
    "devtools.netmonitor.har.enableAutoExportToFile": true,
    "devtools.netmonitor.har.defaultLogDir": folder,
    "devtools.netmonitor.har.includeResponseBodies": true,
  };
  const saved = (): string[] => readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  const isWhole = (text: string): boolean => text.includes(url) && text.endsWith("}");
  return inBrowser("firefox", { args: ["--devtools"], extraPrefsFirefox }, async (browser) => {
    const [page] = await browser.pages();
    while (!saved().some(isWhole)) {
      await page?.goto(url);
      for (let waited = 0; waited < EXPORT_MS && !saved().some(isWhole); waited += POLL_MS) await sleep(POLL_MS);
    }
    return saved().find(isWhole) as string;
  }).finally(() => rmSync(folder, { recursive: true }));
}
