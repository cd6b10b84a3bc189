// Which of the code that never ran a slice keeps. The bug may be just that it did not run, and a fix will then run it.
import { isLoop } from "../../grammars/shared/logic.js";
import { cameTo, hitsAt, type Omission, ranIn } from "../../grammars/slice/coverage.js";
import { localWritesFor, suspectsOf } from "../../grammars/slice/suspects.js";
import type { Search } from "../search/search.js";
import type { Trace } from "../syntax/trace.js";
import { isComment, type Node, namedChildren } from "../syntax/tree.js";
import type { Sources } from "../text/source.js";
import { overlaps } from "../text/spans.js";
import { leanLinesOf } from "./cuts.js";
import { type Graph, ROOM } from "./graph.js";
import type { Past } from "./past.js";
import { findWitnesses, type Witness } from "./witnesses.js";

/** A slice of up to this many lines keeps all that could have changed its values. */
const SHORT_LINES = 40;
/** Omissions may double a slice that is long anyway. */
const GROWTH = 2;
/** To be sure that no branch is missing is worth half a screen more. */
const SURETY = ROOM / 2;
/** A way round an exception that takes more lines than this is another way to do the job, and no guard. */
const LONGEST_GUARD = 5;

export interface Choice {
  readonly admitted: readonly Omission[];
  readonly witnesses: readonly Witness[];
}

/** The omissions that a mended program may come to. */
interface Candidates {
  readonly all: readonly Omission[];
  /** The functions among them that no call which never ran leads to by name. */
  readonly awaited: readonly Omission[];
}

/** Whether a run came to the condition of a branch, and never took it. */
const isPassedBy = (run: Trace | undefined, omission: Omission): boolean =>
  cameTo(run, omission.node.parent) && !ranIn(run, omission);

/** Whether the failure has kept code from running. An early return has not, if the other tests all take it too. */
function isCutOff({ dependences, draft }: Graph, { run, hasThrown }: Past, omission: Omission): boolean {
  const before = namedChildren(omission.node).findLast((node) => node.end <= omission.first.start && !isComment(node));
  const isReachedByOthers = (hitsAt(run, before) ?? 0) > (hitsAt(draft.trace, before) ?? 0);
  const isUsual = !hasThrown && omission.kind === "rest" && isReachedByOthers && !ranIn(run, omission);
  return dependences.isCutOff(omission) && !isUsual;
}

/** A loop over no items is common, unless an exception came first. One that waits on a condition and never begins is seldom meant. */
const isSkippedLoop = ({ node, kind }: Omission, { hasThrown }: Past): boolean =>
  kind === "branch" && (hasThrown ? isLoop(node.parent) : node.parent?.type === "while_statement");

/** Adds omissions in their order, each if the slice then has no more lines than the `roomFor` it. */
function filled(
  graph: Graph,
  roots: readonly Node[],
  sure: readonly Omission[],
  ranked: readonly Omission[],
  roomFor: (omission: Omission) => number,
): Omission[] {
  const admitted = [...sure];
  for (const omission of ranked)
    if (graph.linesOf(roots, [...admitted, omission]) <= roomFor(omission)) admitted.push(omission);
  return admitted;
}

/** Where no run passes: what the failure has cut off, and then more while there is room. What other tests ran comes first. */
function guessed(graph: Graph, roots: readonly Node[], { all, awaited }: Candidates, past: Past): readonly Omission[] {
  const { run, hasThrown } = past;
  const { isOnlyPassed, omissions } = graph.dependences;
  // An inner branch counts only once what it lies in is admitted.
  const sure = all.filter((each) =>
    each.outer
      ? !isPassedBy(run, each)
      : isCutOff(graph, past, each) || isSkippedLoop(each, past) || (hasThrown && awaited.includes(each)),
  );
  const least = graph.linesOf(roots, sure);
  const isLong = least > ROOM && leanLinesOf(graph, roots, sure, past) > ROOM;
  // An exception has cut the run short, so any branch may follow.
  if (isLong && hasThrown) return omissions;
  if (graph.linesOf(roots, all) <= Math.max(ROOM, least) + SURETY) return all;
  const isUsed = (omission: Omission): boolean => ranIn(run, omission) && !isOnlyPassed(omission);
  // Only what other tests ran is worth more than a screen.
  const roomFor = (omission: Omission): number => (isLong && ranIn(run, omission) ? GROWTH * least : ROOM);
  const costed = all
    .filter((omission) => !sure.includes(omission) && least <= roomFor(omission))
    .map((omission) => ({ omission, lines: graph.linesOf(roots, [...sure, omission]) }))
    .filter(({ omission, lines }) => lines <= roomFor(omission))
    // An inner branch that adds nothing yet comes last, or it would make its outer one dearer.
    .map(({ omission, lines }) => ({ omission, lines, waits: omission.outer !== undefined && lines === least }))
    .sort(
      (a, b) =>
        Number(a.waits) - Number(b.waits) ||
        Number(isUsed(b.omission)) - Number(isUsed(a.omission)) ||
        a.lines - b.lines,
    );
  return filled(
    graph,
    roots,
    sure,
    costed.map(({ omission }) => omission),
    roomFor,
  );
}

/** What the failure has cut off, and what a run that passes executes. */
function witnessed(graph: Graph, roots: readonly Node[], witnesses: readonly Witness[], past: Past): Omission[] {
  const { omissions, accesses, coverage } = graph.dependences;
  const sure = omissions.filter((each) => isCutOff(graph, past, each) || witnesses.some(({ run }) => ranIn(run, each)));
  // A condition may have been given a wrong value for want of a branch. One that is wrong at one turn alone likely has.
  const suspects = witnesses.flatMap(({ condition, isForOneTurn }) =>
    isForOneTurn ? suspectsOf(condition, accesses) : [],
  );
  const suspected = omissions.filter(({ node }) => suspects.some((suspect) => overlaps(suspect, node)));
  const writes = witnesses.flatMap(({ condition }) => localWritesFor(condition, accesses));
  const missed = writes.flatMap((write) => coverage.omissionAt(write) ?? []).filter(({ outer }) => !outer);
  return filled(graph, roots, [...sure, ...missed], suspected, () => ROOM);
}

/** Leaves out the witnesses that only go a long way round an exception, where a later one gets through. */
function withoutDetours(
  graph: Graph,
  roots: readonly Node[],
  witnesses: readonly Witness[],
  past: Past,
): readonly Witness[] {
  const linesFor = (some: readonly Witness[]): number => graph.linesOf(roots, witnessed(graph, roots, some, past));
  const direct = witnesses.filter(({ run }) => witnesses.every(({ condition }) => cameTo(run, condition)));
  if (direct.length === 0) return witnesses;
  const room = Math.max(ROOM, linesFor(direct) + LONGEST_GUARD);
  return witnesses.filter((witness) => linesFor([...direct, witness]) <= room);
}

function candidatesOf(graph: Graph, roots: readonly Node[]): Candidates {
  const { omissions, isOnlyPassed, isImplicit, isNamesake, isAwaited } = graph.dependences;
  // No value is expected of a program that throws, so a callback that it never came to call needs no body.
  const isNamed = (each: Omission): boolean =>
    !isImplicit(each) && !isNamesake(each) && (graph.program.slicer.isAssertion || !isOnlyPassed(each));
  const facts = graph.closureOf(roots, omissions.filter(isNamed));
  const awaited = omissions.filter((each) => isAwaited(each, facts) || (isNamed(each) && isOnlyPassed(each)));
  return { all: omissions.filter((each) => isNamed(each) || awaited.includes(each)), awaited };
}

export function chooseOmissions(
  graph: Graph,
  roots: readonly Node[],
  past: Past,
  next: (choice: Choice) => Search<Sources>,
): Search<Sources> {
  const candidates = candidatesOf(graph, roots);
  const { all, awaited } = candidates;
  if (graph.linesOf(roots, all) <= SHORT_LINES) return next({ admitted: all, witnesses: [] });
  // With no value to check, many a switch passes by chance. So witnesses are sought only for a slice that is too long.
  const guess = graph.program.slicer.isAssertion ? undefined : guessed(graph, roots, candidates, past);
  if (guess && graph.linesOf(roots, guess) <= ROOM + (guess === all ? SURETY : 0))
    return next({ admitted: guess, witnesses: [] });
  return findWitnesses(graph, past, (found) => {
    if (found.length === 0) return next({ admitted: guess ?? guessed(graph, roots, candidates, past), witnesses: [] });
    const witnesses = past.hasThrown && !guess ? withoutDetours(graph, roots, found, past) : found;
    // A run that ends well with no value to check may have ended early.
    return next({ admitted: [...witnessed(graph, roots, witnesses, past), ...(guess ? awaited : [])], witnesses });
  });
}
