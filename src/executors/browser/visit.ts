// One load of a candidate, from opening it to the last look for a failure.

import { setTimeout as sleep } from "node:timers/promises";
import type { UserFlow } from "@puppeteer/replay";
import type { Page } from "puppeteer-core";
import type { Coverage } from "../../../grammars/page/coverage.js";
import { pathOf, urlPathOf } from "../../../grammars/page/links.js";
import { reasonOf } from "../../report/errors.js";
import type { Running } from "./launch.js";
import { movedTo, stepInWords } from "./recording.js";
import { playStep } from "./replay.js";
import type { Scene, VisitOptions, VisitReport } from "./scene.js";
import { type Hosted, withoutOrigin } from "./server.js";
import { Watcher } from "./watcher.js";

/** Draws a frame, so that layout and paint have run, and lets the timers that are due fire. */
const NEXT_FRAME = "new Promise(done => { requestAnimationFrame(() => setTimeout(done)); setTimeout(done, 100) })";
/** A page that keeps loading files, or itself, is given this many frames to come to rest. */
const FRAMES_TO_REST = 10;
/** Word of a crash can come this long after the call that it broke. */
const CRASH_DELAY_MS = 500;
const POLL_MS = 50;

async function comeToRest(page: Page, { asked }: Hosted): Promise<void> {
  for (let frame = 0; frame < FRAMES_TO_REST && !page.isClosed(); frame++) {
    const before = asked.length;
    const answered = await page.evaluate(NEXT_FRAME).then(
      () => true,
      () => sleep(CRASH_DELAY_MS / FRAMES_TO_REST, false),
    );
    if (answered && asked.length === before) return;
  }
}

async function stopCoverage(page: Page, { url }: Hosted): Promise<Coverage[]> {
  const found = { js: await page.coverage.stopJSCoverage(), css: await page.coverage.stopCSSCoverage() };
  return (["js", "css"] as const).flatMap((language) =>
    found[language]
      .filter((entry) => entry.url.startsWith(url))
      .map(({ url: own, text, ranges }) => ({
        language,
        path: pathOf(own.slice(url.length)) ?? "",
        text,
        used: ranges,
      })),
  );
}

/** Loads a scene in `page`, and says what was seen. The page is left as it is, whether alive, hung or dead. */
export async function visit(
  running: Running,
  page: Page,
  scene: Scene,
  visitOptions: VisitOptions,
  signal: AbortSignal,
): Promise<VisitReport> {
  const hosted = running.loopback.host(scene.files);
  const watcher = new Watcher(running, page, visitOptions, signal);
  const { condition, wait, patience } = visitOptions;
  let longestWait = 0;
  let obstacle: string | undefined;
  let coverage: Coverage[] = [];

  const play = async (recording: UserFlow): Promise<void> => {
    const added = recording.steps.length - (scene.recording?.steps.length ?? 0);
    for (const [index, step] of recording.steps.entries()) {
      const problem = await watcher.attempt(async () => {
        longestWait = Math.max(longestWait, await playStep(page, step, patience));
      }, patience.target + patience.step);
      if (problem === undefined) continue;
      obstacle = withoutOrigin(`step ${index + 1 - added} (${stepInWords(step)}) cannot be played: ${problem}`);
      return;
    }
  };
  const checkCondition = async (expression: string): Promise<void> => {
    try {
      if (await page.evaluate(`(async () => Boolean(await (${expression}\n)))()`))
        watcher.note("condition", expression);
    } catch (error) {
      // To a reduced page this is an answer: no. The user still hears of it if the original gives it.
      if (condition) watcher.note("remark", `the condition throws: ${reasonOf(error)}`);
    }
  };
  const linger = async (): Promise<void> => {
    const end = performance.now() + wait;
    for (let left = wait; left > 0 && !watcher.isOver; left = end - performance.now()) {
      // Even without a condition a question is asked, to learn when a hang begins.
      await watcher.attempt(() => checkCondition(condition ?? "false"));
      await watcher.pause(Math.min(left, POLL_MS));
    }
  };

  if (visitOptions.coverage) {
    await page.coverage.startJSCoverage({ resetOnNavigation: false });
    await page.coverage.startCSSCoverage({ resetOnNavigation: false });
  }
  const address = scene.page === undefined ? undefined : hosted.url + urlPathOf(scene.page);
  if (scene.recording) await play(address ? movedTo(scene.recording, address) : scene.recording);
  // A load that the page itself cuts short is no obstacle.
  else await watcher.attempt(() => page.goto(address ?? ""));
  watcher.startClock();
  await watcher.attempt(() => comeToRest(page, hosted));
  if (wait > 0 && !obstacle) {
    await linger();
    await watcher.attempt(() => comeToRest(page, hosted));
  }
  if (condition && !obstacle) await watcher.attempt(() => checkCondition(condition));
  if (!obstacle && !watcher.isOver && visitOptions.prints(watcher.seen)) {
    watcher.startPrinting();
    const problem = await watcher.attempt(() => page.pdf({ timeout: 0, printBackground: true, waitForFonts: false }));
    if (problem !== undefined) await watcher.pause(CRASH_DELAY_MS);
    if (problem !== undefined && !watcher.isOver) watcher.note("print", problem);
    await watcher.attempt(() => comeToRest(page, hosted));
  }
  if (visitOptions.coverage) await watcher.attempt(async () => (coverage = await stopCoverage(page, hosted)));

  const missing = [...new Set(hosted.asked)].filter((path) => !scene.files.some((file) => file.path === path));
  const seen = await watcher.finish();
  const unreached = seen.unreached.filter((url) => !url.startsWith(hosted.url));
  return { ...seen, obstacle, longestWait, missing, unreached, coverage };
}
