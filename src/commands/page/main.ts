import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { UserFlow } from "@puppeteer/replay";
import { findBrowser } from "../../executors/browser/find.js";
import { Jobs } from "../../executors/browser/job.js";
import { needsNoSandbox } from "../../executors/browser/launch.js";
import {
  addressesOf,
  movedTo,
  openingOf,
  parseRecording,
  printRecording,
  stepInWords,
} from "../../executors/browser/recording.js";
import type { Scene } from "../../executors/browser/scene.js";
import { fileRunner } from "../../executors/process/file-runner.js";
import type { Kind } from "../../failures/page.js";
import { filesOf, type Layout, restored } from "../../inputs/files.js";
import { learnPage } from "../../oracles/page.js";
import { requirementsHold } from "../../oracles/process.js";
import { reasonOf, UserError } from "../../report/errors.js";
import { traced } from "../../report/lineage.js";
import { listing, shown, shownWithSurvivors } from "../../report/listing.js";
import type { Shown } from "../../report/summary.js";
import type { StrategyName } from "../../search/strategies.js";
import { runSession, type Session, type SessionOptions } from "../../session/session.js";
import { inPlaceOutput } from "../../store/in-place.js";
import { folderOutput } from "../../store/output.js";
import { hashOf } from "../../text/digest.js";
import { type OutputFile, readableText, sourceOf } from "../../text/source.js";
import { reduceScene } from "./reduce.js";
import { readSite } from "./site.js";

export interface PageOptions extends SessionOptions {
  readonly actions?: string;
  readonly browser?: string;
  readonly browserFlag?: readonly string[];
  readonly failure?: Kind;
  readonly condition?: string;
  readonly match?: RegExp;
  readonly require?: readonly string[];
  readonly wait?: number;
  readonly allowHost?: readonly string[];
  readonly root?: string;
  readonly include?: readonly string[];
  readonly strategy: StrategyName;
  readonly keepNames?: boolean;
  readonly inPlace?: boolean;
}

const DEFAULT_FOLDER = "reduced";
const ACTIONS = "actions.json";
const REQUIREMENT_SECONDS = 300;

function readRecording(path: string): UserFlow {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${reasonOf(error)}`);
  }
  return parseRecording(readableText(sourceOf(path, bytes, undefined)), path);
}

/** The scene that the user has named, and where its files lie. */
function readScene(pageFile: string | undefined, options: PageOptions): { scene: Scene; layout: Layout } {
  const { actions, include = [], root } = options;
  const recording = actions === undefined ? undefined : readRecording(actions);
  if (pageFile === undefined && !recording) throw new UserError("name a page, a recording (--actions), or both");
  if (pageFile === undefined && recording && !openingOf(recording)) {
    throw new UserError(`${actions} opens no page: it has no navigate step. Name the page too.`);
  }
  const site = pageFile === undefined ? undefined : readSite(pageFile, { included: include, root, recording });
  const files = options.report === undefined ? (site?.files ?? []) : traced(site?.files ?? []);
  if (recording && files.some(({ path }) => path === ACTIONS)) {
    throw new UserError(`the page links a file named ${ACTIONS}, which is the name of the reduced recording`);
  }
  const base = site?.root ?? resolve(dirname(actions ?? "."));
  const paths = [...files.map(({ path }) => join(base, path)), ...(actions === undefined ? [] : [resolve(actions)])];
  return { scene: { files, page: site?.page, recording }, layout: { base, roots: paths, paths, folder: undefined } };
}

/** A recording of a page on disk is made to open the result. One of a served page still opens that address. */
function asWritten({ recording, page }: Scene, folder: string): UserFlow | undefined {
  if (!recording || page === undefined || /^https?:/.test(openingOf(recording)?.url ?? "")) return recording;
  return movedTo(recording, pathToFileURL(join(folder, page)).href);
}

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
  const run = fileRunner(session, { ...layout, roots: layout.roots.slice(0, 1) }, call);
  return (files, signal) =>
    requirementsHold(run, files, lines, {
      seconds: session.options.timeout ?? REQUIREMENT_SECONDS,
      memory: undefined,
      signal,
    });
}

/** `coppice page`. */
export async function reducePage(pageFile: string | undefined, options: PageOptions): Promise<void> {
  const { scene, layout } = readScene(pageFile, options);
  const output = options.inPlace
    ? inPlaceOutput(layout, false)
    : folderOutput(options.output ?? DEFAULT_FOLDER, layout.paths);
  // Without a page, the hosts that the recording opens are the user's chosen target.
  const targets = scene.recording && scene.page === undefined ? addressesOf(scene.recording) : [];
  const allowedHosts = [...(options.allowHost ?? []), ...targets.map((url) => new URL(url).host).filter(Boolean)];
  const setup = { ...findBrowser(options.browser), flags: options.browserFlag ?? [], allowedHosts };
  const { failure, condition, match, wait } = options;
  const root = scene.page === undefined ? undefined : relative(".", layout.base) || ".";
  const request = { kind: condition === undefined ? failure : "condition", condition, match, wait, root };
  const plan = { strategy: options.strategy, keepNames: options.keepNames ?? false };
  const identity = [hashOf(scene.files), scene.recording, setup, request, match?.source, plan, options.require];

  const ownActions = relative(layout.base, options.actions ?? ".");
  const filesAs =
    (actionsPath: string) =>
    (candidate: Scene): OutputFile[] => {
      const recording = asWritten(candidate, output.top);
      const actions = recording ? [{ path: actionsPath, bytes: Buffer.from(printRecording(recording)) }] : [];
      return [...filesOf(candidate.files), ...actions];
    };
  const steps = (candidate: Scene): string[] => asWritten(candidate, output.top)?.steps.map(stepInWords) ?? [];
  const numbered = (candidate: Scene): string =>
    steps(candidate)
      .map((step, index) => `${index + 1}. ${step}\n`)
      .join("");
  const shownSteps = (candidate: Scene): Shown[] =>
    candidate.recording ? [{ path: ACTIONS, text: numbered(candidate) }] : [];

  await runSession({ options, identity, output }, async (session) => {
    const jobs = new Jobs(setup, session);
    session.defer(() => jobs.close());
    session.say(`Using ${setup.path}.`);
    if (needsNoSandbox(setup)) session.say("Chromium cannot use its sandbox as root, so it runs with --no-sandbox.");
    const hold = requirements(session, layout, options.require);
    const isAllowed = (candidate: Scene, signal: AbortSignal): Promise<boolean> =>
      hold(filesAs(ownActions)(candidate), signal);
    if (!(await isAllowed(scene, session.signal))) throw new UserError("the original does not pass --require");

    const test = await learnPage(session, jobs, scene, request);
    const files = filesAs(options.inPlace ? ownActions : ACTIONS);
    const restore = (saved: readonly OutputFile[]): Scene => {
      const actions = scene.recording && saved.find(({ path }) => path === ACTIONS);
      const recording = actions && parseRecording(Buffer.from(actions.bytes).toString(), ACTIONS);
      return { ...scene, files: restored(scene.files, saved), recording };
    };
    const { best, isConfirmed } = await reduceScene(session, jobs, test, {
      original: scene,
      plan,
      files,
      restore,
      isAllowed,
    });
    if (session.results.isCatchingUp) return {};
    return {
      show: listing(best.files, best.files.length > 1),
      print: best.recording && numbered(best),
      ...(options.report !== undefined && {
        original: [...shownWithSurvivors(scene.files, best.files), ...shownSteps(scene)],
        result: [...shown(best.files), ...shownSteps(best)],
      }),
      json: {
        browser: setup.path,
        files: best.files.map(({ path }) => path),
        steps: best.recording && steps(best),
        confirmedCold: isConfirmed,
      },
    };
  });
}
