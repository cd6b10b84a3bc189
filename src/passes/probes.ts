// What a language supplies so that its programs can be traced.
import type { Draft } from "../syntax/draft.js";
import type { Node } from "../syntax/tree.js";
import type { Splice } from "../text/edit.js";
import type { Span } from "../text/spans.js";

/** The environment variable that names the file to which a program appends its events. */
export const TRACE_VARIABLE = "COPPICE_TRACE";

/**
 * Starts each event, so that events can be told from a program's own output. One event is one line:
 * - `MARK:PROCESS`: a recorder starts. Recorders that name the same process, one after the other, are one execution.
 * - `MARK12`: probe 12 is reached for the 1st, 2nd, 4th, 8th… time.
 * - `MARK12 LITERAL`: probe 12 gives another value than before, with `?` for one that has no short literal.
 */
export const MARK = "~c~";

/** Text around a node that reports on it. It works with or without any other probe. */
export interface Probe {
  readonly node: Span;
  readonly isStatement: boolean;
  /** It tells only a value, and is left out of a large draft. */
  readonly isDetail: boolean;
  /** Where the opening goes, if not at the node's start. */
  readonly at?: number;
  readonly opening: (id: number) => string;
  readonly closing: string;
}

/** What keeps a hot loop quick, and a report short. */
export interface Allowance {
  /** The number of probes in all files. */
  readonly probes: number;
  /** How many values each probe may report. */
  readonly samples: number;
  /** A value is reported even where it is the same as the one before. */
  readonly repeats?: boolean;
  /** After this much text, only first hits are reported. */
  readonly bytes: number;
}

export interface Probing {
  /** The probes of one tree of the language, in text order, the outer before the inner. */
  readonly probes: (root: Node, draft: Draft) => Probe[];
  /** The probes of a file that is too large for a tree. They tell only which of its functions are entered. */
  readonly coarseProbes?: (root: Node, draft: Draft) => Probe[];
  /** Inserts the code that the tree's probes call. */
  readonly recorder: (root: Node, draft: Draft, allowance: Allowance) => Splice;
}
