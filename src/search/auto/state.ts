// Where auto stands, and where outcomes take it.
import type { Registry } from "../../passes/definition.js";
import type { Draft } from "../../syntax/draft.js";
import { compose, type Edit, editOf } from "../../text/edit.js";
import { keepApart } from "../../text/order.js";
import type { Source, Sources } from "../../text/source.js";
import { afterFailures, afterSuccesses, type Model } from "./model.js";
import { type Move, survivorsOf } from "./moves.js";
import type { Group } from "./rounds.js";
import type { Origin, Shortlist } from "./schedule.js";
import { afterTrials, type Tracing } from "./tracing.js";

export interface State {
  readonly registry: Registry;
  readonly draft: Draft;
  readonly model: Model;
  readonly tracing: Tracing;
  /** For each pass that has made an inquiry, the size of the draft that it last asked about. */
  readonly askedAt?: ReadonlyMap<string, number>;
  /** The answers to the inquiries about this draft, by pass. */
  readonly answers?: ReadonlyMap<string, string> | undefined;
  /** How many trials in a row have held. */
  readonly streak: number;
  /** The moves to try before the passes are asked again. */
  readonly carried?: Shortlist | undefined;
  /** On a detour that has not paid yet, the size of the draft that it left. */
  readonly sizeToBeat?: number | undefined;
}

const movesOf = (groups: readonly Group[]): Move[] => groups.flatMap(({ turns }) => turns.map(({ move }) => move));

/** A cut has no regard for tokens. Any other edit must not join two of them. */
export const editIn = (draft: Draft, { pass, edit }: Move): Edit =>
  pass.effect === "cut" ? edit : keepApart(draft.text, edit);

function mergedEdit(draft: Draft, groups: readonly Group[]): Edit {
  const edits = movesOf(groups).map((move) => editIn(draft, move));
  return edits.length === 1 ? (edits[0] as Edit) : editOf(edits.flat());
}

function withRenames(source: Source, renames: NonNullable<Move["renames"]>): Source {
  const earlier = source.renames.map(
    ([first, last]) => [first, renames.find(([old]) => old === last)?.[1] ?? last] as const,
  );
  return { ...source, renames: [...earlier, ...renames] };
}

/** The files with the edits of all the groups. */
export function candidateOf(draft: Draft, groups: readonly Group[]): Sources {
  const renames = movesOf(groups).flatMap((move) => move.renames ?? []);
  const sources = draft.print(mergedEdit(draft, groups));
  return renames.length > 0 ? sources.map((source) => withRenames(source, renames)) : sources;
}

/** The way to the groups' candidate from the last draft whose tree was needed. */
function originOf({ draft, carried }: State, groups: readonly Group[]): Origin {
  const edit = mergedEdit(draft, groups);
  const prunes = movesOf(groups).every(({ pass }) => pass.effect === "pruned" || pass.effect === "replaced");
  const earlier = carried?.origin;
  return earlier
    ? { ...earlier, edit: compose(earlier.edit, edit), prunes: earlier.prunes && prunes }
    : { draft, edit, prunes };
}

/** The draft of that candidate. Its tree is worked out when it is first needed. */
export function draftOf(state: State, groups: readonly Group[]): Draft {
  const { draft, edit, prunes } = originOf(state, groups);
  return draft.after(edit, candidateOf(state.draft, groups), prunes);
}

export const withFailures = (state: State, groups: readonly Group[]): State => ({
  ...state,
  model: afterFailures(
    state.model,
    groups.map(({ turns }) => turns),
  ),
  tracing: afterTrials(state.tracing, groups.length, false),
  streak: 0,
});

/** The state at `next`, the draft that the groups make together. */
export function withSuccesses(state: State, groups: readonly Group[], next: Draft): State {
  const { carried, sizeToBeat } = state;
  const edit = mergedEdit(state.draft, groups);
  const model = afterSuccesses(
    state.model,
    groups.map(({ turns }) => turns),
    edit,
    next,
  );
  const frees = movesOf(groups).some((move) => move.frees > 0);
  return {
    ...state,
    draft: next,
    model,
    answers: undefined,
    // An answer is good for one draft only, so a pass that has gained by one asks again.
    askedAt: new Map([...(state.askedAt ?? [])].filter(([name]) => name !== groups[0]?.turns[0].move.pass.name)),
    streak: state.streak + 1,
    tracing: afterTrials(state.tracing, 0, frees),
    // What has been freed is on no list yet.
    carried:
      carried && !frees
        ? { ...carried, moves: survivorsOf(carried.moves, edit), origin: originOf(state, groups) }
        : undefined,
    sizeToBeat: sizeToBeat !== undefined && model.marks.size >= sizeToBeat ? sizeToBeat : undefined,
  };
}
