// Hands runs to workers. Only a worker that has passed the proof gets one, and a run that is lost goes to another.
import { AsyncLocalStorage } from "node:async_hooks";
import { EXIT, reasonOf, UserError } from "../../report/errors.js";
import type { WorkerFigures } from "../../report/workers.js";
import type { Kit } from "../executor.js";
import type { Guard } from "../process/janitor.js";
import { Roster } from "./roster.js";
import { Lost, type Worker } from "./worker.js";

/**
 * Tries a worker, on which all the runs that it makes are made. Returns why that one is unfit, if it is. Workers with the
 * same `place` have the same prefix and host.
 */
export type Proof = (place: string, signal: AbortSignal) => Promise<string | undefined>;

export interface PoolOptions {
  readonly prefixes: readonly string[];
  /** The most runs at once. */
  readonly jobs: number;
  readonly guard: Guard;
  readonly say: (text: string) => void;
}

/** One proof, and how far the workers are with it. */
interface Examination {
  readonly proof: Proof | undefined;
  readonly stop: AbortController;
  readonly begun: Set<Worker>;
  readonly passed: Set<Worker>;
  /** What kept a proof from its end, such as the limit on runs. */
  halt?: { readonly error: unknown };
}

/** A run that outlives this many workers is what ends them. */
const MOST_LOSSES = 10;
/** One that this many workers cannot make is no fault of theirs. */
const MOST_FAULTS = 3;
/** After this long without a worker, the user wonders. */
const NOTICE_MS = 3000;

const examinationOf = (proof: Proof | undefined): Examination => ({
  proof,
  stop: new AbortController(),
  begun: new Set(),
  passed: new Set(),
});

/** Settles as `work` does, or at once when `signal` aborts. A silent worker must not hold up Ctrl-C. */
function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const own = AbortSignal.any([signal]);
    const abort = (): void => reject(own.reason);
    if (own.aborted) abort();
    own.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => own.removeEventListener("abort", abort));
  });
}

export class Pool {
  /** The worker that the runs of a proof, or of `lend`, are tied to. */
  readonly #tied = new AsyncLocalStorage<Worker>();
  readonly #busy = new Set<Worker>();
  readonly #waiting: (() => void)[] = [];
  #examination = examinationOf(undefined);
  /** While a worker is lent, the proof may rest on what an unfit one has shown. */
  #lent: Worker | undefined;
  #started: Roster | undefined;
  #notice: NodeJS.Timeout | undefined;
  #growth: Promise<void> | undefined;
  #grow: () => void = () => {};

  constructor(private readonly options: PoolOptions) {}

  /** No job is queued until a run needs one. */
  get #roster(): Roster {
    if (this.#started) return this.#started;
    const { prefixes, jobs, guard, say } = this.options;
    const onChange = (): void => this.#change();
    const roster: Roster = new Roster(prefixes, Math.max(jobs, prefixes.length), { guard, say, onChange });
    this.#notice = setTimeout(() => {
      const [first] = roster.present;
      if (first && roster.all.every(({ host }) => !host)) say(`Waiting for the first worker.${first.printed}`);
    }, NOTICE_MS);
    this.#started = roster;
    return roster;
  }

  /** The workers that are up, or on their way. */
  get present(): Worker[] {
    return [...(this.#started?.present ?? [])];
  }

  get #up(): Worker[] {
    return this.present.filter(({ isUp }) => isUp);
  }

  get proof(): Proof | undefined {
    return this.#examination.proof;
  }

  /** The prefixes from which a worker may still come. */
  get prefixes(): ReadonlySet<string> {
    return this.#roster.prefixes;
  }

  /** How many runs can be made at once, as of now. */
  get size(): number {
    return this.#up.filter((worker) => this.#examination.passed.has(worker)).length;
  }

  /** Settles when one more worker has passed. */
  grown(): Promise<void> {
    this.#growth ??= new Promise((resolve) => {
      this.#grow = resolve;
    });
    return this.#growth;
  }

  /** Settles when a worker has come, gone or passed, or is free again. */
  #changed(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  #change(): void {
    for (const wake of this.#waiting.splice(0)) wake();
    const examination = this.#examination;
    for (const worker of examination.proof ? this.#up : []) {
      if (!examination.begun.has(worker) && this.#isFree(worker)) this.#examine(worker, examination);
    }
  }

  #isFree(worker: Worker): boolean {
    return !this.#busy.has(worker) && this.#busy.size < this.options.jobs;
  }

  #release(worker: Worker): void {
    this.#busy.delete(worker);
    this.#change();
  }

  /** Waits for a free worker that `suits`, and takes it. */
  async #take(suits: (worker: Worker) => boolean, signal: AbortSignal, check?: () => void): Promise<Worker> {
    for (;;) {
      signal.throwIfAborted();
      if (this.prefixes.size === 0) throw new UserError("no worker is left to run the tests.", EXIT.cannotGoOn);
      const worker = this.#up.find((each) => suits(each) && this.#isFree(each));
      if (worker) {
        this.#busy.add(worker);
        return worker;
      }
      check?.();
      await unlessAborted(this.#changed(), signal);
    }
  }

  #pass(worker: Worker, { begun, passed }: Examination): void {
    begun.add(worker);
    passed.add(worker);
    worker.hasServed = true;
    this.#growth = undefined;
    this.#grow();
  }

  async #examine(worker: Worker, examination: Examination): Promise<void> {
    const { proof, stop, begun } = examination;
    const signal = AbortSignal.any([stop.signal]);
    begun.add(worker);
    this.#busy.add(worker);
    try {
      const why = await this.#tied.run(worker, proof as Proof, worker.place, signal).catch((error) => {
        if (error instanceof UserError) return error.message;
        throw error;
      });
      while (why !== undefined && this.#lent) await unlessAborted(this.#changed(), signal);
      signal.throwIfAborted();
      if (why === undefined) this.#pass(worker, examination);
      else worker.end({ state: "set aside", why });
    } catch (error) {
      if (!(error instanceof Lost)) examination.halt = { error };
    } finally {
      this.#release(worker);
    }
  }

  /** From now on, a worker's answers count only once it has passed this proof. */
  demand(proof: Proof | undefined): void {
    this.#examination.stop.abort();
    this.#examination = examinationOf(proof);
    this.#change();
  }

  /**
   * Does work with all of its runs on one worker that `suits`, proven or not. If the work succeeds, the worker has passed
   * the proof that the work has demanded. If it fails, that proof is void.
   */
  async lend<Result>(
    suits: (worker: Worker) => boolean,
    work: (worker: Worker) => Promise<Result>,
    signal: AbortSignal,
  ): Promise<Result> {
    this.demand(undefined);
    const worker = await this.#take(suits, signal);
    this.#lent = worker;
    try {
      const result = await this.#tied.run(worker, work, worker);
      this.#pass(worker, this.#examination);
      return result;
    } catch (error) {
      this.demand(undefined);
      throw error;
    } finally {
      this.#lent = undefined;
      this.#release(worker);
    }
  }

  /** Without a worker that has passed or still may, a run would wait for ever. */
  readonly #checkProofs = (): void => {
    const { halt } = this.#examination;
    if (halt && this.size === 0 && this.#busy.size === 0) throw halt.error;
  };

  async #runAnywhere(kit: Kit, request: unknown, signal: AbortSignal): Promise<unknown> {
    for (let [losses, faults] = [0, 0]; losses < MOST_LOSSES; ) {
      const worker = await this.#take((each) => this.#examination.passed.has(each), signal, this.#checkProofs);
      try {
        return await worker.run(kit, request, signal);
      } catch (error) {
        if (error instanceof Lost) losses++;
        else if (signal.aborted) throw error;
        else if (++faults < MOST_FAULTS) worker.end({ state: "set aside", why: reasonOf(error) });
        else throw new UserError(`${worker.name}: ${reasonOf(error)}`, EXIT.cannotGoOn);
      } finally {
        this.#release(worker);
      }
    }
    throw new UserError(
      `${MOST_LOSSES} workers in a row were lost on the same run. If the test uses up their memory, give --max-memory. ` +
        "If their time limit is too short, raise it.",
      EXIT.cannotGoOn,
    );
  }

  /** Makes one run. A tied one fails with `Lost` if its worker goes. */
  run(kit: Kit, request: unknown, signal: AbortSignal): Promise<unknown> {
    const tied = this.#tied.getStore();
    const reply = tied?.run(kit, request, signal).catch((error) => {
      if (error instanceof Lost || error instanceof UserError || signal.aborted) throw error;
      throw new UserError(reasonOf(error), EXIT.cannotGoOn);
    });
    return unlessAborted(reply ?? this.#runAnywhere(kit, request, signal), signal);
  }

  figures(): WorkerFigures[] {
    return this.#started?.all.map((worker) => worker.figures()) ?? [];
  }

  async close(): Promise<void> {
    clearTimeout(this.#notice);
    this.demand(undefined);
    await this.#started?.close();
  }
}
