import { relative } from "node:path";
import { findBrowser } from "../../executors/browser/find.js";
import { findOrName } from "../../executors/browser/on-worker.js";
import { isDistinctive } from "../../executors/browser/passwords.js";
import { asTestStep, failedExpectOf } from "../../executors/browser/playwright/steps.js";
import { addressesOf, withBareOpening } from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { fileRunner } from "../../executors/process/file-runner.js";
import { onFirstFit } from "../../executors/worker/first-fit.js";
import { WORDING } from "../../failures/page.js";
import type { Layout } from "../../inputs/files.js";
import { shortPath } from "../../inputs/paths.js";
import { learnPage } from "../../oracles/page.js";
import { firstVisitOptions, type PageRequest, type PageTest } from "../../oracles/page-test.js";
import { requirementsHold } from "../../oracles/subject.js";
import { UserError } from "../../report/errors.js";
import { traced } from "../../report/lineage.js";
import { withSlice } from "../../report/slice.js";
import type { Summary } from "../../report/summary.js";
import { say } from "../../report/text.js";
import { runSession } from "../../session/run.js";
import type { Session } from "../../session/session.js";
import { OWNER_ALONE } from "../../store/access.js";
import { inPlaceOutput } from "../../store/in-place.js";
import { folderOutput, type Output } from "../../store/output.js";
import type { OutputFile } from "../../text/source.js";
import { identityOf, type PageCall } from "./call.js";
import { loadLive } from "./capture/live.js";
import { OWN_FILES, siteOf } from "./capture/load.js";
import { confirmCold, screenshotsOf } from "./confirm.js";
import { type Input, readInput } from "./input.js";
import type { PageOptions } from "./options.js";
import { originalStack } from "./original-stack.js";
import { Passwords } from "./passwords.js";
import { playwrightTest } from "./playwright.js";
import { realAppOf } from "./real-app.js";
import { reduceScene, type Work } from "./reduce.js";
import { resultFiles } from "./result-files.js";
import { addressesOf as addressesIn } from "./scenes.js";
import { slicingFor } from "./slice.js";
import { SourceMaps } from "./source-maps.js";
import { summaryOf } from "./summary.js";
import { shorteningFor } from "./trace/shorten.js";
import { shorterTest } from "./trace/spec.js";
import { openVisits } from "./visits.js";

interface Call extends PageCall {
  readonly output: Output;
}

const DEFAULT_FOLDER = "reduced";
const REQUIREMENT_SECONDS = 300;

/** Checks `--require` on the files of a scene, with `{}` for the page, or for the recording if there is no page. */
function requirements(
  session: Session,
  layout: Layout,
  lines: readonly string[] = [],
): (files: readonly OutputFile[], signal: AbortSignal) => Promise<boolean> {
  const call = {
    program: { kind: "shell", line: "" },
    requirements: lines,
    rival: undefined,
    match: undefined,
    maxMemory: undefined,
    identity: "",
  } as const;
  const run = fileRunner(session.site, { ...layout, roots: layout.roots.slice(0, 1) }, call);
  return (files, signal) =>
    requirementsHold(run, files, lines, {
      seconds: session.options.timeout ?? REQUIREMENT_SECONDS,
      memory: undefined,
      signal,
    });
}

function setupsOf({ site, live, recording }: Input, options: PageOptions): Call["setups"] {
  const { browser: names = [], differsFrom, browserFlag: flags = [], viewport } = options;
  if (names.length > 1)
    say(`Warning: only the last --browser counts, which is ${names.at(-1)}. To compare two, give --differs-from.`);
  // Without a page, the hosts that the recording opens are the user's chosen target.
  const targets = recording && !site && !live ? addressesOf(recording) : [];
  const allowedHosts = [...(options.allowHost ?? []), ...targets.map((url) => new URL(url).host).filter(Boolean)];
  const shared = { allowedHosts, hasCapture: live || site?.capture ? true : undefined, viewport };
  const find = options.via ? findOrName : findBrowser;
  const rival = differsFrom === undefined ? undefined : find(differsFrom);
  const own = find(names.at(-1), rival);
  if (own.path === rival?.path && flags.length === 0)
    throw new UserError(`--differs-from names the browser that is in use, ${own.path}. Name another with --browser.`);
  if (recording?.steps.some(asTestStep) && [own, rival].some((build) => build?.family === "firefox"))
    throw new UserError("the steps of a Playwright trace can be played only in Chromium or Chrome");
  return [{ ...own, flags, ...shared }, ...(rival ? [{ ...rival, flags: [], ...shared }] : [])];
}

function requestOf({ root, recording }: Input, options: PageOptions): PageRequest {
  const { failure, condition, match, wait, selector, measure, allowMissing = false } = options;
  if (options.differsFrom === undefined && (selector ?? measure) !== undefined)
    throw new UserError(`${selector === undefined ? "--measure" : "--selector"} needs --differs-from`);
  const kind = failedExpectOf(recording) ? "expect" : condition === undefined ? failure : "condition";
  const folder = root && (relative(".", root) || ".");
  return { kind, condition, match: match?.source, wait, root: folder, allowMissing, selector, measure };
}

async function reduceCall(session: Session, { input, options, request, setups, output }: Call): Promise<Summary> {
  const { recording, live, layout } = input;
  const passwords = new Passwords(recording);
  const { visit, names, close } = openVisits(session, setups, options, passwords);
  const firstOptions = { ...firstVisitOptions(session.engine, input, request), ...(setups[1] && { prints: false }) };
  const load =
    live && (await session.engine.once("capture", () => loadLive(session.engine, visit, live, firstOptions)));
  const { files = [], page, capture, maps = new Map() } = (load ? siteOf(load) : input.site) ?? {};
  const sourceMaps = new SourceMaps(files, maps, addressesIn({ capture }));
  const given = {
    files: options.reportOriginal || sourceMaps.hasMaps ? traced(files) : files,
    page,
    // A capture has the whole address, and a result that has left it is to need none of that.
    recording: recording && capture ? withBareOpening(recording) : recording,
    capture,
  };

  const folder = shortPath(output.top);
  const beside = resultFiles(given, { folder, actions: relative(layout.base, options.actions ?? ".") });
  const hold = requirements(session, layout, options.require);
  const isAllowed = async (scene: Scene, signal: AbortSignal): Promise<boolean> =>
    !options.require || hold(beside.files(scene), signal);
  const learn = async (): Promise<PageTest> => {
    if (!(await isAllowed(given, session.engine.signal))) throw new UserError("the original does not pass --require");
    return setups[1]
      ? (await import("../../oracles/difference.js")).learnDifference(session, visit, given, request)
      : learnPage(
          session,
          visit,
          { scene: given, live: load?.wording === WORDING ? load.failures : undefined },
          request,
        );
  };

  const learned = await (session.site.workers ? onFirstFit(session.site.workers, session.engine, learn) : learn());
  if (recording) passwords.assign(await session.engine.once("password steps", async () => passwords.steps));
  const original = passwords.hide(given);
  const shortening = await shorteningFor(session.engine, { visit, test: learned, original }, input.traced?.failure);
  const test = shortening?.test ?? learned;
  const spec = { test, request, title: session.findings.failure ?? "", browsers: setups.map(({ family }) => family) };
  const slicing = shortening
    ? undefined
    : await slicingFor(session.engine, { visit, test, original, maps: sourceMaps }, options);
  const app = slicing && realAppOf(original, input.root, output.top);
  const testOf = (scene: Scene): string | undefined =>
    shortening
      ? shorterTest(scene, input.traced?.isStaged ?? false)
      : (app ?? scene.recording ?? scene.capture) && playwrightTest(scene, spec, app);
  const written = options.inPlace ? beside : resultFiles(original, { folder, actions: OWN_FILES.actions, testOf });
  const result = { ...written, restore: (saved: readonly OutputFile[]) => passwords.hide(written.restore(saved)) };
  const plan = { strategy: options.strategy, keepNames: options.keepNames ?? false };
  const finish: Work["finish"] = (scene, draftOf) =>
    sourceMaps.hasMaps ? sourceMaps.restoreNames(scene, draftOf) : [];
  const best = await reduceScene(session, visit, test, {
    original,
    plan: { ...plan, isGuarded: options.guard !== false },
    result,
    finish,
    strategy: (shortening ?? slicing)?.strategy,
    isAllowed,
  });
  if (session.results.isCatchingUp) return {};

  const screenshots =
    options.report === undefined ? [] : await screenshotsOf(session.engine, visit, test, original, best);
  const explanation = await slicing?.explain(best);
  await close();
  const confirmation = await confirmCold(session.engine, visit, test, best);
  const lines = explanation || shortening ? [] : sourceMaps.linesIn(best.files);
  const ending = {
    original,
    best,
    test,
    setups,
    browsers: [...names],
    result,
    folder,
    confirmation,
    lines,
    screenshots,
    stack: test.kept?.stack && originalStack(test.kept.stack, original, sourceMaps),
    app,
    hasLibrary: slicing?.hasLibrary,
  };
  const summary = { ...summaryOf(ending, options), secrets: passwords.values.filter(isDistinctive) };
  return explanation ? withSlice(summary, explanation) : summary;
}

/** `coppice page`. */
export async function reducePage(named: string | undefined, options: PageOptions): Promise<void> {
  const input = await readInput(named, options);
  const request = requestOf(input, options);
  if (options.serve !== undefined) {
    const { reduceApp } = await import("./serve/main.js");
    return reduceApp(options.serve, { input, options, request, setups: setupsOf(input, options) });
  }
  const output = options.inPlace
    ? inPlaceOutput(input.layout, false)
    : folderOutput(options.output ?? DEFAULT_FOLDER, input.layout.paths, input.site ? undefined : OWNER_ALONE);
  const call = { input, options, request, setups: setupsOf(input, options), output };
  await runSession({ options, identity: identityOf(call), output }, (session) => reduceCall(session, call));
}
