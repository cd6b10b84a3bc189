// What a search asks of the engine. A search runs nothing itself.

/** Delta debugging's three outcomes: the bug shows, the bug is gone, or the test cannot tell. */
export type Outcome = "shows" | "gone" | "unknown";

/** Judges a candidate. Once `signal` aborts, nobody wants the answer: end the work, and then settle either way. */
export type Oracle<Candidate> = (candidate: Candidate, signal: AbortSignal) => Promise<Outcome>;

/** One candidate for the oracle. */
export interface Trial<Candidate> {
  readonly candidate: Candidate;
  /** What made the candidate, for progress and profiles. */
  readonly pass: string;
  /** How likely the bug is to show. It decides which way parallel jobs run ahead, never the result. */
  readonly chance: number;
  /** The candidate lies on a detour that has not paid yet, so it is no result even if it shows the bug. */
  readonly isProvisional?: boolean;
  /** A guard has turned the candidate down, so it counts as "cannot tell" with no run. */
  readonly isRefused?: boolean | undefined;
  /** Asked once the bug has shown. If it says yes, the candidate counts as "cannot tell". */
  readonly veto?: ((signal: AbortSignal) => Promise<boolean>) | undefined;
}

/** Try one candidate. */
export interface Attempt<Candidate> extends Trial<Candidate> {
  readonly kind?: "attempt";
  /** The search that takes over if the bug shows. */
  readonly ifShows: () => Search<Candidate>;
  /** The search that takes over if the bug is gone. Without one, the current search goes on. */
  readonly ifGone?: () => Search<Candidate>;
}

/** Try several candidates that were made from one base. None waits for another, so each can have a job. */
export interface Round<Candidate> {
  readonly kind: "round";
  /** A candidate may be large, so each is made only when a job is free for it. */
  readonly trials: readonly { readonly chance: number; readonly make: () => Trial<Candidate> }[];
  /**
   * The search that takes over if any candidate shows the bug, given which do. Its first attempt is the one of them that
   * it goes on from. If none does, the current search goes on.
   */
  readonly ifAnyShows: (held: readonly boolean[]) => Search<Candidate>;
}

/** Ask a tool, or an instrumented run, about a candidate. The answer is a fact: it is cached and journalled. */
export interface Question<Candidate> {
  readonly kind: "question";
  /** What is asked, such as "trace". */
  readonly topic: string;
  readonly candidate: Candidate;
  /** What follows takes long to work out, so it is not asked ahead of its turn. */
  readonly waitsItsTurn?: boolean;
  /** The search that takes over. The answer is empty where nothing could be learned. */
  readonly ifAnswered: (answer: string) => Search<Candidate>;
}

/**
 * Try a candidate that is no smaller, and search on from it. The detour has paid as soon as a trial that is not
 * provisional holds. If none has within `budget` trials, the current search goes on as if the bug had been gone.
 */
export interface Detour<Candidate> extends Trial<Candidate> {
  readonly kind: "detour";
  readonly budget: number;
  readonly ifShows: () => Search<Candidate>;
}

export type Step<Candidate> = Attempt<Candidate> | Round<Candidate> | Question<Candidate> | Detour<Candidate>;

/**
 * A search is the steps that it would take, in order, if nothing held. Its branches are explored ahead of their
 * outcomes, so no two branches may share state that changes.
 */
export type Search<Candidate> = Iterable<Step<Candidate>>;

/** Makes the search from a candidate that shows the bug. */
export type Strategy<Candidate> = (from: Candidate) => Search<Candidate>;
