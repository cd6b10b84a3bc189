// One edit with its chance of holding, and what its outcome teaches.
import type { Registry } from "../../passes/definition.js";
import type { Effect, Pass, Proposal } from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import { type Edit, moverOf, replace } from "../../text/edit.js";
import { nonBlankLength } from "../../text/order.js";
import { firstEndingAfter, lengthOf, type Span } from "../../text/spans.js";
import type { Footprint, Marks } from "./marks.js";
import { factorOf, recorded, type TrackRecord, type Trait } from "./record.js";

/** The family of the edits that take something away. */
export const REMOVAL = "removal";

/** All that the search has learned. */
export interface Knowledge {
  readonly failures: Marks;
  readonly record: TrackRecord;
  readonly registry: Registry;
}

export interface Move extends Required<Omit<Proposal, "frees">> {
  readonly pass: Pass;
  /** What the edit is about, such as a node type. */
  readonly subject: string;
  /** The edit joins several that are also offered alone. */
  readonly isBulk: boolean;
  readonly renames: readonly (readonly [string, string])[] | undefined;
  /** The result is known to have more syntax errors than the draft. */
  readonly faulty: boolean;
}

export const moveOf = (
  { edit, boost = 1, variant = "" }: Proposal,
  pass: Pass,
  subject: string,
  isBulk = false,
  renames?: Move["renames"],
): Move => ({ edit, boost, variant, pass, subject, isBulk, renames, faulty: false });

export interface Estimate {
  readonly chance: number;
  /** The chance again, but with little regard for how other edits have fared. A bad streak must not end the search. */
  readonly hope: number;
  /** How far the edit deserves a last try, when none is left that is likely. */
  readonly lastHope: number;
  readonly footprint: Footprint;
  readonly traits: readonly Trait[];
  /** How sure a failure would make it that the edit took away something needed. */
  readonly strength: number;
  /** The edit is remembered not to parse. */
  readonly refused: boolean;
}

/** How likely an edit is to hold if the text that it changes is not needed. */
const SOUNDNESS: Readonly<Record<Effect, number>> = {
  pruned: 0.97,
  replaced: 0.8,
  unwrapped: 0.8,
  cut: 0.9,
  rewritten: 0.95,
  respelled: 0.99,
};

/** Flaws that some tests mind and others do not, each with how likely a test is to put up with it. */
const DANGLING_TOLERANCE = 0.4;
const SYNTAX_TOLERANCE = 0.15;
const FLAW_WEIGHT = 0.15;
const MOST_CHANCE = 0.95;

const takesAway = ({ effect }: Pass): boolean => effect !== "rewritten" && effect !== "respelled";

export const familyOf = (pass: Pass, variant = ""): string => (takesAway(pass) ? REMOVAL : `${pass.name} ${variant}`);

/** How much smaller an edit makes the draft. One that keeps the size may still clear the way for others. */
export function gainOf(edit: Edit, { ruler }: Marks): number {
  let gain = 0;
  for (const splice of edit) gain += lengthOf(ruler(splice)) - nonBlankLength(splice.text);
  return gain === 0 && edit.some(({ text }) => text.trim() !== "") ? 0.5 : gain;
}

export function estimate(move: Move, draft: Draft, { failures, record }: Knowledge): Estimate {
  const { pass, edit, variant, boost } = move;
  const dangling = takesAway(pass) ? [...draft.names.danglingKinds(edit)] : [];
  // An edit that no longer leaves a name dangling is a new edit.
  const signature = `${takesAway(pass) ? edit.map(({ text }) => text.trim()).join("") : ""} ${dangling}`;
  const footprint = { family: familyOf(pass, variant), spans: edit, signature };
  const { factor, precedent, novelty, refused } = failures.judge(footprint);

  const flaws = dangling.map((kind) => ({ name: `dangling ${kind}`, weight: FLAW_WEIGHT, usual: DANGLING_TOLERANCE }));
  if (move.faulty || refused) flaws.push({ name: "syntax", weight: FLAW_WEIGHT, usual: SYNTAX_TOLERANCE });
  const tolerance = flaws.reduce((product, flaw) => product * Math.min(1, flaw.usual * factorOf(record, flaw)), 1);
  const habits: Trait[] = [
    { name: `${pass.name} ${variant}`, weight: 3 },
    { name: `${pass.name} ${variant} ${move.subject}`, weight: 1.5 },
    ...(precedent ? [{ name: precedent, weight: 1 }] : []),
  ];
  const unneeded = Math.min(MOST_CHANCE, pass.chance * boost * factor);
  const learned = habits.reduce((product, habit) => product * factorOf(record, habit), unneeded);
  const sound = SOUNDNESS[pass.effect] * tolerance * Math.min(1, Math.sqrt(boost));
  // A name that the test needed stays needed, whatever else changes.
  const isRenamedAgain = pass.effect === "respelled" && precedent === "same";
  const isSweepable =
    !move.isBulk && pass.effect !== "respelled" && pass.effect !== "cut" && tolerance > SYNTAX_TOLERANCE;
  return {
    chance: Math.min(MOST_CHANCE, learned) * tolerance,
    hope: isRenamedAgain ? 0 : Math.max(learned, pass.effect === "cut" ? 0 : unneeded / 2) * tolerance,
    lastHope: isSweepable ? novelty * pass.chance * boost * tolerance : 0,
    footprint,
    traits: [...flaws, ...habits],
    strength: (sound * (1 - unneeded)) / (1 - unneeded * sound),
    refused,
  };
}

export const afterFailure = (
  { failures, record, registry }: Knowledge,
  { footprint, strength, traits, chance }: Estimate,
): Knowledge => ({
  registry,
  failures: failures.with(footprint, strength),
  record: recorded(record, traits, chance, false),
});

export const afterRefusal = (knowledge: Knowledge, { footprint }: Estimate): Knowledge => ({
  ...knowledge,
  failures: knowledge.failures.with(footprint, 0, true),
});

export const afterSuccess = (
  { failures, record, registry }: Knowledge,
  { edit, pass }: Move,
  { traits, chance }: Estimate,
  next: Draft,
): Knowledge => ({
  registry,
  failures: failures.after(edit, next, pass.effect === "respelled"),
  record: recorded(record, traits, chance, true),
});

/** The moves that `edit` leaves alone, as they lie after it. */
export function survivorsOf(moves: readonly Move[], edit: Edit): Move[] {
  const move = moverOf(edit);
  // Neighbours can share a separator, so they clash too.
  const clashes = ({ start, end }: Span): boolean =>
    (edit[firstEndingAfter(edit, start - 1)]?.start ?? Number.POSITIVE_INFINITY) <= end;
  return moves
    .filter((other) => !other.renames && !other.edit.some(clashes))
    .map((other) => ({ ...other, edit: other.edit.map((splice) => replace(move(splice), splice.text)) }));
}
