// One load of a candidate, from opening it to the last look for a failure.

import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type EmulateNetworkConditionsStep, type Step, StepType, type UserFlow } from "@puppeteer/replay";
import type { Page, ScreenshotClip } from "puppeteer-core";
import { urlPathOf } from "../../../grammars/page/links.js";
import { choose, isFatal } from "../../failures/page.js";
import { reasonOf } from "../../report/errors.js";
import { bytesOf, type Sources } from "../../text/source.js";
import { AppServer } from "./app-server.js";
import { keyingsIn } from "./keys.js";
import type { Running } from "./launch.js";
import { passwordMask } from "./passwords.js";
import { TestPlayer } from "./playwright/player.js";
import { asTestStep, callOf, failedExpectOf } from "./playwright/steps.js";
import { watchExpect } from "./playwright/watch.js";
import { movedTo, playableSteps, stepInWords } from "./recording.js";
import { Relay } from "./relay.js";
import { isInPasswordField, playStep } from "./replay.js";
import type { Answer, Reading, Scene, VisitOptions, VisitReport } from "./scene.js";
import { SceneServer } from "./scene-server.js";
import { type Responder, withoutOrigin } from "./server.js";
import { Watcher } from "./watcher.js";

/** Draws a frame, so that layout and paint have run, and lets the timers that are due fire. */
const NEXT_FRAME = "new Promise(done => { requestAnimationFrame(() => setTimeout(done)); setTimeout(done, 100) })";
/** A page that keeps loading files, or itself, is given this many tries to come to rest. */
const FRAMES_TO_REST = 10;
/** An app takes a frame to show what it has fetched, and another to run its effects, which may fetch more. */
const QUIET_FRAMES = { page: 1, app: 3 };
/** A response that takes longer than this is a long poll, and is not waited for. */
const SLOWEST_RESPONSE_MS = 10_000;
/** Word of a crash can come this long after the call that it broke. */
const CRASH_DELAY_MS = 500;
const POLL_MS = 50;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

async function comeToRest(page: Page, responder: Responder, quietFrames: number): Promise<void> {
  let quiet = 0;
  for (let frame = 0; frame < quietFrames * FRAMES_TO_REST && quiet < quietFrames && !page.isClosed(); frame++) {
    const before = responder.activity;
    const answered = await page.evaluate(NEXT_FRAME).then(
      () => true,
      () => sleep(CRASH_DELAY_MS / FRAMES_TO_REST, false),
    );
    quiet = answered && responder.activity === before ? quiet + 1 : 0;
  }
}

async function read(page: Page, { expression, takesScreenshot }: Reading): Promise<Answer> {
  try {
    const json = await page.evaluate(`(async () => JSON.stringify([await (${expression}\n)]))()`);
    const [value]: [{ readonly frame?: ScreenshotClip } | null] = JSON.parse(String(json));
    const clip = takesScreenshot ? value?.frame : undefined;
    return clip ? { value, screenshot: await page.screenshot({ clip, encoding: "base64" }) } : { value };
  } catch (error) {
    return { error: reasonOf(error) };
  }
}

/** Firefox cannot be told to slow its network, so there the server does that. */
async function emulateNetwork(
  { family }: Running,
  page: Page,
  server: SceneServer,
  step: EmulateNetworkConditionsStep,
): Promise<void> {
  const { download, upload, latency } = step;
  const offline = download === 0 && upload === 0;
  if (family === "firefox") {
    server.conditions = step;
    return page.setOfflineMode(offline);
  }
  const session = await page.createCDPSession();
  await session.send("Network.enable");
  await session.send("Network.emulateNetworkConditions", {
    offline,
    latency,
    downloadThroughput: download,
    uploadThroughput: upload,
  });
}

/** Writes the files, and gives the address of their folder. */
async function laidOut(files: Sources, folder: string): Promise<string> {
  for (const file of files) {
    await mkdir(dirname(join(folder, file.path)), { recursive: true });
    await writeFile(join(folder, file.path), bytesOf(file));
  }
  return `${pathToFileURL(folder).href}/`;
}

/** Loads a scene in `page`, and says what was seen. The page is left as it is, whether alive, hung or dead. */
export async function visit(
  running: Running,
  page: Page,
  scene: Scene,
  options: VisitOptions,
  signal: AbortSignal,
): Promise<VisitReport> {
  const { condition, wait, patience, prints, preload, readings = [] } = options;
  const top = options.fromDisk
    ? await laidOut(scene.files, join(running.folder, "page"))
    : running.loopback.newAddress();
  const server = new SceneServer(scene, top, options.holdsRequests ?? false, passwordMask(options.passwords ?? []));
  const relay = options.live && new Relay(options.live, options.app?.ports);
  const app = options.app && new AppServer(options.app, relay ?? server);
  const responder = app ?? relay ?? server;
  running.loopback.serve(responder);
  const watcher = new Watcher(running, page, options, app ? AbortSignal.any([signal, app.broken.signal]) : signal);
  const passwords: string[] = [];
  const player = new TestPlayer(page);
  let longestWait = 0;
  let obstacle: string | undefined;

  const rest = async (): Promise<void> => {
    const end = performance.now() + SLOWEST_RESPONSE_MS;
    const quietFrames = scene.capture || relay ? QUIET_FRAMES.app : QUIET_FRAMES.page;
    const isAwaited = (): boolean =>
      (responder.pending > 0 || running.loopback.isOpening()) && !watcher.isOver && performance.now() < end;
    do {
      while (isAwaited()) await watcher.pause(POLL_MS / 10);
      await watcher.attempt(() => comeToRest(page, responder, quietFrames));
    } while (isAwaited());
  };
  /** `keyed` is the text to which the step adds a key. */
  const perform = async (step: Step, keyed = callOf(step)?.value): Promise<void> => {
    if (step.type === StepType.EmulateNetworkConditions) return emulateNetwork(running, page, server, step);
    // A load that takes too long is a hang, as it is without a recording.
    const allowed = step.type === StepType.Navigate ? { ...patience, step: LONGEST_TIMER_MS } : patience;
    const [own, onPassword] = [asTestStep(step), (typed: string): number => passwords.push(typed)];
    const waited = await (own ? player.play(own, allowed, onPassword) : playStep(page, step, allowed, onPassword));
    longestWait = Math.max(longestWait, waited);
    if (keyed !== undefined && !passwords.includes(keyed) && (await isInPasswordField(page))) onPassword(keyed);
  };
  const play = async (recording: UserFlow): Promise<void> => {
    const added = recording.steps.length - (scene.recording?.steps.length ?? 0);
    const keyed = new Map(keyingsIn(recording.steps).flatMap(({ steps, value }) => steps.map((step) => [step, value])));
    for (const step of playableSteps(recording)) {
      // A person waits until an app has come to life. A server that has just started takes its time over that.
      if (app && app.served.length > 0) await rest();
      const problem = await watcher.attempt(() => perform(step, keyed.get(step)), patience.target + patience.step);
      if (problem === undefined) continue;
      const number = recording.steps.indexOf(step) + 1 - added;
      obstacle = withoutOrigin(`step ${number} (${stepInWords(step)}) cannot be played: ${problem}`);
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
    for (let left = wait; left > 0 && !watcher.isOver && !watcher.hasFound; left = end - performance.now()) {
      // Even without a condition a question is asked, to learn when a hang begins.
      await watcher.attempt(() => checkCondition(condition ?? "false"));
      await watcher.pause(Math.min(left, POLL_MS));
    }
  };
  const print = async (): Promise<void> => {
    watcher.startPrinting();
    const problem = await watcher.attempt(() => page.pdf({ timeout: 0, printBackground: true, waitForFonts: false }));
    if (problem !== undefined) await watcher.pause(CRASH_DELAY_MS);
    if (problem !== undefined && !watcher.isOver) watcher.note("print", problem);
    await rest();
  };

  if (scene.recording?.steps.some(asTestStep)) await watcher.attempt(() => player.connect(running.folder));
  if (preload !== undefined) await watcher.attempt(() => page.evaluateOnNewDocument(preload));
  const address = scene.capture?.address ?? (scene.page === undefined ? undefined : top + urlPathOf(scene.page));
  if (scene.recording) await play(address ? movedTo(scene.recording, address) : scene.recording);
  // A load that the page itself cuts short is no obstacle.
  else await watcher.attempt(() => page.goto(address ?? ""));
  watcher.startClock();
  await rest();
  const expectation = failedExpectOf(scene.recording);
  if (expectation && !obstacle) await watchExpect(player, expectation, watcher, options);
  else if (wait > 0 && !obstacle) {
    const [before, hadFound] = [responder.activity, watcher.hasFound];
    await linger();
    // An app that has asked for nothing and shown nothing meanwhile is still at rest.
    if (!app || responder.activity !== before || watcher.hasFound !== hadFound) await rest();
  }
  if (condition && !obstacle) await watcher.attempt(() => checkCondition(condition));
  const isPrinted = typeof prints === "boolean" ? prints : choose(watcher.seen, prints.unless) === undefined;
  if (!obstacle && !watcher.isOver && isPrinted) await print();
  const answers: Answer[] = [];
  for (const reading of obstacle ? [] : readings) {
    await watcher.attempt(async () => answers.push(await read(page, reading)));
  }

  const seen = await watcher.finish();
  player.close();
  running.loopback.serve(undefined);
  return {
    ...seen,
    browser: running.name,
    // A step that hangs or crashes the page does not end either.
    obstacle: seen.failures.some(isFatal) ? undefined : obstacle,
    longestWait,
    withheld: server.withheld,
    answered: [...server.answered],
    unreached: seen.unreached.filter((url) => !url.startsWith(top)),
    answers: [...answers],
    passwords: [...passwords],
    recorded: relay?.finish() ?? [],
    served: app?.served,
    dataRequests: app?.dataRequests,
  };
}
