import type { Package } from "../../inputs/packages.js";
import type { Sources } from "../../text/source.js";

/** The files, and the words of COMMAND if there is one. */
export interface Candidate {
  readonly sources: Sources;
  readonly argv: readonly string[];
  /** What a run is not to see of the installed packages, by absolute paths. */
  readonly hides?: readonly string[];
  /** The packages that the result names, once they are known better than from the first run. */
  readonly needs?: readonly Package[];
}
