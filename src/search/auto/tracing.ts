// When auto asks what the draft does at run time.
import type { Rank } from "./queue.js";

/** The question of a search whose candidate is instrumented. The answer is what its probes reported. */
export const TRACE = "trace";

/** A bug that is a needle is found by cuts alone, so the first trace waits until this many trials have failed. */
const FAILURES_BEFORE_FIRST = 6;
/** A trace is renewed once the draft has shrunk to this share of its size. */
const STALE_SHARE = 0.5;
/** Before the polish, which is a trace's last chance to pay, a smaller loss is reason enough. */
const STALE_SHARE_AT_POLISH = 0.75;
/** In a draft this small, a value can replace nothing that plain cuts would not find. */
const LEAST_SIZE = 40;

export interface Tracing {
  /** A trace has come back empty, so the test does not execute the candidate, or hides what it does. */
  readonly isBlind: boolean;
  /** The size of the draft that was last traced. */
  readonly tracedSize: number | undefined;
  /** Since then an edit has held that was meant to make other code dead. */
  readonly hasFreed: boolean;
  readonly failures: number;
}

export const NEVER_TRACED: Tracing = { isBlind: false, tracedSize: undefined, hasFreed: false, failures: 0 };

/** Whether to ask before the move of this rank is tried. */
export function wantsTrace({ isBlind, tracedSize, hasFreed, failures }: Tracing, size: number, next: Rank): boolean {
  if (isBlind || size < LEAST_SIZE) return false;
  if (tracedSize === undefined) return failures >= FAILURES_BEFORE_FIRST;
  return hasFreed || size <= tracedSize * (next.stage === "polish" ? STALE_SHARE_AT_POLISH : STALE_SHARE);
}

export const afterTrace = (tracing: Tracing, size: number, isEmpty: boolean): Tracing => ({
  ...tracing,
  isBlind: isEmpty && tracing.tracedSize === undefined,
  tracedSize: size,
  hasFreed: false,
});

export const afterTrials = (tracing: Tracing, failures: number, frees: boolean): Tracing => ({
  ...tracing,
  failures: tracing.failures + failures,
  hasFreed: tracing.hasFreed || frees,
});
