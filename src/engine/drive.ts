import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import type { Outcome, Question, Search, Trial } from "../search/search.js";
import { Decision, likeliestSlots, type Slot, waysOf } from "./decision-tree.js";
import { Prefetcher } from "./prefetch.js";

export interface DriveOptions<Candidate> {
  /** The most runs at once, abandoned ones included. It may change as the search goes. */
  readonly jobs: () => number;
  /** Settles when one of the runs has ended, or there are more jobs. */
  readonly roomAfter?: (endings: readonly Promise<void>[]) => Promise<void>;
  /** Once its `signal` aborts, nobody wants the outcome. */
  readonly judge: (trial: Trial<Candidate>, signal: AbortSignal) => Promise<Outcome>;
  /** Without it, every answer is empty. */
  readonly answer?: (question: Question<Candidate>, signal: AbortSignal) => Promise<string>;
  /** Stops the search. */
  readonly signal?: AbortSignal | undefined;
  /** Settles when the runs need nothing more of this thread, so that the next candidate can be worked out meanwhile. */
  readonly prefetchesAfter?: (() => Promise<unknown>) | undefined;
  /** Hears each outcome that counts, in the order that one job would meet them. */
  readonly onOutcome: (trial: Trial<Candidate>, outcome: Outcome, isInRound: boolean) => void | Promise<void>;
}

/** How many steps, for each job, may be held ahead of a slow run. Each holds a candidate in memory. */
const STEPS_AHEAD_PER_JOB = 8;

/** The runs that are under way. */
class Jobs<Candidate> {
  readonly #running = new Map<Slot<Candidate>, { readonly stop: AbortController; readonly ended: Promise<void> }>();
  /** The trials whose outcomes have not been heard yet. */
  readonly trials = new WeakMap<Slot<Candidate>, Trial<Candidate>>();

  constructor(private readonly options: DriveOptions<Candidate>) {}

  async #run(slot: Slot<Candidate>, stopped: AbortSignal): Promise<void> {
    const { judge, answer } = this.options;
    try {
      const work = slot.make();
      if (!("topic" in work)) this.trials.set(slot, work);
      const result = await ("topic" in work ? (answer?.(work, stopped) ?? "") : judge(work, stopped));
      if (!stopped.aborted) slot.result = result;
    } catch (error) {
      if (!stopped.aborted) slot.failure = { error };
    }
  }

  /** Starts at most one run, since a result that comes meanwhile changes which is likeliest. Returns whether more may start. */
  fill(head: Decision<Candidate>): boolean {
    const wanted = head.reachableSlots();
    for (const [slot, { stop }] of this.#running) if (!wanted.has(slot)) stop.abort();
    const most = this.options.jobs();
    if (this.#running.size >= most) return false;
    for (const slot of likeliestSlots(head, most * STEPS_AHEAD_PER_JOB)) {
      if (this.#running.has(slot)) continue;
      const stop = new AbortController();
      this.#running.set(slot, { stop, ended: this.#run(slot, stop.signal).finally(() => this.#running.delete(slot)) });
      return this.#running.size < most;
    }
    return false;
  }

  readonly stopAll = (): void => {
    for (const { stop } of this.#running.values()) stop.abort();
  };

  get endings(): Promise<void>[] {
    return Array.from(this.#running.values(), ({ ended }) => ended);
  }
}

/**
 * Carries out a search's steps, until the search ends or `signal` aborts. Spare jobs run ahead on the likelier
 * outcomes, but outcomes count in order, so any number of jobs takes the same path. A run's error is thrown when its
 * turn comes. No run is left going when this settles.
 */
export async function drive<Candidate>(search: Search<Candidate>, options: DriveOptions<Candidate>): Promise<void> {
  const { signal, prefetchesAfter, onOutcome } = options;
  const jobs = new Jobs(options);
  const prefetcher = new Prefetcher<string>();
  const kindOf = (from: Decision<Candidate>, results: readonly string[]): string =>
    from.step.kind === "round" ? "round" : from.branchOf(results);
  const advance = (from: Decision<Candidate>, results: readonly string[]): Decision<Candidate> | undefined =>
    from.hasFollowed(results)
      ? from.follow(results)
      : prefetcher.timed(kindOf(from, results), () => from.follow(results));
  const prefetchUntil = (ending: Promise<void>, from: Decision<Candidate>): Promise<void> =>
    prefetcher.until(
      ending,
      prefetchesAfter,
      (from.step.kind === "round" ? [] : from.slots.flatMap(waysOf)).map(([result, odds]) => ({
        kind: kindOf(from, [result]),
        odds,
        work: () => signal?.aborted || advance(from, [result]),
      })),
    );

  signal?.addEventListener("abort", jobs.stopAll);
  try {
    let head = signal?.aborted ? undefined : Decision.root(search);
    let results: string[] = [];
    while (head && !signal?.aborted) {
      const slot = head.slots[results.length];
      if (!slot) {
        [head, results] = [advance(head, results), []];
      } else if (slot.failure) {
        throw slot.failure.error;
      } else if (slot.result !== undefined) {
        const trial = jobs.trials.get(slot);
        jobs.trials.delete(slot);
        if (trial) await onOutcome(trial, slot.result as Outcome, head.step.kind === "round");
        results.push(slot.result);
      } else {
        if (!jobs.fill(head)) {
          const ending = options.roomAfter?.(jobs.endings) ?? Promise.race(jobs.endings);
          await (prefetchesAfter ? prefetchUntil(ending, head) : ending);
        }
        // Results that come at once would otherwise starve signals and timers.
        await nextTurnOfEventLoop();
      }
    }
  } finally {
    signal?.removeEventListener("abort", jobs.stopAll);
    jobs.stopAll();
    await Promise.all(jobs.endings);
  }
}
