/** Delta debugging's three outcomes: the bug shows, the bug is gone, or the test cannot tell. */
export type Outcome = "shows" | "gone" | "unknown";

/** Judges a candidate. Once `signal` aborts, nobody wants the answer: end the work, and then settle either way. */
export type Oracle<Candidate> = (candidate: Candidate, signal: AbortSignal) => Promise<Outcome>;

/** One question for the oracle, with the way on from there. */
export interface Attempt<Candidate> {
  readonly candidate: Candidate;
  /** What made the candidate, for progress and profiles. */
  readonly pass: string;
  /** How likely the bug is to show. It decides which way parallel jobs run ahead, never the result. */
  readonly chance: number;
  /** The search that takes over if the bug shows. */
  readonly ifShows: () => Search<Candidate>;
  /** The search that takes over if the bug is gone. Without one, the current search goes on. */
  readonly ifGone?: () => Search<Candidate>;
}

/**
 * A search is the attempts that it would make, in order, if none were taken up. It runs nothing itself.
 * Its branches are explored ahead of their outcomes, so no two branches may share state that changes.
 */
export type Search<Candidate> = Iterable<Attempt<Candidate>>;

/** Runs `search` to its end, and then `next` on the last candidate that showed the bug, which starts as `best`. */
export function* andThen<Candidate>(
  search: Search<Candidate>,
  best: Candidate,
  next: (best: Candidate) => Search<Candidate>,
): Search<Candidate> {
  for (const attempt of search) {
    const { ifGone } = attempt;
    yield {
      ...attempt,
      ifShows: () => andThen(attempt.ifShows(), attempt.candidate, next),
      ...(ifGone && { ifGone: () => andThen(ifGone(), best, next) }),
    };
  }
  yield* next(best);
}

/** The same search, with each candidate seen through `convert`. */
export function* mapSearch<From, To>(search: Search<From>, convert: (candidate: From) => To): Search<To> {
  for (const { candidate, pass, chance, ifShows, ifGone } of search) {
    yield {
      candidate: convert(candidate),
      pass,
      chance,
      ifShows: () => mapSearch(ifShows(), convert),
      ...(ifGone && { ifGone: () => mapSearch(ifGone(), convert) }),
    };
  }
}
