import type { Draft } from "../syntax/draft.js";
import type { Node } from "../syntax/tree.js";
import type { Edit } from "../text/edit.js";
import type { Span } from "../text/spans.js";

interface Hints {
  /** Scales the pass's chance for this offer. */
  readonly boost?: number;
  /** Tells apart a pass's ways of editing the same text. The search learns each one's chance. */
  readonly variant?: string;
}

/** One edit. */
export interface Proposal extends Hints {
  readonly edit: Edit;
  /** How much other text the edit is expected to make needless. An edit that grows the file for this is a detour. */
  readonly frees?: number;
  /** The edit again, but sparing what a compiler misses in its result. Nothing if the errors name no such thing. */
  readonly repair?: ((errors: string) => Proposal | undefined) | undefined;
}

/** Many like edits that may hold together. The search tries all of them at once, then halves, down to single parts. */
export interface Choice<Part extends Span = Span> extends Hints {
  /** In text order, without overlaps. */
  readonly parts: readonly Part[];
  combine(parts: readonly Part[]): Edit;
  /** The `repair` of the edit that some parts combine to. */
  repair?(parts: readonly Part[]): Proposal["repair"];
  /** `combine` spares what the parts that stay need. So where it gives nothing, fewer parts give nothing either. */
  readonly isClosed?: boolean;
  /** The identifiers that the edit renames, each with its new name. */
  renames?(parts: readonly Part[]): readonly (readonly [string, string])[];
}

/** Offers that are costly to work out. They wait until the search has nothing that gains more than `reach`. */
export interface Deferred {
  readonly reach: number;
  readonly offers: () => Iterable<Offer>;
}

/** Rewrites are costly to work out and gain little, so they wait until nothing else is worth more than this. */
export const REWRITE_REACH = 60;

export type Offer = Proposal | Choice | Deferred;

/**
 * A stage starts when the ones before it have nothing left. `bulk` is for cuts that make all other work cheaper, and has
 * only those that are worth a good share of the draft: the others count as `structure`. The later stages gain less, and leave text that is harder to
 * work on: `polish` gives up good style, `spelling` the names, and `lexical` the grammar. `sweep` is the search's own,
 * for the edits that seemed hopeless. `finish` gives up the last of what keeps edits safe.
 */
export const STAGES = ["bulk", "structure", "polish", "spelling", "lexical", "sweep", "finish"] as const;
export type Stage = (typeof STAGES)[number];

/**
 * What a pass does to the text, which tells the search what to conclude when an edit fails.
 * - `pruned`: whole nodes go.
 * - `replaced`: whole nodes become stand-ins.
 * - `unwrapped`: the text around a node goes.
 * - `bypassed`: text goes whose parts mostly need each other, so that their own failures do not count against it.
 * - `cut`: text goes, with no regard for nodes.
 * - `rewritten`: text moves or changes form, and nothing that it does is meant to be lost.
 * - `respelled`: only names or marks change, and the tree keeps its shape.
 */
export type Effect = "pruned" | "replaced" | "unwrapped" | "bypassed" | "cut" | "rewritten" | "respelled";

/** A pure function from a tree to edits. The search refuses those that do not shrink the text, so a pass need not check. */
export interface Pass {
  readonly name: string;
  /** The node types that the pass starts from, or "root" for once in each draft. Default: every named node. */
  readonly on?: readonly string[] | "root";
  /** How likely an edit is to hold, before the search has learned anything. */
  readonly chance: number;
  /** Default: "rewritten". */
  readonly effect?: Effect;
  /** A rewrite of the root that may gain more than `REWRITE_REACH`, and so does not wait. */
  readonly isUrgent?: boolean;
  /** Its edits are not worth a last try once others have failed on the same text. */
  readonly isNotSwept?: boolean;
  /** Its edits seldom hold, so they are given up once a few in a row have failed. */
  readonly isLongShot?: boolean;
  /** It offers nothing until a run has told what the program does. */
  readonly readsTrace?: boolean;
  /** It reads what a compiler says of the draft with this edit. Nothing where that is not worth asking. */
  readonly inquiry?: (draft: Draft) => Edit | undefined;
  /** Default: "structure". */
  readonly stage?: Stage;
  /** `answer` is what the compiler has said to the inquiry, if it has been asked about this draft. */
  readonly offers: (node: Node, draft: Draft, answer?: string) => Iterable<Offer>;
}

export const effectOf = ({ effect = "rewritten" }: Pass): Effect => effect;

/** A choice of parts, or nothing if there are none. */
export const choiceOf = <Part extends Span>(
  parts: readonly Part[],
  combine: (parts: readonly Part[]) => Edit,
  hints: Hints = {},
): Offer[] => (parts.length > 0 ? [{ parts, combine, ...hints } satisfies Choice<Part>] : []);
