// What a visit takes, and what it gives.
import type { UserFlow } from "@puppeteer/replay";
import type { Coverage } from "../../../grammars/page/coverage.js";
import type { Failure } from "../../failures/page.js";
import type { Sources } from "../../text/source.js";
import type { Patience } from "./replay.js";

/** What is loaded: a page with its files, a recording, or both. */
export interface Scene {
  readonly files: Sources;
  /** The path of the page among the files. Without one, the recording opens its own. */
  readonly page: string | undefined;
  readonly recording: UserFlow | undefined;
}

/** What to do with a scene, and how long to wait for it. Times are in milliseconds. */
export interface VisitOptions {
  /** A page has hung when a load, a step or a question takes this long. */
  readonly limit: number;
  /** A shorter limit, for a browser that has loaded a page before. Its first load is the slowest by far. */
  readonly warmLimit?: number;
  /** How long to keep watching after the load, or the last step. */
  readonly wait: number;
  readonly patience: Patience;
  /** Whether to print the page in the end, given its failures so far. */
  readonly prints: (failures: readonly Failure[]) => boolean;
  readonly condition: string | undefined;
  /** Ends the visit as soon as such a failure shows. */
  readonly until?: (failure: Failure) => boolean;
  readonly coverage?: boolean;
}

export interface VisitReport {
  readonly failures: readonly Failure[];
  /** Why the visit could not be played to its end. */
  readonly obstacle: string | undefined;
  /** The longest that a load, a step or a question took, and that a step's element took to appear. */
  readonly slowest: number;
  readonly longestWait: number;
  /** The paths that the page asked for and did not get, and the addresses elsewhere that it could not load. */
  readonly missing: readonly string[];
  readonly unreached: readonly string[];
  readonly coverage: readonly Coverage[];
}
