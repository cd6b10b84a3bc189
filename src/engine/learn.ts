// The one way to learn a failure, for a process, a page and the library's function alike.
import type { Engine } from "./engine.js";

type Observe<Seen> = (signal: AbortSignal) => Promise<Seen>;

/** How to run the original, and to read a failure from what is `Seen`. */
export interface Learner<Seen, Failure> {
  /** What the user is told that Coppice waits for, if that takes long. */
  readonly waitingFor: string;
  readonly first: Observe<Seen>;
  readonly failureIn: (seen: Seen) => Failure | undefined;
  /** Whether more tries are pointless, after this many have not shown the bug. */
  readonly isHopeless: (seen: Seen, tries: number) => boolean;
  /** The error for an original that does not show the bug. */
  readonly refusal: (seen: Seen) => Error;
  /** A second run shows what differs from one run to the next, such as a made-up id. */
  readonly again?: {
    /** Nothing where the failure needs no second run. */
    readonly run: (failure: Failure) => Observe<Seen> | undefined;
    /** The failure that covers both runs, if they failed alike. */
    readonly common: (failure: Failure, seen: Seen) => Failure | undefined;
  };
}

export interface Learned<Seen, Failure> {
  readonly failure: Failure;
  /** The run that showed it, and the second one. */
  readonly seen: readonly [Seen, ...Seen[]];
}

/** Sixteen tries miss a bug that shows three times in ten once in 300 calls. A slow test gets fewer. */
const FIRST_TRIES = { most: 16, least: 3, seconds: 60 };
/** After this long without a word, the user wonders. */
const PATIENCE_MS = 2000;

async function firstFailure<Seen, Failure>(
  engine: Engine,
  learner: Learner<Seen, Failure>,
): Promise<Learned<Seen, Failure>> {
  const started = performance.now();
  let tries = 0;
  const tell = (): void =>
    engine.say(
      tries > 1
        ? "The bug has not shown yet. Trying again, in case it is flaky."
        : `Waiting for ${learner.waitingFor}.`,
    );
  const notice = setTimeout(tell, PATIENCE_MS);
  try {
    for (;;) {
      tries++;
      const seen = await engine.run(learner.first);
      const failure = learner.failureIn(seen);
      if (failure !== undefined) {
        engine.isFlaky ||= tries > 1;
        return { failure, seen: [seen] };
      }
      const isLate = tries >= FIRST_TRIES.least && performance.now() - started > 1000 * FIRST_TRIES.seconds;
      if (isLate || tries === FIRST_TRIES.most || learner.isHopeless(seen, tries) || !engine.hasRunsLeft)
        throw learner.refusal(seen);
    }
  } finally {
    clearTimeout(notice);
  }
}

/** Runs the original until it shows the bug, and once more to see what of the failure repeats. */
export async function learnFailure<Seen, Failure>(
  engine: Engine,
  learner: Learner<Seen, Failure>,
): Promise<Learned<Seen, Failure>> {
  const first = await firstFailure(engine, learner);
  const again = engine.hasRunsLeft ? learner.again?.run(first.failure) : undefined;
  if (!again) return first;
  const second = await engine.run(again);
  const common = learner.again?.common(first.failure, second);
  if (common === undefined) engine.isFlaky = true;
  return { failure: common ?? first.failure, seen: [first.seen[0], second] };
}
