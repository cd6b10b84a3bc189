// Which of the code that never ran a slice keeps. The bug may be just that it did not run, and a fix will then run it.
import type { Omission } from "../../grammars/slice/coverage.js";
import { type Switch, switchesIn } from "../../grammars/slice/switches.js";
import type { Search } from "../search/search.js";
import type { Node } from "../syntax/tree.js";
import type { Sources } from "../text/source.js";
import type { Graph } from "./graph.js";

/** A slice of up to this many lines keeps all that could have changed its values. */
const SHORT_LINES = 40;
/**
 * Where no run tells which omissions matter, they may fill a screen. They may double a longer slice of an exception,
 * since that has cut the run short.
 */
const ROOM = { lines: 60, growth: 2 };
/** Each takes a run. */
const MOST_SWITCHES = 60;
const SWITCH = "switch a condition";

type Next = (admitted: readonly Omission[]) => Search<Sources>;

/** Finds the omissions that are run where one switched condition makes the test pass. */
function* mending(graph: Graph, switches: readonly Switch[], found: readonly Omission[], next: Next): Search<Sources> {
  const { program, dependences } = graph;
  for (const [index, { edit, undo }] of switches.entries()) {
    const goOn = (more: readonly Omission[]): Search<Sources> =>
      mending(graph, switches.slice(index + 1), [...found, ...more], next);
    const ifGone = (): Search<Sources> =>
      program.after(edit).traced(({ trace }) => {
        const run = trace?.after(undo);
        return goOn(dependences.omissions.filter(({ first }) => run?.ofStatement(first)?.hits));
      });
    const candidate = program.print(edit);
    yield { candidate, pass: SWITCH, chance: 0.3, isProvisional: true, ifShows: () => goOn([]), ifGone };
  }
  yield* next(found);
}

/** Adds omissions, the shortest first, for as long as there is room. */
function filled(graph: Graph, roots: readonly Node[], sure: readonly Omission[], all: readonly Omission[]): Omission[] {
  const linesWith = (admitted: readonly Omission[]): number => graph.linesAfter(graph.slice(roots, admitted));
  const least = linesWith(sure);
  const room = least > ROOM.lines && !graph.program.slicer.isAssertion ? ROOM.growth * least : ROOM.lines;
  const ranked = all
    .map((omission) => ({ omission, lines: linesWith([...sure, omission]) }))
    .sort((a, b) => a.lines - b.lines);
  const admitted = [...sure];
  for (const { omission, lines } of ranked)
    if (lines <= room && linesWith([...admitted, omission]) <= room) admitted.push(omission);
  return admitted;
}

export function chooseOmissions(graph: Graph, roots: readonly Node[], next: Next): Search<Sources> {
  const { program, dependences, draft } = graph;
  const { isAssertion } = program.slicer;
  // No value is expected of a program that throws, so a callback that it never came to call needs no body.
  const all = dependences.omissions.filter((each) => isAssertion || !dependences.isOnlyPassed(each));
  if (graph.linesAfter(graph.slice(roots, all)) <= SHORT_LINES) return next(all);
  const cutOff = all.filter(dependences.isCutOff);
  // Any guard that is switched keeps a program from throwing, so that would tell nothing.
  const switches = isAssertion ? switchesIn(draft, program.libraries).slice(0, MOST_SWITCHES) : [];
  return mending(graph, switches, [], (found) =>
    next(found.length > 0 ? [...found, ...cutOff] : filled(graph, roots, cutOff, all)),
  );
}
