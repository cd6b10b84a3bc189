// What may be cut out of a slice, by its length and by what its runs have shown.
import { cameTo, hitsAt, type Omission, ranIn } from "../../grammars/slice/coverage.js";
import { Leftovers } from "../../grammars/slice/leftovers.js";
import { removalOf } from "../../grammars/slice/parts.js";
import type { Fact } from "../../grammars/slice/rules.js";
import { Spares } from "../../grammars/slice/spares.js";
import type { Trace } from "../syntax/trace.js";
import { type Node, namedChildren } from "../syntax/tree.js";
import { type Edit, editOf } from "../text/edit.js";
import { contains, holds, overlaps } from "../text/spans.js";
import { type Graph, ROOM } from "./graph.js";
import type { Past } from "./past.js";
import type { Witness } from "./witnesses.js";

/** A slice, and what is known of it. */
export interface Subject {
  readonly graph: Graph;
  readonly roots: readonly Node[];
  readonly admitted: readonly Omission[];
  readonly past: Past;
  readonly witnesses: readonly Witness[];
  /** Those of its witnesses that each cut is held to. */
  readonly judges: readonly Witness[];
  /** What stays even if it has no effect, since that may be the bug. */
  readonly suspects: readonly Node[];
}

/** A part that goes with all that only it needs, or else an arm or a list, with the edit that cuts it. */
export interface Cut {
  readonly node: Node;
  readonly edit?: Edit;
  /** The parts that must go at the same time, as a parameter's arguments do. */
  readonly others?: readonly Node[];
}

const isSuspect = ({ suspects }: Subject, node: Node): boolean => suspects.some((suspect) => overlaps(suspect, node));

/** A witness says nothing of code that it does not come to, and the mended program may. With no value to check, it clears nothing. */
const isCleared = (subject: Subject, node: Node): boolean =>
  subject.graph.program.slicer.isAssertion &&
  subject.judges.some(({ run }) => cameTo(run, node)) &&
  !isSuspect(subject, node);

/** From a short slice, a first arm goes only if its condition is not at fault. The switch of one that ran once has done all that a fix of it could. */
function armCutsOf(subject: Subject, spares: Spares, edit: Edit, isLong: boolean): Cut[] {
  const { draft, program } = subject.graph;
  const mayGo = (condition: Node, isLeading: boolean): boolean =>
    !holds(edit, condition) &&
    !isSuspect(subject, condition) &&
    (!isLeading ||
      isLong ||
      isCleared(subject, condition) ||
      (program.slicer.isAssertion && hitsAt(draft.trace, condition) === 1));
  return spares
    .idleArms()
    .filter(({ conditions, isLeading }) => conditions.every((condition) => mayGo(condition, isLeading)))
    .map((cut) => ({ node: cut.body, edit: cut.edit }));
}

/** Where no value is expected, empties the functions that are entered only after the exception, in the order of their calls. */
function sequelCutsOf({ graph, judges }: Subject, facts: ReadonlySet<Fact>): Cut[] {
  const { omissions, parts } = graph.dependences;
  if (graph.program.slicer.isAssertion) return [];
  const runOf = (omission: Omission): Trace | undefined => judges.find(({ run }) => ranIn(run, omission))?.run;
  const timeOf = (omission: Omission): number => runOf(omission)?.ofStatement(omission.first)?.first ?? 0;
  return omissions
    .filter((omission) => omission.kind === "function" && runOf(omission))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .flatMap(({ first }) => {
      const [node, ...others] = namedChildren(first.parent).filter((part) => parts.has(part) && facts.has(part));
      return node ? { node, others } : [];
    });
}

/** The safe cuts come first. The others could take the bug with them, so they are made only in a slice that is too long. */
export function cutsIn(subject: Subject, facts: ReadonlySet<Fact>, edit: Edit): Cut[] {
  const { graph, past, admitted, witnesses, judges } = subject;
  const { parts, coverage, accesses, isCutOff, active, idle, unfinished } = graph.dependences;
  const spares = new Spares(parts, coverage, facts);
  const isOnTheWay = (part: Node): boolean => past.hasThrown && unfinished.some((call) => contains(part, call));
  // A call comes before the code that it runs.
  const kept = [...active, ...idle].filter((part) => facts.has(part) && spares.isLoose(part) && !isOnTheWay(part));
  const cutsOf = (isSpare: (part: Node) => boolean): Cut[] => kept.filter(isSpare).map((node) => ({ node }));
  const isLong = graph.linesAfter(edit) > ROOM;
  // No run has shown what the code needs that the failure has cut off.
  const isBlind = judges.length === 0 && admitted.some(isCutOff);
  const safe = cutsOf((part) =>
    spares.isShell(part) ? !(isBlind && spares.isAwaited(part)) : !isBlind && spares.isPlumbing(part),
  );
  const arms = armCutsOf(subject, spares, edit, isLong);
  if (!isLong) return [...safe, ...arms];
  const runs = isBlind ? [] : [graph.draft.trace, ...witnesses.map(({ run }) => run)];
  const leftovers = new Leftovers(parts, accesses, facts, runs);
  return [
    ...sequelCutsOf(subject, facts),
    ...safe,
    ...cutsOf((part) => spares.isHollow(part)),
    ...leftovers.fieldsAmong(kept, past.mentions).map((node) => ({ node })),
    ...leftovers.lists().map((node) => ({ node, edit: removalOf(namedChildren(node).slice(1), graph.draft) })),
    ...cutsOf((part) => isCleared(subject, part)),
    ...leftovers.parameters(),
    ...arms,
  ];
}

/** What some cuts leave of a slice, and the edit that leads there. */
export function leftBy(
  { graph, roots, admitted }: Subject,
  made: readonly Cut[],
): { facts: ReadonlySet<Fact>; edit: Edit } {
  const barred = made.flatMap(({ node, edit, others = [] }) => (edit ? [] : [node, ...others]));
  const facts = graph.closureOf(roots, admitted, barred);
  return { facts, edit: editOf([...graph.keeping(facts), ...made.flatMap(({ edit = [] }) => edit)]) };
}

/** How many lines a slice with no witness is left with, if each of its cuts holds. */
export function leanLinesOf(graph: Graph, roots: readonly Node[], admitted: readonly Omission[], past: Past): number {
  const subject = { graph, roots, admitted, past, witnesses: [], judges: [], suspects: [] };
  const { facts, edit } = leftBy(subject, []);
  return graph.linesAfter(leftBy(subject, cutsIn(subject, facts, edit)).edit);
}
