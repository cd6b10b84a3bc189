// Whose turn it is: which moves are worth a run, and in what order.
import type { Draft } from "../../syntax/draft.js";
import type { Edit } from "../../text/edit.js";
import { type Estimate, estimate, type Model } from "./model.js";
import { gainOf, type Move, stageOf } from "./moves.js";
import type { MoveQueue, Rank } from "./queue.js";

/** Edits less likely than this wait until the likelier ones of their stage are done, whatever they would gain. */
const DOUBTFUL_CHANCE = 0.06;
/** An edit is worth a run if it is at least this likely, or is expected to gain this share of the draft. */
const LEAST_CHANCE = 0.02;
const LEAST_SHARE = 0.002;
/** In a draft of a few dozen units any edit is worth that share, so it must be worth this many units too. */
const LEAST_WORTH = 0.5;
/** Marks mislead now and then, so in a draft up to this size the edits that they rule out get a last try. */
const SWEEP_LIMIT = 4000;
/** An edit that is less likely than this waits for that last try, and is not made again after each change. */
const SWEPT_BELOW = 0.015;

/** A removal is about this likely while nothing speaks against it. */
const TIDYING_CHANCE = 0.3;
const LIKELY = 0.5;

/** A queue that took this little effort is simply made anew after a success. */
const CHEAP_EFFORT = 400;
/** Of a dearer one, a move is carried over for each this much effort, up to a bound past which moves are too stale. */
const EFFORT_PER_CARRIED = 60;
const MOST_CARRIED = 48;

/** A move whose turn has come. */
export interface Turn extends Estimate {
  readonly rank: Rank;
}

function rankOf({ move, chance, hope, lastHope }: Estimate, { marks }: Model, leastWorth: number): Rank | undefined {
  const worth = chance * gainOf(move, marks.ruler);
  const ownWorth = worth - chance * (move.retained ?? 0);
  const isHopeful = hope >= LEAST_CHANCE || ownWorth >= Math.max(LEAST_WORTH, LEAST_SHARE * marks.size);
  // A stray statement or property puzzles a reader, however short it is.
  const isTidying = move.pass.effect === "pruned" && chance >= TIDYING_CHANCE;
  const isSweepable = lastHope >= LEAST_CHANCE && marks.size <= SWEEP_LIMIT;
  const isLeftToSweep = isSweepable && chance < SWEPT_BELOW;
  if (isHopeful && !isLeftToSweep && (leastWorth === 0 || worth >= leastWorth || isTidying)) {
    return { stage: stageOf(move.pass, worth, marks.size), doubtful: chance < DOUBTFUL_CHANCE, worth };
  }
  // Of all last tries, those that hold are mostly removals, likely rewrites, and edits that free a declaration.
  const { pass, retained = 0 } = move;
  const isWorthIt = leastWorth === 0 || pass.effect === "pruned" || pass.chance >= LIKELY || retained > 0;
  // Those that have waited longest go first, so that a success does not start the sweep all over.
  return isSweepable && isWorthIt ? { stage: "sweep", worth: lastHope } : undefined;
}

/** Takes the best move off the queue, down to `floor`. A move's place there is only a bound until it has been estimated. */
export function nextTurn(queue: MoveQueue, model: Model, floor?: Rank): Turn | undefined {
  for (let move = queue.next(floor); move; move = queue.next(floor)) {
    const guess = estimate(move, queue.draft, model);
    const rank = rankOf(guess, model, queue.draft.settings.leastWorth ?? 0);
    if (!rank) continue;
    if (queue.isBest(rank, floor)) return { ...guess, rank };
    queue.add(rank, move);
  }
  return undefined;
}

/** How a draft came from an earlier one. */
export interface Origin {
  readonly draft: Draft;
  readonly edit: Edit;
  readonly prunes: boolean;
}

/** Moves that are carried over from an earlier draft. While they last, no tree is needed, and no names. */
export interface Shortlist {
  readonly moves: readonly Move[];
  /** Below this rank the new draft may offer better ones. */
  readonly floor: Rank;
  /** All that has held since the passes were asked. */
  readonly origin?: Origin | undefined;
}

/** The best moves that are left on the queue, which keeps them. It may itself have been made of an `earlier` list. */
export function shortlistOf(queue: MoveQueue, model: Model, earlier: Shortlist | undefined): Shortlist | undefined {
  const earned = queue.effort < CHEAP_EFFORT ? 0 : Math.floor(queue.effort / EFFORT_PER_CARRIED);
  const turns: Turn[] = [];
  while (turns.length < Math.min(MOST_CARRIED, earlier ? MOST_CARRIED : earned)) {
    const turn = nextTurn(queue, model);
    if (!turn) break;
    turns.push(turn);
  }
  for (const { rank, move } of turns) queue.add(rank, move);
  const last = turns.at(-1)?.rank;
  const moves = turns.map(({ move, dangling }) => ({ ...move, dangling }));
  return last && { floor: { ...last, worth: last.worth / 2 }, ...earlier, moves };
}
