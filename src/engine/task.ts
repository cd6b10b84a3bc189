import type { Oracle, Outcome, Strategy, Trial } from "../search/search.js";
import type { OutputFile } from "../text/source.js";

/** A candidate that only a useless test accepts, and what to tell the user then. */
export interface Empty<Candidate> {
  readonly candidate: Candidate;
  readonly refusal: string;
}

/** Answers the questions of one topic. */
export interface Informant<Candidate> {
  /** Differs between informants that could answer differently, so that a journal's facts are not mixed up. */
  readonly identity?: string | undefined;
  /** An answer takes a run of the user's test, which counts as one. */
  readonly usesTest: boolean;
  readonly answer: (candidate: Candidate, signal: AbortSignal) => Promise<string>;
}

/** Something to reduce, of any kind: files, a patch, arguments, a page with its actions. */
export interface Task<Candidate> {
  /** It is known to show the bug. */
  readonly original: Candidate;
  /** Called again, with the original or a result, if the test turns out to be flaky or the journal is another search's. */
  readonly search: Strategy<Candidate>;
  /** One run of the test. */
  readonly oracle: Oracle<Candidate>;
  /**
   * A quicker way to the same outcome, for the candidates of a search. The checks and the confirmation use `oracle`. If
   * they contradict this one, the test counts as flaky, and this one is not used again.
   */
  readonly quickOracle?: Oracle<Candidate> | undefined;
  /** Takes the place of `oracle` in the last run, which confirms a result that is saved. */
  readonly lastOracle?: Oracle<Candidate> | undefined;
  /** A run that shows the bug takes the whole time limit, so the result is confirmed by one run and not two. */
  readonly isSlowToShow?: boolean;
  /** By topic. A question that has none gets an empty answer. */
  readonly informants?: Readonly<Record<string, Informant<Candidate> | undefined>>;
  /** The test is another process, so the search may go on while it runs, once this has settled. */
  readonly prefetchesAfter?: () => Promise<unknown>;
  readonly hash: (candidate: Candidate) => string;
  readonly size: (candidate: Candidate) => number;
  /** What `size` counts, in the singular. Default: "byte". */
  readonly unit?: string;
  readonly files?: (candidate: Candidate) => readonly OutputFile[];
  /** The candidate that `files` made these of. With it, a resumed call can go on from a result that it cannot replay. */
  readonly restore?: (files: readonly OutputFile[]) => Candidate;
  readonly preview?: (candidate: Candidate) => string;
  /** The readable form of a result that a limit has left unfinished. One run is spared to test it. */
  readonly layOut?: ((candidate: Candidate) => Candidate) | undefined;
  readonly empty?: Empty<Candidate>;
  /** Whether a rejected candidate holds all of a later result. Its rejection may then have been a flaky miss. */
  readonly covers?: (rejected: Candidate, later: Candidate) => boolean;
  /** Hears each outcome in order, before the result is saved. */
  readonly onOutcome?: (trial: Trial<Candidate>, outcome: Outcome) => void;
  /** Hears each new best result. */
  readonly onBest?: (candidate: Candidate) => void;
  /** `size` and `files` depend also on the last candidate that passed, which `onOutcome` notes. */
  readonly hasPassingEnd?: boolean;
}
