// Where much must stay, edits at different places say little about each other. So they are tried side by side on one
// base, and those that hold are merged. A round depends on the outcomes so far, never on the number of jobs.
import { holds, lengthWithin, type Span } from "../../text/spans.js";
import { type Model, siblingsOf } from "./model.js";
import { scatteredPlaces } from "./needs.js";
import type { MoveQueue } from "./queue.js";
import { nextTurn, type Turn } from "./schedule.js";

/** Both halves of each place's surroundings can be tried at once. */
const TRIALS_PER_PLACE = 2;
/**
 * An edit that is worth much less than the round's best waits, since the round may well remove its text. The more places
 * there are, the less likely that is: the least share of the best's worth is this, divided by the round's width.
 */
const WORTH_SPREAD = 4.5;
/** An edit that takes mentions away may free text anywhere, so few go beside it, and only those of this share of its worth. */
const RETAINING_WIDTH = 4;
const RETAINING_SHARE = 0.4;
/** Siblings are tried together while they all hold at these odds. That is where a run tells the most. */
export const EVEN_ODDS = 0.5;
/** For each sibling that has had an outcome, a round has at most this many trials of the others. */
const TRIALS_PER_TRIED_SIBLING = 3;

/** Edits that are tried in one candidate: one alone, or siblings. */
export interface Group {
  readonly turns: readonly [Turn, ...Turn[]];
  readonly chance: number;
}

/** The text that the edits of a round change. */
export class Claims {
  /** In text order, and measured, so that edits which share only white space do not clash. */
  readonly #spans: Span[] = [];

  constructor(private readonly ruler: (span: Span) => Span) {}

  readonly cover = (span: Span): boolean => holds(this.#spans, this.ruler(span));

  /** Claims the spans, unless one of them clashes with an earlier claim. */
  claim(spans: readonly Span[]): boolean {
    const measured = spans.map(this.ruler);
    const clashes = ({ start, end }: Span): boolean =>
      start < end
        ? lengthWithin(this.#spans, { start, end }) > 0
        : holds(this.#spans, { start: start - 1, end: end + 1 });
    if (measured.some(clashes)) return false;
    this.#spans.push(...measured.filter(({ start, end }) => start < end));
    this.#spans.sort((a, b) => a.start - b.start);
    return true;
  }
}

/**
 * Takes a round off the queue: `first`, and the best moves that change other text. `admits` says whether one is to be
 * tried. Of siblings that have had no outcome, one goes ahead and the others wait for it. Nothing while edits go one by one.
 */
export function roundFrom(
  first: Turn,
  queue: MoveQueue,
  model: Model,
  admits: (turn: Turn) => boolean,
): Group[] | undefined {
  // Fresh names are the same for each renaming.
  const places = first.move.renames ? undefined : scatteredPlaces(model);
  if (places === undefined) return undefined;
  const width = Math.min(TRIALS_PER_PLACE * places, first.move.retained ? RETAINING_WIDTH : Number.POSITIVE_INFINITY);
  const claims = new Claims(model.marks.ruler);
  const groups: { turns: [Turn, ...Turn[]]; chance: number }[] = [];
  const byKin = new Map<string, typeof groups>();
  const waiting: Turn[] = [];
  const probed = new Set<Span | undefined>();
  const place = (turn: Turn): void => {
    const { tried, chance, patience } = siblingsOf(turn, model);
    const kin = byKin.get(turn.kin) ?? [];
    const last = kin.at(-1);
    const joins = last !== undefined && !turn.suspect && tried > 0 && chance ** (last.turns.length + 1) >= EVEN_ODDS;
    // What comes of one cut in a mark all but settles the rest of it.
    const isSecond = turn.suspect !== undefined && probed.has(turn.suspect);
    if (turn.move.renames || isSecond || !claims.claim(turn.move.edit)) return void waiting.push(turn);
    probed.add(turn.suspect);
    const room = Math.min(TRIALS_PER_TRIED_SIBLING * tried, Math.max(0, patience - 1));
    // Cuts in bulk differ too much for one to speak for the others, unless they are mere runs of characters.
    const isAlike = !turn.move.isBulk || turn.rank.stage === "lexical";
    if (!joins && kin.length > room && isAlike) return void waiting.push(turn);
    if (turn !== first && !admits(turn)) return;
    if (joins) {
      last.turns.push(turn);
      last.chance = chance ** last.turns.length;
      return;
    }
    const group: (typeof groups)[number] = { turns: [turn], chance: turn.chance };
    groups.push(group);
    byKin.set(turn.kin, [...kin, group]);
  };

  const floor = {
    ...first.rank,
    worth: first.rank.worth * (first.move.retained ? RETAINING_SHARE : WORTH_SPREAD / width),
  };
  queue.sparing(claims.cover, () => {
    for (
      let turn: Turn | undefined = first;
      turn;
      turn = groups.length < width ? nextTurn(queue, model, floor) : undefined
    )
      place(turn);
  });
  for (const { rank, move } of waiting) queue.add(rank, move);
  return groups;
}
