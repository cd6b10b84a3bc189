import type { Attempt, Oracle, Outcome, Search } from "../search/search.js";
import type { OutputFile } from "../text/source.js";

/** A candidate that only a useless test accepts, and what to tell the user then. */
export interface Empty<Candidate> {
  readonly candidate: Candidate;
  readonly refusal: string;
}

/** Something to reduce, of any kind: files, a patch, arguments, a page with its actions. */
export interface Task<Candidate> {
  /** It is known to show the bug. */
  readonly original: Candidate;
  /** Called again, with the original or a result, if the test turns out to be flaky. */
  readonly search: (from: Candidate) => Search<Candidate>;
  /** One run of the test. */
  readonly oracle: Oracle<Candidate>;
  /** The test is another process, so the search may go on while it runs. */
  readonly thinksAhead?: boolean;
  readonly hash: (candidate: Candidate) => string;
  readonly size: (candidate: Candidate) => number;
  /** What `size` counts, in the singular. Default: "byte". */
  readonly unit?: string;
  readonly files?: (candidate: Candidate) => readonly OutputFile[];
  readonly preview?: (candidate: Candidate) => string;
  readonly empty?: Empty<Candidate>;

  /** Whether a rejected candidate holds all of a later result. Its rejection may then have been a flaky miss. */
  readonly covers?: (rejected: Candidate, later: Candidate) => boolean;
  /** Hears each outcome in order, before the result is saved. */
  readonly onOutcome?: (attempt: Attempt<Candidate>, outcome: Outcome) => void;
  /** `size` and `files` depend also on the last candidate that passed, which `onOutcome` notes. */
  readonly hasPassingEnd?: boolean;
}
