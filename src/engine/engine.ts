import type { StopReason } from "../report/summary.js";
import type { Outcome } from "../search/search.js";
import type { Tally } from "./sequential-test.js";

/** Thrown at a limit or an interrupt, through whatever is running. */
export class Stopped extends Error {
  constructor(readonly reason: StopReason) {
    super(reason);
  }
}

/** The name in the profile of the runs that check the test, as against searching. */
export const CHECKS = "checks";

/** Unless the user sets it, a run may take this many times as long as the first, and this many seconds in any case. */
const TIMEOUT = { multiple: 10, least: 5 };

/** The time that is spared for a last run: so many of the slowest, and a second for Coppice, up to a share of the limit. */
const SPARED = { runs: 3, seconds: 1, share: 0.2 };

/** What outlives a call, as the engine sees it. */
export interface Memory {
  /** Whether `recall` has an outcome for the candidate. */
  knows(hash: string): boolean;
  /** The next outcome that an earlier call got for the candidate. Each is handed out once. */
  recall(hash: string): Outcome | undefined;
  record(hash: string, outcome: Outcome): void;
  /** The test broke, so the outcomes since the bug last showed mean nothing. */
  voidLatest(): void;
  /** The failure is now read more strictly, so a candidate that showed the bug may have shown another. */
  voidKept(): void;
  readonly notes: ReadonlyMap<string, unknown>;
  note(name: string, json: unknown): void;
}

/** For a call that nothing resumes. */
function shortMemory(): Memory {
  const notes = new Map<string, unknown>();
  return {
    knows: () => false,
    recall: () => undefined,
    record() {},
    voidLatest() {},
    voidKept() {},
    notes,
    note: notes.set.bind(notes),
  };
}

/** Workers, as the engine sees them. They come and go. */
export interface Workforce {
  /** How many can take a run. */
  readonly size: number;
  /** Settles when there is one more. */
  grown(): Promise<void>;
}

/** How to tell what an older version has learned from what this one does. */
export interface Versions<Value> {
  readonly isOutdated: (stored: Value) => boolean;
  readonly isStricter: (stored: Value, learned: Value) => boolean;
}

export interface EngineOptions {
  readonly jobs: number;
  readonly workers?: Workforce | undefined;
  readonly maxRuns?: number | undefined;
  /** The seconds that one run may take, if the user has set them. */
  readonly timeout?: number | undefined;
  readonly memory?: Memory;
  readonly onRun?: (pass: string) => void;
  readonly say?: ((text: string) => void) | undefined;
}

/** The test runs of one call: their jobs, their count and their limits. It touches no file and starts no process. */
export class Engine {
  readonly jobs: number;
  readonly timeout: number | undefined;
  readonly memory: Memory;
  readonly say: (text: string) => void;
  runs = 0;
  /** Nothing while the call may go on. */
  stopReason: StopReason | undefined;
  isFlaky = false;
  /** The runs of the result, once it is confirmed. */
  confirmed: Tally | undefined;
  readonly #options: EngineOptions;
  readonly #stopper = new AbortController();
  readonly #waiting: (() => void)[] = [];
  #busy = 0;
  #slowestSeconds = 0;
  /** While a last run is spared, the seconds that the process may live. */
  #sparedWithin: number | undefined;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.jobs = options.jobs;
    this.timeout = options.timeout;
    this.memory = options.memory ?? shortMemory();
    this.say = options.say ?? (() => {});
  }

  /** Aborts, with a `Stopped`, on an interrupt or at `--max-time`. */
  get signal(): AbortSignal {
    return this.#stopper.signal;
  }

  get hasRunsLeft(): boolean {
    const spared = this.#sparedWithin === undefined ? 0 : 1;
    return this.runs + spared < (this.#options.maxRuns ?? Number.POSITIVE_INFINITY);
  }

  get #hasTimeLeft(): boolean {
    const limit = this.#sparedWithin ?? Number.POSITIVE_INFINITY;
    const spared = Math.min(SPARED.share * limit, SPARED.seconds + SPARED.runs * this.#slowestSeconds);
    return process.uptime() + spared < limit;
  }

  /** Does work that meets each limit early enough for one more run to follow. */
  async sparingOneRun(maxTime: number | undefined, work: () => Promise<void>): Promise<void> {
    this.#sparedWithin = maxTime ?? Number.POSITIVE_INFINITY;
    try {
      await work();
    } finally {
      this.#sparedWithin = undefined;
    }
  }

  /** The jobs that can be used now. A run that is started on a guess must not wait for a worker ahead of one that is needed. */
  get capacity(): number {
    return Math.max(1, Math.min(this.jobs, this.#options.workers?.size ?? this.jobs));
  }

  /** Settles when one of the `endings` does, or the capacity grows. */
  roomAfter(endings: readonly Promise<void>[]): Promise<void> {
    const { workers } = this.#options;
    return Promise.race(workers && this.capacity < this.jobs ? [...endings, workers.grown()] : endings);
  }

  /** Counts a run against the limits. Alone, it is for one that has a place of its own, as a worker's proof does. */
  countRun(pass: string): void {
    this.signal.throwIfAborted();
    if (!this.hasRunsLeft) throw new Stopped("max-runs");
    if (!this.#hasTimeLeft) throw new Stopped("max-time");
    this.runs++;
    this.#options.onRun?.(pass);
  }

  stop(reason: StopReason): void {
    this.stopReason ??= reason;
    this.#stopper.abort(new Stopped(reason));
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

  /** The time limit for a run, given how long the first one took. */
  timeoutAfter(seconds: number): number {
    return this.timeout ?? Math.max(TIMEOUT.least, TIMEOUT.multiple * seconds);
  }

  /** Makes one test run, as soon as a job is free. */
  async run<Result>(
    test: (signal: AbortSignal) => Promise<Result>,
    pass = CHECKS,
    signal = this.signal,
  ): Promise<Result> {
    while (this.#busy >= this.capacity) await this.roomAfter([new Promise((resolve) => this.#waiting.push(resolve))]);
    this.signal.throwIfAborted();
    signal.throwIfAborted();
    this.countRun(pass);
    this.#busy++;
    const started = process.uptime();
    try {
      return await test(signal);
    } finally {
      this.#busy--;
      this.#slowestSeconds = Math.max(this.#slowestSeconds, process.uptime() - started);
      for (const wake of this.#waiting.splice(0)) wake();
    }
  }

  /** Makes a run that the result does not depend on. Gives nothing once the call has been stopped. */
  async runIfAllowed<Result>(
    test: (signal: AbortSignal) => Promise<Result>,
    pass = CHECKS,
  ): Promise<Result | undefined> {
    return this.stopReason || !this.hasRunsLeft ? undefined : this.untilStopped(() => this.run(test, pass));
  }

  /** Computes a JSON value, or takes it from the call that is being resumed. */
  async once<Value>(name: string, compute: () => Promise<Value>): Promise<Value> {
    const key = `once ${name}`;
    if (!this.memory.notes.has(key)) this.memory.note(key, { value: await compute(), isFlaky: this.isFlaky });
    const { value, isFlaky } = this.memory.notes.get(key) as { value: Value; isFlaky: boolean };
    this.isFlaky ||= isFlaky;
    return value;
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
      if (isStricter(stored, learned)) this.memory.voidKept();
      return learned;
    };
    // A version in between may have learned it anew already.
    return this.learn(`${name} anew`, studyAnew, { isOutdated, isStricter });
  }
}
