// A move is one edit that a pass offers, as the search handles it.
import { type Effect, effectOf, type Pass, type Proposal, type Stage } from "../../passes/pass.js";
import type { Ruler } from "../../syntax/ruler.js";
import { type Edit, moverOf, replace } from "../../text/edit.js";
import { nonBlankLength } from "../../text/order.js";
import { firstEndingAfter, lengthOf, type Span } from "../../text/spans.js";

export interface Move extends Required<Omit<Proposal, "repair">>, Pick<Proposal, "repair"> {
  readonly pass: Pass;
  /** What the edit is about, such as a node type. */
  readonly subject: string;
  /** The edit joins several that are also offered alone. */
  readonly isBulk: boolean;
  readonly renames: readonly (readonly [string, string])[] | undefined;
  /** The result is known to have more syntax errors than the draft. */
  readonly faulty: boolean;
  /** How much other text the names that it takes away keep in the file, once that has been worked out. */
  readonly retained?: number;
  /** The kinds of the names that it leaves undeclared, once that has been worked out. */
  readonly dangling?: readonly string[];
}

export const moveOf = (
  { edit, boost = 1, variant = "", frees = 0, repair }: Proposal,
  pass: Pass,
  subject: string,
  isBulk = false,
  renames?: Move["renames"],
): Move => ({ edit, boost, variant, frees, repair, pass, subject, isBulk, renames, faulty: false });

/** A failed edit tells only of others in its own family. All that take something away are this one. */
export const REMOVAL = "removal";

const KEEPING: ReadonlySet<Effect> = new Set(["rewritten", "respelled", "bypassed"]);

export const takesAway = (pass: Pass): boolean => !KEEPING.has(effectOf(pass));

export const familyOf = (pass: Pass, variant = ""): string => (takesAway(pass) ? REMOVAL : `${pass.name} ${variant}`);

/** A cut in bulk goes before all others while it is worth this share of the draft. */
const BULK_SHARE = 0.04;

export const stageOf = ({ stage = "structure" }: Pass, worth: number, size: number): Stage =>
  stage === "bulk" && worth < BULK_SHARE * size ? "structure" : stage;

/** An edit that keeps the size may still clear the way for others, so it counts for a little. */
const GAIN_OF_A_SWAP = 0.5;

/** How much smaller a move makes the draft, with what it is expected to free. */
export function gainOf({ edit, frees, retained = 0 }: Move, ruler: Ruler): number {
  let gain = frees + retained;
  for (const splice of edit) gain += lengthOf(ruler(splice)) - nonBlankLength(splice.text);
  return gain === 0 && edit.some(({ text }) => text.trim() !== "") ? GAIN_OF_A_SWAP : gain;
}

/** The moves that `edit` leaves alone, as they lie after it. */
export function survivorsOf(moves: readonly Move[], edit: Edit): Move[] {
  const move = moverOf(edit);
  // Neighbours can share a separator, so they clash too.
  const clashes = ({ start, end }: Span): boolean =>
    (edit[firstEndingAfter(edit, start - 1)]?.start ?? Number.POSITIVE_INFINITY) <= end;
  return moves
    .filter((other) => !other.renames && !other.edit.some(clashes))
    .map((other) => ({
      ...other,
      repair: undefined,
      edit: other.edit.map((splice) => replace(move(splice), splice.text)),
    }));
}
