import { availableParallelism } from "node:os";
import type { Tally } from "../engine/odds.js";
import { timerMs } from "../executors/process/launch.js";
import { Scratch } from "../executors/process/scratch.js";
import { isWithin, ownFile } from "../inputs/paths.js";
import { codeOf, EXIT, reasonOf, UserError } from "../report/errors.js";
import { Progress } from "../report/progress.js";
import { type Account, jsonOf, type StopReason, type Summary, summaryText } from "../report/summary.js";
import { count, terminalSafe } from "../report/text.js";
import { Journal } from "../store/journal.js";
import { checkFileOutput, moveAside, type Output, replaceFiles } from "../store/output.js";
import { Results } from "../store/results.js";
import { digest } from "../text/digest.js";

export interface SessionOptions {
  readonly output?: string;
  readonly jobs?: number;
  readonly timeout?: number;
  readonly maxTime?: number;
  readonly maxRuns?: number;
  readonly targetSize?: number;
  readonly resume?: boolean;
  readonly report?: string;
  readonly json?: boolean;
}

export interface Setup {
  readonly options: SessionOptions;
  /** Any JSON that is the same only for the same call. `--resume` checks it. */
  readonly identity: unknown;
  readonly output: Output | undefined;
}

/** Thrown at a limit or an interrupt, through whatever is running. */
export class Stopped extends Error {
  constructor(readonly reason: StopReason) {
    super(reason);
  }
}

/** The name in the profile of the runs that check the test, as against searching. */
export const CHECKS = "checks";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TIMEOUT = { multiple: 10, least: 5 };
/** Sixteen tries miss a bug that shows three times in ten once in 300 calls. A slow test gets fewer. */
const FIRST_TRIES = { most: 16, least: 3, seconds: 60 };
const PATIENCE_MS = 2000;

/** The journal of the session whose output is at `home`. */
export const journalPath = (home: string): string => ownFile(home, "resume");

/** One call of a command: its limits, its test runs, and what it shows and leaves. */
export class Session {
  readonly options: SessionOptions;
  readonly jobs: number;
  readonly journal: Journal;
  readonly results: Results;
  readonly progress = new Progress();
  readonly scratch: Scratch;
  /** Nothing while the session may go on. */
  stopReason: StopReason | undefined;
  /** The failure that is being kept, in words. */
  failure: string | undefined;
  isFlaky = false;
  /** The runs of the result, once it is confirmed. */
  confirmed: Tally | undefined;
  /** How many runs were ended at the limit on time or memory. */
  cutShort = 0;
  private readonly stopper = new AbortController();
  private readonly cleanups: (() => unknown)[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  constructor({ options, identity, output }: Setup) {
    const call = digest(JSON.stringify(identity) ?? "");
    const home = output?.home ?? output?.path ?? `coppice-${call.slice(0, 8)}`;
    this.options = options;
    this.jobs = options.jobs ?? availableParallelism();
    this.journal = new Journal(journalPath(home), call, options.resume ?? false);
    this.results = new Results(output, home, this.journal, (text) => this.say(text));
    this.scratch = new Scratch();
    if (this.journal.isResumed) this.say(`Resuming after ${count(this.journal.earlierRuns, "run")}.`);
    else if (options.resume) this.say("There is no stopped run to resume, so this one starts from the input.");
    else if (Journal.exists(this.journal.path)) this.say("Starting again, since --resume was not given.");
  }

  /** Aborts, with a `Stopped`, on an interrupt or at `--max-time`. */
  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get hasRunsLeft(): boolean {
    return this.progress.runs < (this.options.maxRuns ?? Number.POSITIVE_INFINITY);
  }

  stop(reason: StopReason): void {
    this.stopReason ??= reason;
    this.stopper.abort(new Stopped(reason));
  }

  say(text: string): void {
    this.progress.say(text);
  }

  /** Has something done when the session ends, however it ends. */
  defer(cleanup: () => unknown): void {
    this.cleanups.push(cleanup);
  }

  saveAside(...crash: Parameters<Results["saveAside"]>): void {
    this.results.saveAside(...crash);
  }

  /** The time limit for a run, given how long the first one took. */
  timeoutAfter(seconds: number): number {
    return this.options.timeout ?? Math.max(TIMEOUT.least, TIMEOUT.multiple * seconds);
  }

  /** Makes one test run, as soon as a job is free. */
  async run<Result>(
    test: (signal: AbortSignal) => Promise<Result>,
    pass = CHECKS,
    signal = this.signal,
  ): Promise<Result> {
    while (this.busy >= this.jobs) await new Promise<void>((resolve) => this.waiting.push(resolve));
    this.signal.throwIfAborted();
    signal.throwIfAborted();
    if (!this.hasRunsLeft) throw new Stopped("max-runs");
    this.busy++;
    this.progress.started(pass);
    try {
      return await test(signal);
    } finally {
      this.busy--;
      for (const wake of this.waiting.splice(0)) wake();
    }
  }

  /** Computes a JSON value, or takes it from the journal of the run that is being resumed. */
  async once<Value>(name: string, compute: () => Promise<Value>): Promise<Value> {
    const key = `once ${name}`;
    if (!this.journal.notes.has(key)) this.journal.note(key, { value: await compute(), isFlaky: this.isFlaky });
    const { value, isFlaky } = this.journal.notes.get(key) as { value: Value; isFlaky: boolean };
    this.isFlaky ||= isFlaky;
    return value;
  }

  /** Runs the original until it shows the bug, or until more tries are pointless. Returns the last run. */
  async firstRun<Result>(
    what: string,
    test: (signal: AbortSignal) => Promise<Result>,
    shows: (result: Result) => boolean,
    isHopeless: (result: Result) => boolean = () => false,
  ): Promise<Result> {
    const started = performance.now();
    let tries = 0;
    const tell = (): void =>
      this.say(tries > 1 ? "The bug has not shown yet. Trying again, in case it is flaky." : `Waiting for ${what}.`);
    const notice = setTimeout(tell, PATIENCE_MS);
    try {
      for (;;) {
        tries++;
        const result = await this.run(test);
        if (shows(result)) {
          this.isFlaky ||= tries > 1;
          return result;
        }
        const isLate = tries >= FIRST_TRIES.least && performance.now() - started > 1000 * FIRST_TRIES.seconds;
        if (isLate || tries === FIRST_TRIES.most || isHopeless(result) || !this.hasRunsLeft) return result;
      }
    } finally {
      clearTimeout(notice);
    }
  }

  async close(): Promise<void> {
    this.progress.close();
    try {
      for (const cleanup of this.cleanups.reverse()) await cleanup();
    } finally {
      await this.scratch.close();
    }
  }
}

function accountOf(session: Session, { output }: Setup, summary: Summary): Account {
  const { progress, results } = session;
  return {
    ...summary,
    ...progress.figures(),
    size: results.size,
    output: results.size === undefined ? undefined : output?.path,
    stopReason: session.stopReason ?? "done",
    earlierRuns: session.journal.earlierRuns,
    failure: session.failure,
    isFlaky: session.isFlaky,
    confirmed: session.confirmed,
    cutShort: session.cutShort,
    otherCrashes: results.otherCrashes,
    report: results.size === undefined ? undefined : session.options.report,
  };
}

async function conclude(session: Session, account: Account): Promise<void> {
  if (account.report !== undefined) {
    const { reportPage } = await import("../report/page.js");
    for (const note of moveAside(account.report)) session.say(note);
    replaceFiles([{ path: account.report, bytes: Buffer.from(reportPage(account)) }]);
  }
  session.say(summaryText(account));
  const { print } = account;
  if (session.options.json) process.stdout.write(`${jsonOf(account)}\n`);
  else if (print !== undefined) {
    process.stdout.write((process.stdout.isTTY ? terminalSafe(print) : print).replace(/(?<=[^\n])$/, "\n"));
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
  if (options.report !== undefined) checkReport(options.report, output);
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
    summary = await work(session);
  } catch (error) {
    if (error instanceof Stopped) session.stopReason ??= error.reason;
    else if (!session.signal.aborted) throw explained(error, session, setup);
  } finally {
    clearTimeout(deadline);
    await session.close();
  }
  const account = accountOf(session, setup, summary);
  await conclude(session, account);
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
