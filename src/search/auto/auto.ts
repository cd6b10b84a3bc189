import type { Registry } from "../../passes/definition.js";
import { instrumented } from "../../passes/instrument.js";
import { layout } from "../../passes/layout.js";
import type { Pass } from "../../passes/pass.js";
import type { Draft } from "../../syntax/draft.js";
import { rulerOf } from "../../syntax/ruler.js";
import { shrinks } from "../../text/order.js";
import type { Sources } from "../../text/source.js";
import { andThenAs, mapSearch } from "../compose.js";
import { halve } from "../halve.js";
import type { Search, Step, Trial } from "../search.js";
import { configurationOf, holding, isHolding, isPastStructure, manglesSettings, released } from "./configuration.js";
import { withLikes } from "./likes.js";
import { afterRefusal, priorOf } from "./model.js";
import { gainOf, type Move, moveOf } from "./moves.js";
import { MoveQueue } from "./queue.js";
import { type Group, roundFrom } from "./rounds.js";
import { nextTurn, shortlistOf, type Turn } from "./schedule.js";
import { candidateOf, draftOf, editIn, type State, withFailures, withSuccesses } from "./state.js";
import { strideFrom } from "./strides.js";
import { afterTrace, NEVER_TRACED, TRACE, wantsTrace } from "./tracing.js";

/** Up to this size a candidate is parsed before it is run, to refuse new syntax errors. Blind cuts are checked for longer. */
const CHECK_LIMIT = { edit: 1500, cut: 20_000 };
/** How much text may be parsed and refused between two runs. Ctrl-C has to wait for that. */
const MOST_REFUSED = 400_000;
/** An outline is kept while its cuts are expected to gain this share of the draft. Then the parser is tried again. */
const LEAST_COARSE_SHARE = 0.05;
/** What a detour frees is the best that the queue then has, so it goes within a few trials or not at all. */
const DETOUR_BUDGET = 6;
/** Edits at different places that each hold nearly always hold together. */
const MERGE_CHANCE = 0.9;

/** A test that turns down this many tries at a layout minds white space all over, and to find each place is not worth the runs. */
const LAYOUT_PATIENCE = 16;

/** Most tests find a module wherever it lies. */
const FLATTEN_CHANCE = 0.7;

const isWornOut = ({ draft, model }: State, { rank }: Turn): boolean =>
  draft.isDerived && draft.isOutlined && rank.worth < LEAST_COARSE_SHARE * model.marks.size;

function isChecked({ pass, faulty }: Move, { text, settings }: Draft): boolean {
  if (faulty || settings.languages.size === 0 || pass.effect === "respelled") return false;
  return text.length <= (pass.effect === "cut" ? CHECK_LIMIT.cut : CHECK_LIMIT.edit);
}

/** As much of a readable layout as the test agrees to. It stands outside the order, so nothing comes after it. */
function tidy(draft: Draft): Search<Sources> {
  const splices = layout(draft);
  return mapSearch(halve(splices, { pass: "layout", oneRound: true, patience: LAYOUT_PATIENCE }), (left) => {
    const unmade = new Set(left);
    return draft.print(splices.filter((splice) => !unmade.has(splice)));
  });
}

/** Moves the files of a project into one folder, if the test agrees, and then lays them out. */
function* flatten(draft: Draft, registry: Registry): Search<Sources> {
  const ways = new Set(registry.map(({ name, flatten }) => (draft.settings.languages.has(name) ? flatten : undefined)));
  for (const way of ways) {
    const candidate = way?.(draft);
    if (candidate)
      yield {
        candidate,
        pass: "flatten-folders",
        chance: FLATTEN_CHANCE,
        ifShows: () => flatten(draft.next(candidate), registry),
      };
  }
  yield* tidy(draft);
}

const trialOf = (candidate: Sources, { turns, chance }: Group): Trial<Sources> => ({
  candidate,
  pass: turns[0].move.pass.name,
  chance,
});

/** Groups in one candidate, whose draft is `next`. An edit that grows the draft starts a detour. */
function attempt(state: State, groups: readonly Group[], next: Draft, grows: boolean): Step<Sources> {
  const chance = groups.reduce((product, group) => product * group.chance, 1);
  const trial = { ...trialOf(next.sources, groups[0] as Group), chance };
  const sizeToBeat = grows ? state.model.marks.size : state.sizeToBeat;
  const ifShows = (): Search<Sources> => explore(withSuccesses({ ...state, sizeToBeat }, groups, next));
  if (grows) return { kind: "detour", ...trial, budget: DETOUR_BUDGET, ifShows };
  const isProvisional =
    sizeToBeat !== undefined && rulerOf(next)({ start: 0, end: next.text.length }).end >= sizeToBeat;
  return { ...trial, isProvisional, ifShows };
}

/** Goes on from as many of the groups that held alone as hold together. Those that do not are found by halving. */
function* merge(state: State, held: readonly Group[]): Search<Sources> {
  const gain = ({ turns }: Group): number =>
    turns.reduce((sum, { move }) => sum + gainOf(move, state.model.marks.ruler), 0);
  const best = held.reduce((a, b) => (gain(b) > gain(a) ? b : a));
  const others = held.filter((group) => group !== best);
  const mergedWithout = (left: readonly Group[]): Group[] => [best, ...others.filter((group) => !left.includes(group))];
  const goOn = (left: readonly Group[]): Search<Sources> => {
    const merged = mergedWithout(left);
    return explore(withSuccesses(withFailures(state, left), merged, draftOf(state, merged)));
  };
  const halving = halve(others, { pass: "merge", oneRound: true, chance: MERGE_CHANCE });
  const print = (left: readonly Group[]): Sources => candidateOf(state.draft, mergedWithout(left));
  // The engine knows this outcome. It has only to hear which of the round's candidates the search goes on from.
  yield { ...trialOf(print(others), best), chance: 1, ifShows: () => andThenAs(halving, others, print, goOn) };
  // Only a flaky test takes an outcome back.
  yield* explore(withFailures(state, [best]));
}

function round(state: State, groups: readonly Group[]): Step<Sources> {
  return {
    kind: "round",
    trials: groups.map((group) => ({
      chance: group.chance,
      make: () => trialOf(candidateOf(state.draft, [group]), group),
    })),
    ifAnyShows(held) {
      const failed = groups.filter((_, index) => !held[index]);
      return merge(
        withFailures(state, failed),
        groups.filter((_, index) => held[index]),
      );
    },
  };
}

/** Asks what the draft does at run time, and goes on with that known. */
function traced(state: State): Step<Sources> | undefined {
  const probed = state.draft.isOutlined ? undefined : instrumented(state.draft, state.registry);
  if (!probed) return undefined;
  const ifAnswered = (report: string): Search<Sources> => {
    const trace = probed.read(report);
    const tracing = afterTrace(state.tracing, state.model.marks.size, trace === undefined);
    return explore(
      trace ? { ...state, tracing, draft: state.draft.withTrace(trace), carried: undefined } : { ...state, tracing },
    );
  };
  return { kind: "question", topic: TRACE, candidate: probed.sources, ifAnswered };
}

/** The question of what a compiler says of a candidate, such as one that has failed. */
export const COMPLAINT = "complaint";

/** Asks why a cut in bulk has failed, and goes on with its repair among the moves. */
function complaint(state: State, { pass, subject, repair }: Move, candidate: Sources): Step<Sources> {
  const ifAnswered = (errors: string): Search<Sources> => {
    const repaired = repair?.(errors);
    return explore({ ...state, carried: undefined }, repaired && moveOf(repaired, pass, subject));
  };
  return { kind: "question", topic: COMPLAINT, candidate, ifAnswered };
}

/** Nothing answers this. It only keeps a parse of seconds from being made on a guess. */
const PAUSE = "pause";

const reparse = (state: State): Step<Sources> => ({
  kind: "question",
  topic: PAUSE,
  candidate: state.draft.sources,
  waitsItsTurn: true,
  ifAnswered: () => explore({ ...state, draft: state.draft.reparsed(), carried: undefined }),
});

/** A pass asks a compiler again once the draft has shrunk to this share of its size. */
const STALE_ANSWER_SHARE = 0.5;

/** Asks a compiler what the first pass that is due wants to know, and goes on with the answer. */
function inquiry(state: State, passes: readonly Pass[]): Step<Sources> | undefined {
  const { draft, askedAt, answers, sizeToBeat } = state;
  const { size } = state.model.marks;
  for (const { name, inquiry } of sizeToBeat === undefined ? passes : []) {
    const isDue = size <= STALE_ANSWER_SHARE * (askedAt?.get(name) ?? Number.POSITIVE_INFINITY);
    const edit = isDue ? inquiry?.(draft) : undefined;
    if (!edit) continue;
    const ifAnswered = (answer: string): Search<Sources> =>
      explore({
        ...state,
        askedAt: new Map(askedAt).set(name, size),
        answers: new Map(answers).set(name, answer),
        carried: undefined,
      });
    return { kind: "question", topic: COMPLAINT, candidate: draft.print(edit), ifAnswered };
  }
  return undefined;
}

/** The steps from one draft, for as long as nothing holds. */
function* explore(start: State, repaired?: Move): Search<Sources> {
  const { draft, carried, registry, sizeToBeat } = start;
  const queue = new MoveQueue(draft, start.model, registry);
  if (carried) for (const move of carried.moves) queue.propose(move);
  else queue.open(start.answers);
  if (repaired) queue.propose(repaired);
  let [state, refused, mayTrace] = [start, 0, true];

  const inquiring = queue.passes.filter((pass) => pass.inquiry && !draft.settings.skippedPasses?.includes(pass.name));
  const drafts = new Map<Move, Draft>();
  const grows = (move: Move): boolean => !shrinks(draft.text, editIn(draft, move));
  /** Whether a move is to be run. One that adds a syntax error goes back on the queue, to be ranked as such. */
  const admits = (turn: Turn): boolean => {
    const { move } = turn;
    if (!draft.allows(editIn(draft, move)) || (grows(move) && (move.frees === 0 || sizeToBeat !== undefined)))
      return false;
    if (manglesSettings(turn, draft, registry)) return false;
    if (turn.refused || refused >= MOST_REFUSED || !isChecked(move, draft)) return true;
    const next = draftOf(state, [{ turns: [turn], chance: turn.chance }]);
    drafts.set(move, next);
    if (next.faults <= draft.faults) return true;
    refused += next.text.length;
    state = { ...state, model: afterRefusal(state.model, turn) };
    queue.add(turn.rank, { ...move, faulty: true });
    return false;
  };

  for (
    let turn = nextTurn(queue, state.model, carried?.floor);
    turn;
    turn = nextTurn(queue, state.model, carried?.floor)
  ) {
    if (isWornOut(state, turn)) return yield reparse(state);
    if (isHolding(state) && isPastStructure(turn)) return yield* explore(released(state));
    const asked = turn.rank.stage === "bulk" && !turn.rank.doubtful ? undefined : inquiry(state, inquiring);
    if (asked) return yield asked;
    if (mayTrace && wantsTrace(state.tracing, state.model.marks.size, turn.rank)) {
      const question = traced(state);
      if (question) return yield question;
      mayTrace = false;
    }
    drafts.clear();
    if (!admits(turn)) continue;
    const isRepairable = turn.move.repair !== undefined && turn.rank.stage === "bulk";
    const isAlone = sizeToBeat !== undefined || grows(turn.move) || isRepairable;
    const joins = (other: Turn): boolean => !grows(other.move) && admits(other);
    const apart = isAlone
      ? [{ turns: [turn], chance: turn.chance } as const]
      : roundFrom(turn, queue, state.model, joins);
    const groups =
      apart ?? strideFrom(withLikes(turn, queue, state.model, joins), state.streak, queue, state.model, joins);
    const isStride = !apart && groups.length > 1;
    if (apart && apart.length > 1) yield round({ ...state, carried: undefined }, groups);
    else {
      const next = (!isStride && groups[0]?.turns.length === 1 && drafts.get(turn.move)) || draftOf(state, groups);
      yield attempt({ ...state, carried: shortlistOf(queue, state.model, carried) }, groups, next, grows(turn.move));
    }
    // The cuts of a stride have nothing in common, so its failure says nothing of any one of them.
    [state, refused] = [withFailures(state, isStride ? [] : groups), 0];
    if (isRepairable) return yield complaint(state, turn.move, candidateOf(draft, groups));
    // Edits that failed together may still hold apart.
    for (const { turns } of groups)
      if (isStride || turns.length > 1) for (const { rank, move } of turns) queue.add(rank, move);
  }
  if (carried) yield* explore({ ...state, carried: undefined });
  else if (draft.isDerived) yield* explore({ ...state, draft: draft.reparsed() });
  else if (sizeToBeat !== undefined) return;
  else if (isHolding(state)) yield* explore(released(state));
  else yield* flatten(draft, registry);
}

/**
 * The default search. One queue holds the edits of all passes, ordered by what each would remove times its chance.
 * Chances are learned during the run: from where edits have failed, and from which kinds have been holding.
 */
export function* auto(start: Draft, registry: Registry): Search<Sources> {
  const held = configurationOf(start, registry);
  const draft = held.length > 0 ? holding(start, held) : start;
  yield* explore({ registry, draft, model: priorOf(draft), tracing: NEVER_TRACED, streak: 0 });
}
