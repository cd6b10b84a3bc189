import type { Registry } from "../../passes/definition.js";
import { layout } from "../../passes/layout.js";
import type { Draft } from "../../syntax/draft.js";
import { keepApart, shrinks } from "../../text/order.js";
import type { Source, Sources } from "../../text/source.js";
import { halve } from "../halve.js";
import { mapSearch, type Search } from "../search.js";
import { Marks } from "./marks.js";
import {
  afterFailure,
  afterRefusal,
  afterSuccess,
  type Estimate,
  estimate,
  gainOf,
  type Knowledge,
  type Move,
  REMOVAL,
  survivorsOf,
} from "./moves.js";
import { MoveQueue, outranks, type Rank } from "./queue.js";

/** Edits less likely than this wait until the likelier ones are done, whatever they would gain. */
const DOUBTFUL_CHANCE = 0.06;
/** An edit is worth a run if it is at least this likely, or is expected to gain this share of the draft. */
const LEAST_CHANCE = 0.02;
const LEAST_SHARE = 0.002;
/** Marks mislead now and then, so in a draft up to this size the edits that they rule out get a last try. */
const SWEEP_LIMIT = 4000;
const LEAST_LAST_HOPE = 0.02;

/** How many edits may be worked out for each run, and how many in all before it pays to carry some over. */
const EFFORT_PER_RUN = 60;
const CHEAP_EFFORT = 400;
const LONGEST_SHORTLIST = 48;

/** Up to this size a candidate is parsed before it is run, to refuse new syntax errors. Blind cuts are checked for longer. */
const CHECK_LIMIT = 1500;
const CUT_CHECK_LIMIT = 20_000;
/** Above this size, the tree after pruning is derived from the old one instead of parsed. */
const RESHAPE_ABOVE = 4000;
/** How much text may be parsed and refused between two runs. Ctrl-C has to wait for that. */
const MOST_REFUSED = 400_000;
/** An outline is kept while its cuts are expected to gain this share of the draft. Then the parser is tried again. */
const LEAST_COARSE_SHARE = 0.05;

const isWornOut = (draft: Draft, { worth }: Rank, { failures }: Knowledge): boolean =>
  draft.isReshaped && draft.isOutlined && worth < LEAST_COARSE_SHARE * failures.size;

function isChecked({ pass, faulty }: Move, { text, settings }: Draft): boolean {
  if (faulty || settings.languages.size === 0 || pass.effect === "respelled") return false;
  return text.length <= (pass.effect === "cut" ? CUT_CHECK_LIMIT : CHECK_LIMIT);
}

function withRenames(source: Source, renames: NonNullable<Move["renames"]>): Source {
  const earlier = source.renames.map(
    ([first, last]) => [first, renames.find(([old]) => old === last)?.[1] ?? last] as const,
  );
  return { ...source, renames: [...earlier, ...renames] };
}

/** The draft that a move makes. Its tree is worked out when it is first needed. */
function played({ edit, renames, pass }: Move, draft: Draft): Draft {
  const sources = draft.print(edit).map((source) => (renames ? withRenames(source, renames) : source));
  const reshapes = (pass.effect === "pruned" || pass.effect === "replaced") && draft.text.length > RESHAPE_ABOVE;
  return draft.next(sources, reshapes ? edit : undefined);
}

/** As much of a readable layout as the test agrees to. It stands outside the order, so nothing comes after it. */
function tidy(draft: Draft): Search<Sources> {
  const splices = layout(draft);
  return mapSearch(halve(splices, { pass: "layout", oneRound: true }), (left) => {
    const unmade = new Set(left);
    return draft.print(splices.filter((splice) => !unmade.has(splice)));
  });
}

/** A move whose turn has come. */
interface Turn {
  readonly move: Move;
  readonly guess: Estimate;
  readonly rank: Rank;
}

function rankOf(move: Move, guess: Estimate, { failures }: Knowledge): Rank | undefined {
  const stage = move.pass.stage ?? "structure";
  const worth = guess.chance * gainOf(move.edit, failures);
  if (guess.hope >= LEAST_CHANCE || worth >= LEAST_SHARE * failures.size) {
    return { stage, doubtful: guess.chance < DOUBTFUL_CHANCE, worth };
  }
  // Those that have waited longest go first, so that a success does not start the sweep all over.
  return guess.lastHope >= LEAST_LAST_HOPE && failures.size <= SWEEP_LIMIT
    ? { stage: "sweep", worth: guess.lastHope }
    : undefined;
}

/** Takes the best move off the queue. A move's place there is only a bound until it has been estimated. */
function nextTurn(queue: MoveQueue, knowledge: Knowledge): Turn | undefined {
  for (let move = queue.next(); move; move = queue.next()) {
    const guess = estimate(move, queue.draft, knowledge);
    const rank = rankOf(move, guess, knowledge);
    if (!rank) continue;
    if (!queue.hasBetterThan(rank)) return { move, guess, rank };
    queue.add(rank, move);
  }
  return undefined;
}

/** The best moves that are left on the queue, which keeps them. */
function runnersUp(queue: MoveQueue, knowledge: Knowledge, count: number): Turn[] {
  const turns: Turn[] = [];
  while (turns.length < count) {
    const turn = nextTurn(queue, knowledge);
    if (!turn) break;
    turns.push(turn);
  }
  for (const { rank, move } of turns) queue.add(rank, move);
  return turns;
}

/** Moves that are carried over from an earlier draft, and the rank below which the new draft may offer better ones. */
interface Shortlist {
  readonly moves: readonly Move[];
  readonly floor: Rank;
}

/** The dearer an queue has been to work out, the more of it is used up before the next. */
function shortlistOf(queue: MoveQueue, knowledge: Knowledge, floor: Rank | undefined): Shortlist | undefined {
  const earned = queue.effort < CHEAP_EFFORT ? 0 : Math.floor(queue.effort / EFFORT_PER_RUN);
  const turns = runnersUp(queue, knowledge, Math.min(LONGEST_SHORTLIST, floor ? LONGEST_SHORTLIST : earned));
  const last = turns.at(-1)?.rank;
  return last && { moves: turns.map(({ move }) => move), floor: floor ?? { ...last, worth: last.worth / 2 } };
}

function* explore(draft: Draft, start: Knowledge, carried?: Shortlist): Search<Sources> {
  const queue = new MoveQueue(draft, start.failures, start.registry);
  if (carried) for (const move of carried.moves) queue.propose(move);
  else queue.open();
  let [knowledge, refused] = [start, 0];

  for (let turn = nextTurn(queue, knowledge); turn; turn = nextTurn(queue, knowledge)) {
    const { move: offered, guess, rank } = turn;
    if (isWornOut(draft, rank, knowledge)) return yield* explore(draft.next(draft.sources), knowledge);
    if (carried && outranks(carried.floor, rank)) break;
    const move = offered.pass.effect === "cut" ? offered : { ...offered, edit: keepApart(draft.text, offered.edit) };
    if (move.edit.some((splice) => draft.isLocked(splice)) || !shrinks(draft.text, move.edit)) continue;
    const next = played(move, draft);
    if (next.sources.length === 0) continue;
    if (!guess.refused && refused < MOST_REFUSED && isChecked(move, draft) && next.faults > draft.faults) {
      refused += next.text.length;

      knowledge = afterRefusal(knowledge, guess);
      queue.add(rank, { ...offered, faulty: true });
      continue;
    }
    const [before, shortlist] = [knowledge, shortlistOf(queue, knowledge, carried?.floor)];
    yield {
      candidate: next.sources,
      pass: move.pass.name,
      chance: guess.chance,
      ifShows: () =>
        explore(
          next,
          afterSuccess(before, move, guess, next),
          shortlist && { ...shortlist, moves: survivorsOf(shortlist.moves, move.edit) },
        ),
    };
    [knowledge, refused] = [afterFailure(knowledge, guess), 0];
  }
  if (carried) yield* explore(draft, knowledge);
  else yield* draft.isReshaped ? explore(draft.next(draft.sources), knowledge) : tidy(draft);
}

/**
 * The default search. One queue holds the edits of all passes, ordered by what each would remove times its chance.
 * Chances are learned during the run: from where edits have failed, and from which kinds have been holding.
 */
export function* auto(draft: Draft, registry: Registry): Search<Sources> {
  yield* explore(draft, { failures: Marks.first(draft, REMOVAL), record: new Map(), registry });
}
