// An edit that has held is tried at all like places at once, nested ones too.
import { estimate, type Model, siblingsOf } from "./model.js";
import type { MoveQueue } from "./queue.js";
import { Claims, EVEN_ODDS, type Group } from "./rounds.js";
import type { Turn } from "./schedule.js";

/** A sibling stays out if its own text is known to be needed, which leaves it less than this share of the first's chance. */
const LEAST_SHARE = 0.3;

/** A turn with as many of its siblings as are likely to hold together. `admits` says whether one is to be tried. */
export function withLikes(first: Turn, queue: MoveQueue, model: Model, admits: (turn: Turn) => boolean): Group {
  const { tried, chance } = siblingsOf(first, model);
  const turns: [Turn, ...Turn[]] = [first];
  const hasRoom = (): boolean => chance ** (turns.length + 1) >= EVEN_ODDS;
  if (tried === 0 || !first.hasShape || first.move.isBulk || !hasRoom()) return { turns, chance: first.chance };
  const claims = new Claims(model.marks.ruler);
  claims.claim(first.move.edit);
  for (const move of queue.movesLike(first.move)) {
    const turn = { ...estimate(move, queue.draft, model), rank: first.rank };
    const isLike = turn.kin === first.kin && turn.chance >= LEAST_SHARE * first.chance;
    if (isLike && claims.claim(move.edit) && admits(turn)) turns.push(turn);
    if (!hasRoom()) break;
  }
  return { turns, chance: turns.length > 1 ? chance ** turns.length : first.chance };
}
