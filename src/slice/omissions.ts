// Which of the code that never ran a slice keeps. The bug may be just that it did not run, and a fix will then run it.
import type { Omission } from "../../grammars/slice/coverage.js";
import { suspectsOf } from "../../grammars/slice/suspects.js";
import type { Search } from "../search/search.js";
import type { Trace } from "../syntax/trace.js";
import { closest, type Node } from "../syntax/tree.js";
import type { Sources } from "../text/source.js";
import { overlaps } from "../text/spans.js";
import { type Graph, ROOM } from "./graph.js";
import type { Past } from "./past.js";
import { findWitnesses, type Witness } from "./witnesses.js";

/** A slice of up to this many lines keeps all that could have changed its values. */
const SHORT_LINES = 40;
/** Omissions may double a long slice of an exception, since that has cut the run short. */
const GROWTH = 2;

export interface Choice {
  readonly admitted: readonly Omission[];
  readonly witnesses: readonly Witness[];
}

const ranIn = (run: Trace | undefined, { first }: Omission): boolean => Boolean(run?.ofStatement(first)?.hits);

/** Whether a run came to the condition of a branch, and never took it. */
function isPassedBy(run: Trace | undefined, omission: Omission): boolean {
  const choice = closest(omission.node.parent, (node) => run?.ofStatement(node) !== undefined);
  return !ranIn(run, omission) && Boolean(run?.ofStatement(choice)?.hits);
}

/** Where no run passes: what the failure has cut off, and then more for as long as there is room. */
function guessed(graph: Graph, roots: readonly Node[], all: readonly Omission[], { run, hasThrown }: Past): Omission[] {
  const linesWith = (admitted: readonly Omission[]): number => graph.linesAfter(graph.slice(roots, admitted));
  // An inner branch counts only once what it lies in is admitted.
  const sure = all.filter((each) => (each.outer ? !isPassedBy(run, each) : graph.dependences.isCutOff(each)));
  const least = linesWith(sure);
  const ranked = all
    .filter((omission) => !sure.includes(omission))
    .map((omission) => ({ omission, lines: linesWith([...sure, omission]), isUsed: ranIn(run, omission) }))
    .sort((a, b) => Number(b.isUsed) - Number(a.isUsed) || a.lines - b.lines);
  const admitted = [...sure];
  let current = least;
  // What would add nothing yet must wait, or it would make its outer branch dearer.
  for (const round of [0, 1])
    for (const { omission, lines, isUsed } of ranked) {
      if (admitted.includes(omission) || (round === 0 && omission.outer && lines === least)) continue;
      const room = hasThrown && (isUsed || !graph.program.slicer.isAssertion) && least > ROOM ? GROWTH * least : ROOM;
      if (lines > room || current > room) continue;
      const after = linesWith([...admitted, omission]);
      if (after > room) continue;
      admitted.push(omission);
      current = after;
    }
  return admitted;
}

export function chooseOmissions(
  graph: Graph,
  roots: readonly Node[],
  past: Past,
  next: (choice: Choice) => Search<Sources>,
): Search<Sources> {
  const { program, dependences } = graph;
  // No value is expected of a program that throws, so a callback that it never came to call needs no body.
  const all = dependences.omissions.filter((each) => program.slicer.isAssertion || !dependences.isOnlyPassed(each));
  if (graph.linesAfter(graph.slice(roots, all)) <= SHORT_LINES) return next({ admitted: all, witnesses: [] });
  return findWitnesses(graph, (witnesses) => {
    // A condition that is wrong at one turn alone has been given a wrong value, maybe for want of a branch.
    const suspects = witnesses.flatMap(({ condition, isForOneTurn }) =>
      isForOneTurn ? suspectsOf(condition, dependences.accesses) : [],
    );
    const isWanted = (each: Omission): boolean =>
      dependences.isCutOff(each) ||
      witnesses.some(({ run }) => ranIn(run, each)) ||
      suspects.some((suspect) => overlaps(suspect, each.node));
    return next({
      admitted: witnesses.length > 0 ? all.filter(isWanted) : guessed(graph, roots, all, past),
      witnesses,
    });
  });
}
