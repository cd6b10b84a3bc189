import type { Draft } from "../syntax/draft.js";
import type { Grammar } from "../syntax/grammar.js";
import type { Edit } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import type { Span } from "../text/spans.js";
import type { Inspection } from "./inspection.js";
import type { Pass } from "./pass.js";
import type { Probing } from "./probes.js";

/** A mention of a name, with its share of the text that has to stay for as long as the name is mentioned. */
export interface Retainer extends Span {
  readonly size: number;
  /** Where the name was last declared. An edit that takes that away too has counted its text already. */
  readonly declaredAt: number;
}

/** All that the reducer knows of one language. */
export interface LanguageDefinition extends Grammar {
  /** The language's own rewrites. */
  readonly passes?: readonly Pass[];
  /** The rewrites for a program that has to run as its standard says, given the usual ones. */
  readonly passesIfExecuted?: (usual: readonly Pass[]) => readonly Pass[];
  /** An edit that takes one away counts as gaining its size, so users are reduced before what they use. */
  readonly retainers?: (draft: Draft) => readonly Retainer[];
  /** Adds to an edit what the compiler then insists on, as Go wants an import to go with its last use. */
  readonly complete?: (edit: Edit, draft: Draft) => Edit;
  /** The kinds of code in a draft that are sure to fail when they run. */
  readonly runTimeFlawsIn?: (draft: Draft) => readonly string[];
  /** The names of the files that configure its tools. They are reduced last: without them each run may take longer. */
  readonly configuration?: RegExp;
  /** The files in as few folders as may be, with their imports to match. Nothing if none can move. */
  readonly flatten?: (draft: Draft) => Sources | undefined;
  /** How its programs are made to report what they do. */
  readonly probing?: Probing | undefined;
  /** How tools find undefined behaviour in its programs. */
  readonly inspection?: Inspection;
}

/** The languages that a search may use. It is handed in, so that nothing below the commands names a language. */
export type Registry = readonly LanguageDefinition[];
