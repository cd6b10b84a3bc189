// A second opinion on a result, which shares only the browser's start with `coppice page`.
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { PNG } from "pngjs";
import { findBrowser } from "../../../src/executors/browser/find.js";
import { launch } from "../../../src/executors/browser/launch.js";
import { Scratch } from "../../../src/executors/process/scratch.js";
import { inBrowser } from "./archives.js";

const WATCH_MS = 10_000;

/** Opens a file from disk, as a user would. Says `crash`, `hang`, the first exception, or `nothing`. */
export async function whatHappens(file: string, browser: string, flags: readonly string[]): Promise<string> {
  const keeper = { scratch: new Scratch(), signal: new AbortController().signal };
  const running = await launch({ ...findBrowser(browser), flags, allowedHosts: [] }, {}, keeper);
  try {
    const page = await running.browser.newPage();
    const heard = new Promise<string>((resolve) => {
      page.on("error", () => resolve("crash")).on("pageerror", (error) => resolve(String(error)));
    });
    const answered = page
      .goto(pathToFileURL(file).href)
      .then(() => sleep(1000))
      .then(() => page.evaluate('"nothing"'))
      .then(String, () => heard);
    return await Promise.race([heard, answered, sleep(WATCH_MS, "hang", { ref: false })]);
  } finally {
    await running.close();
    await keeper.scratch.close();
  }
}

/** What a browser that has just started gives for an element of a file: one measure of its box, or its pixels. */
export const measuredIn = (
  browser: string,
  file: string,
  selector: string,
  property: string,
): Promise<number | Buffer> =>
  inBrowser(browser, {}, async (running) => {
    const page = await running.newPage();
    await page.goto(pathToFileURL(file).href);
    if (property === "pixels")
      return PNG.sync.read(Buffer.from((await (await page.$(selector))?.screenshot()) ?? [])).data;
    return Number(
      await page.evaluate(`document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect().${property}`),
    );
  });
