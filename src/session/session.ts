import { availableParallelism } from "node:os";
import { Engine, Stopped } from "../engine/engine.js";
import type { Host } from "../engine/reduce.js";
import type { Tally } from "../engine/sequential-test.js";
import { timerMs } from "../executors/process/launch.js";
import { Scratch } from "../executors/process/scratch.js";
import type { TestSpec } from "../executors/process/test-spec.js";
import { Pool } from "../executors/worker/pool.js";
import { isWithin, ownFile } from "../inputs/paths.js";
import { codeOf, EXIT, reasonOf, UserError } from "../report/errors.js";
import { Progress } from "../report/progress.js";
import { printOut } from "../report/standard-output.js";
import { type Account, jsonOf, type Summary, summaryText } from "../report/summary.js";
import { count, terminalSafe } from "../report/text.js";
import { workersSummary } from "../report/workers.js";
import { Journal } from "../store/journal.js";
import { lock } from "../store/lock.js";
import { checkFileOutput, moveAside, type Output, replaceFiles } from "../store/output.js";
import { Results } from "../store/results.js";
import { digest } from "../text/digest.js";

export interface SessionOptions {
  readonly output?: string;
  readonly jobs?: number;
  readonly via?: readonly string[];
  readonly timeout?: number;
  readonly maxTime?: number;
  readonly maxRuns?: number;
  readonly targetSize?: number;
  readonly resume?: boolean;
  readonly report?: string;
  readonly reportOriginal?: boolean;
  readonly json?: boolean;
}

export interface Setup {
  readonly options: SessionOptions;
  /** Any JSON that is the same only for the same call. `--resume` checks it. */
  readonly identity: unknown;
  readonly output: Output | undefined;
  /** The test, whose tools a report names. */
  readonly call?: TestSpec;
}

/** How to tell what an older version has learned from what this one does. */
export interface Versions<Value> {
  readonly isOutdated: (stored: Value) => boolean;
  readonly isStricter: (stored: Value, learned: Value) => boolean;
}

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TIMEOUT = { multiple: 10, least: 5 };

/** The journal of the session whose output is at `home`. */
export const journalPath = (home: string): string => ownFile(home, "resume");

const callOf = ({ identity }: Setup): string => digest(JSON.stringify(identity) ?? "");

const homeOf = (setup: Setup): string =>
  setup.output?.home ?? setup.output?.path ?? `coppice-${callOf(setup).slice(0, 8)}`;

/** One call of a command: an engine, with the files, the scratch folder and the terminal around it. */
export class Session extends Engine implements Host {
  readonly options: SessionOptions;
  readonly journal: Journal;
  readonly results: Results;
  readonly progress: Progress;
  readonly scratch: Scratch;
  /** With `--via`, where the tests run. */
  readonly workers: Pool | undefined;
  /** The failure that is being kept, in words. */
  failure: string | undefined;
  confirmed: Tally | undefined;
  /** How many runs were ended at the limit on time or memory. */
  cutShort = 0;
  private readonly cleanups: (() => unknown)[] = [];

  /** A session that is part of a `whole` one has its limits, scratch folder and progress, and says nothing itself. */
  constructor(setup: Setup, whole?: Session) {
    const { options, output } = setup;
    const home = homeOf(setup);
    const journal = new Journal(journalPath(home), callOf(setup), options.resume ?? false);
    const progress = whole?.progress ?? new Progress();
    const scratch = whole?.scratch ?? new Scratch();
    const { via: prefixes = [], jobs = Math.max(availableParallelism(), prefixes.length) } = options;
    const say = (text: string): void => progress.say(text);
    const workers =
      whole?.workers ??
      (prefixes.length > 0 ? new Pool({ prefixes, jobs, guard: scratch.guardWorker, say }) : undefined);
    super({
      jobs,
      workers,
      maxRuns: options.maxRuns && options.maxRuns - (whole?.runs ?? 0),
      memory: journal,
      onRun(pass) {
        if (whole) whole.runs++;
        progress.started(pass);
      },
      say: whole ? undefined : say,
    });
    this.options = options;
    this.journal = journal;
    this.progress = progress;
    this.results = new Results(output, home, journal, this.say);
    this.scratch = scratch;
    this.workers = workers;
    progress.workers = workers;
    if (journal.isResumed) this.say(`Resuming after ${count(journal.earlierRuns, "run")}.`);
    else if (options.resume) this.say("There is no stopped run to resume, so this one starts from the input.");
    else if (Journal.exists(journal.path)) this.say("Starting again, since --resume was not given.");
  }

  /** Has something done when the session ends, however it ends. */
  defer(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  /**
   * Learns how the original fails, or takes that from the call that is being resumed. If an older version read the
   * failure otherwise, it is learned again, and what that version kept must then show the bug anew.
   */
  async learn<Value>(
    name: string,
    study: () => Promise<Value>,
    { isOutdated, isStricter }: Versions<Value>,
  ): Promise<Value> {
    const stored = await this.once(name, study);
    if (!isOutdated(stored)) return stored;
    const studyAnew = async (): Promise<Value> => {
      const learned = await study();
      if (isStricter(stored, learned)) this.journal.voidKept();
      return learned;
    };
    // A version in between may have learned it anew already.
    return this.learn(`${name} anew`, studyAnew, { isOutdated, isStricter });
  }

  /** The time limit for a run, given how long the first one took. */
  timeoutAfter(seconds: number): number {
    return this.options.timeout ?? Math.max(TIMEOUT.least, TIMEOUT.multiple * seconds);
  }

  /** Does work that a limit or an interrupt may cut short. */
  async untilStopped<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Stopped) this.stopReason ??= error.reason;
      else if (!this.signal.aborted) throw error;
      return undefined;
    }
  }

  /** Makes one of several reductions, each with a result and a journal of its own. One that was stopped goes on. */
  async part(setup: Setup, work: (part: Session) => Promise<unknown>): Promise<Session> {
    this.signal.throwIfAborted();
    const resume = Journal.isOf(journalPath(homeOf(setup)), callOf(setup));
    const part = new Session({ ...setup, options: { ...setup.options, resume } }, this);
    const stop = (): void => part.stop(this.stopReason ?? "interrupted");
    this.signal.addEventListener("abort", stop);
    let isFinished = false;
    try {
      await part.untilStopped(() => work(part));
      isFinished = part.stopReason === undefined;
    } finally {
      this.signal.removeEventListener("abort", stop);
      part.journal.close(isFinished);
    }
    return part;
  }

  async close(): Promise<void> {
    this.progress.close();
    try {
      for (const cleanup of this.cleanups.reverse()) await cleanup();
    } finally {
      await this.workers?.close();
      await this.scratch.close();
    }
  }
}

function accountOf(session: Session, { output }: Setup, summary: Summary): Account {
  const { progress, results, journal, options } = session;
  const figures = progress.figures();
  // What a resumed call replays is on the earlier calls' curve already.
  const latest = figures.curve.filter(([runs]) => runs > 0 || journal.curve.length === 0);
  return {
    ...summary,
    ...figures,
    original: options.reportOriginal ? summary.original : undefined,
    curve: [...journal.curve, ...latest.map(([runs, size]) => [journal.earlierRuns + runs, size] as const)],
    size: results.size,
    output: results.size === undefined ? undefined : output?.path,
    stopReason: session.stopReason ?? "done",
    earlierRuns: journal.earlierRuns,
    earlierSeconds: journal.earlierSeconds,
    failure: session.failure,
    isFlaky: session.isFlaky,
    confirmed: session.confirmed,
    cutShort: session.cutShort,
    otherCrashes: results.otherCrashes,
    report: results.size === undefined ? undefined : session.options.report,
  };
}

async function withVersions(summary: Summary, { call }: Setup, { scratch }: Session): Promise<Summary> {
  const { ownVersion, toolVersions } = await import("./versions.js");
  return {
    ...summary,
    tools: [...(summary.tools ?? []), ...(call ? await toolVersions(call, scratch) : []), ownVersion()],
  };
}

async function conclude(session: Session, account: Account): Promise<void> {
  if (account.report !== undefined) {
    const { reportPage } = await import("../report/page.js");
    for (const note of moveAside(account.report)) session.say(note);
    replaceFiles([{ path: account.report, bytes: Buffer.from((account.views?.page ?? reportPage)(account)) }]);
  }
  session.say((account.views?.text ?? summaryText)(account));
  if (account.workers?.length) session.say(workersSummary(account.workers));
  const { print } = account;
  if (session.options.json) printOut(`${jsonOf(account)}\n`);
  else if (print !== undefined) {
    printOut((process.stdout.isTTY ? terminalSafe(print) : print).replace(/(?<=[^\n])$/, "\n"));
  }
}

/** An error of the system's, such as a full disk under the scratch folder, as one that the user can act on. */
function explained(error: unknown, session: Session, { output }: Setup): unknown {
  const { syscall, path = session.scratch.path } = (error ?? {}) as NodeJS.ErrnoException;
  const fault =
    syscall && codeOf(error) ? new UserError(`cannot use ${path}: ${reasonOf(error)}`, EXIT.cannotGoOn) : error;
  if (!(fault instanceof UserError) || session.results.size === undefined || !output) return fault;
  return new UserError(
    `${fault.message}\nThe last result is whole, in ${output.path}. Go on with --resume.`,
    fault.status,
  );
}

/** Does a command's work under the shared limits, cleans up however it ends, and tells the user the result. */
export async function runSession(setup: Setup, work: (session: Session) => Promise<Summary>): Promise<void> {
  const { options, output } = setup;
  if (options.reportOriginal && options.report === undefined) throw new UserError("--report-original needs --report");
  if (options.report !== undefined) checkReport(options.report, output);
  for (const path of output?.places ?? [homeOf(setup)]) await lock(path);
  let session: Session | undefined;
  let interrupt: (typeof SIGNALS)[number] | undefined;
  for (const name of SIGNALS) {
    process.on(name, () => {
      interrupt ??= name;
      session?.stop("interrupted");
    });
  }
  const started = new Session(setup);
  session = started;
  const deadline = options.maxTime && setTimeout(() => started.stop("max-time"), timerMs(options.maxTime));

  let summary: Summary = {};
  try {
    summary = (await session.untilStopped(() => work(started))) ?? {};
    if (options.report !== undefined) summary = await withVersions(summary, setup, session);
  } catch (error) {
    throw explained(error, session, setup);
  } finally {
    clearTimeout(deadline);
    await session.close();
  }
  const account = accountOf(session, setup, summary);
  await conclude(session, account);
  session.journal.spend(account.runs, account.seconds);
  session.journal.close(account.stopReason === "done");
  if (interrupt) process.exitCode = EXIT[interrupt];
  else if (account.size === undefined && account.stopReason !== "done") process.exitCode = EXIT.noBug;
}

export function checkReport(path: string, output: Output | undefined): void {
  checkFileOutput(path, output?.inputs ?? []);
  if (output && isWithin(output.path, path) && output.home === undefined) {
    throw new UserError(`--report ${path} would take the place of the result. Name a path outside ${output.path}.`);
  }
}
