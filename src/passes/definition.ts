import type { Grammar } from "../syntax/grammar.js";
import type { Pass } from "./pass.js";

/** All that the reducer knows of one language. */
export interface LanguageDefinition extends Grammar {
  /** The language's own rewrites. */
  readonly passes?: readonly Pass[];
}

/** The languages that a search may use. It is handed in, so that nothing below the commands names a language. */
export type Registry = readonly LanguageDefinition[];
