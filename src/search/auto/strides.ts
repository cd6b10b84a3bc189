// While cuts keep holding, each run tells little. So a streak takes ever more of the best cuts in one candidate.
import type { Model } from "./model.js";
import { takesAway } from "./moves.js";
import type { MoveQueue } from "./queue.js";
import { Claims, type Group } from "./rounds.js";
import { nextTurn, type Turn } from "./schedule.js";

/** After this many trials in a row have held, each further one doubles the cuts that go together. */
const LEAST_STREAK = 4;
const MOST_CUTS = 32;
/** In a smaller draft the order of the cuts decides how small the result gets. */
const LEAST_SIZE = 1000;
/** A cut joins if it is this likely, and worth this share of the first. */
const LEAST_CHANCE = 0.6;
const LEAST_SHARE = 0.1;
/** A streak shows that the chances are too low, so cuts go together at lower odds than siblings do. */
const LEAST_ODDS = 0.3;

const isLikelyCut = ({ move, chance }: Turn): boolean =>
  takesAway(move.pass) && move.frees === 0 && !move.repair && chance >= LEAST_CHANCE;

/** A group, with the cuts that a streak lets go with it, each as a group of its own. `admits` says whether one is to be tried. */
export function strideFrom(
  first: Group,
  streak: number,
  queue: MoveQueue,
  model: Model,
  admits: (turn: Turn) => boolean,
): Group[] {
  const [[leader], groups] = [first.turns, [first]];
  if (streak < LEAST_STREAK || model.marks.size < LEAST_SIZE || first.turns.length > 1 || !isLikelyCut(leader))
    return groups;
  const most = Math.min(MOST_CUTS, 2 ** (streak - LEAST_STREAK + 1));
  const claims = new Claims(model.marks.ruler);
  claims.claim(leader.move.edit);
  const floor = { ...leader.rank, worth: LEAST_SHARE * leader.rank.worth };
  const waiting: Turn[] = [];
  let odds = leader.chance;
  queue.sparing(claims.cover, () => {
    while (groups.length < most && waiting.length < MOST_CUTS && odds * LEAST_CHANCE >= LEAST_ODDS) {
      const turn = nextTurn(queue, model, floor);
      if (!turn) break;
      if (!isLikelyCut(turn) || !claims.claim(turn.move.edit)) waiting.push(turn);
      else if (admits(turn)) {
        groups.push({ turns: [turn], chance: turn.chance });
        odds *= turn.chance;
      }
    }
  });
  for (const { rank, move } of waiting) queue.add(rank, move);
  return groups;
}
