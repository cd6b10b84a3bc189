import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";

/** Work that is needed only if a run ends one way. */
interface Continuation<Kind> {
  readonly kind: Kind;
  readonly odds: number;
  readonly work: () => unknown;
}

/**
 * Uses the time of a run to work out what comes after it. Work on the wrong branch is free only until the run ends, so
 * the choice goes by how long the last run took, and the last work of each kind. Timing never changes a search's path.
 */
export class Prefetcher<Kind> {
  readonly #costs = new Map<Kind, number>();
  #lastRun = 0;

  timed<Result>(kind: Kind, work: () => Result): Result {
    const start = performance.now();
    const result = work();
    this.#costs.set(kind, performance.now() - start);
    return result;
  }

  /** Waits for `answer`, and meanwhile does the continuations that are likely to save more time than they waste. */
  async until(
    answer: Promise<void>,
    whenFree: (() => Promise<unknown>) | undefined,
    continuations: readonly Continuation<Kind>[],
  ): Promise<void> {
    const start = performance.now();
    const ended = answer.then(() => true);
    // The end of a process takes two turns to be heard.
    const hasEnded = (): Promise<boolean> =>
      Promise.race([ended, nextTurnOfEventLoop().then(() => nextTurnOfEventLoop(false))]);
    if (await hasEnded()) return;
    await Promise.race([ended, whenFree?.()]);
    if (await hasEnded()) return;
    for (const { kind, odds, work } of continuations.toSorted((a, b) => b.odds - a.odds)) {
      const cost = this.#costs.get(kind) ?? Number.POSITIVE_INFINITY;
      const left = Math.max(0, start + this.#lastRun - performance.now());
      if (odds * Math.min(cost, left) <= (1 - odds) * Math.max(0, cost - left)) continue;
      work();
      // A run that is heard of late says nothing of how long runs take.
      if (await hasEnded()) return;
    }
    await ended;
    this.#lastRun = performance.now() - start;
  }
}
