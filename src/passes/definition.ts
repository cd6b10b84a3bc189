import type { Grammar } from "../syntax/grammar.js";
import type { Pass } from "./pass.js";
import type { Probing } from "./probes.js";

/** All that the reducer knows of one language. */
export interface LanguageDefinition extends Grammar {
  /** The language's own rewrites. */
  readonly passes?: readonly Pass[];
  /** How its programs are made to report what they do. */
  readonly probing?: Probing | undefined;
}

/** The languages that a search may use. It is handed in, so that nothing below the commands names a language. */
export type Registry = readonly LanguageDefinition[];
