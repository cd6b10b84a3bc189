import type { Sources } from "../../text/source.js";

/** The files, and the words of COMMAND if there is one. */
export interface Candidate {
  readonly sources: Sources;
  readonly argv: readonly string[];
}
