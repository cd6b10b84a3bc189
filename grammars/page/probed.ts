import type { Edit, Splice } from "../../src/text/edit.js";

/** One script or stylesheet with probes, which have numbers. */
export interface Probed {
  readonly probes: readonly Splice[];
  /** The edits that remove what is not used, given the probes that were reached. Each may hold without the others. */
  unused(reached: ReadonlySet<number>): Edit[];
}
