// Looks for runs that stand in for the mended program's: those in which one switched condition or skipped part makes the test pass.

import { Coverage, hitsAt, type Omission } from "../../grammars/slice/coverage.js";
import { scheduleOf } from "../../grammars/slice/dependences.js";
import { hostOf } from "../../grammars/slice/roles.js";
import { passagesIn, returnsAt, type Switch, skipsIn, switchesIn, turnsIn } from "../../grammars/slice/switches.js";
import { unreadValuesIn } from "../../grammars/slice/unread.js";
import { checksIn } from "../../grammars/slice/values.js";
import { binaryReduction } from "../search/binary.js";
import type { Search } from "../search/search.js";
import type { Trace } from "../syntax/trace.js";
import type { Node } from "../syntax/tree.js";
import { type Edit, editOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import type { Graph } from "./graph.js";
import type { Past } from "./past.js";
import type { Program } from "./program.js";

/** Each takes a run. */
const MOST = { switches: 60, returns: 10, turns: 80, skips: 40 };
/** Each check takes a run for each witness. Where more conditions than this make the test pass, they tell little of the bug. */
const MOST_WITNESSES = 12;
const SWITCH = "switch a condition";

export interface Witness extends Switch {
  /** What ran, by the places of the text without the switch. */
  readonly run: Trace | undefined;
}

export const tellingAmong = (witnesses: readonly Witness[]): readonly Witness[] =>
  witnesses.length > MOST_WITNESSES ? [] : witnesses;

export type Then = () => Search<Sources>;
type Next = (witnesses: readonly Witness[]) => Search<Sources>;

/** Whether a run passes only because it never comes to a check of the test that the failing run came to. */
const skipsCheck = ({ draft, program, dependences: { accesses } }: Graph, run: Trace): boolean =>
  checksIn(draft, program.libraries).some(
    (check) =>
      accesses.isEntry(hostOf(check)) && draft.trace?.ofStatement(check)?.hits && !run.ofStatement(check)?.hits,
  );

function* tryEach(graph: Graph, switches: readonly Switch[], found: readonly Witness[], next: Next): Search<Sources> {
  const { program } = graph;
  for (const [index, each] of switches.entries()) {
    const rest = switches.slice(index + 1);
    const ifGone = (): Search<Sources> =>
      program.after(each.edit).traced(({ trace }) => {
        const run = trace?.after(each.undo);
        if (run && skipsCheck(graph, run)) return ifShows();
        const others = rest.filter(({ condition }) => condition !== each.condition);
        return tryEach(graph, others, [...found, { ...each, run }], next);
      });
    const ifShows = (): Search<Sources> => tryEach(graph, rest, found, next);
    yield { candidate: program.print(each.edit), pass: SWITCH, chance: 0.3, isProvisional: true, ifShows, ifGone };
  }
  yield* next(found);
}

/** Single turns cost more runs, and a skip tells least, so each is tried only where nothing before it will do. */
export function findWitnesses(graph: Graph, past: Past, next: Next): Search<Sources> {
  const { draft, program } = graph;
  const { parts, coverage, accesses } = graph.dependences;
  // The bug is likelier in code that the tests which pass do not come to.
  const isShared = ({ condition }: Switch): number =>
    Number((hitsAt(past.run, condition) ?? 0) > (hitsAt(draft.trace, condition) ?? 0));
  const switches = switchesIn(draft, program.libraries).sort((a, b) => isShared(a) - isShared(b));
  const first = switches.slice(0, MOST.switches);
  const mends = [
    ...(past.hasThrown ? passagesIn(draft, program.libraries) : []),
    ...returnsAt(unreadValuesIn(parts, coverage, accesses), draft).slice(0, MOST.returns),
  ];
  const turns = (): Switch[] => turnsIn(draft, program.libraries).slice(0, MOST.turns);
  // With no value to check, a switch may only go round the failure, and a skip nearly always does.
  const tiers = program.slicer.isAssertion
    ? [() => first, () => mends, turns, () => skipsIn(parts, coverage).slice(0, MOST.skips)]
    : [() => [...mends, ...first], turns];
  const from = ([tier, ...later]: readonly (() => readonly Switch[])[]): Search<Sources> =>
    tier ? tryEach(graph, tier(), [], (found) => (found.length > 0 ? next(found) : from(later))) : next([]);
  return from(tiers);
}

/** Asks whether the test passes. The candidate is never a result. */
export function* ifPasses(candidate: Sources, ifSo: Then, otherwise: Then): Search<Sources> {
  yield { candidate, pass: SWITCH, chance: 0.1, isProvisional: true, ifShows: otherwise, ifGone: ifSo };
  yield* otherwise();
}

/** Asks whether the test still passes with each of some witnesses, after an edit. */
export function allPass(
  program: Program,
  edit: Edit,
  [witness, ...rest]: readonly Witness[],
  ifSo: Then,
  otherwise: Then,
): Search<Sources> {
  if (!witness) return ifSo();
  const candidate = program.print(editOf([...edit, ...witness.edit]));
  return ifPasses(candidate, () => allPass(program, edit, rest, ifSo, otherwise), otherwise);
}

/** A witness that needs more roots than this is beyond what the graph knows, and is left to fail. */
const MOST_SUPPORTS = 4;

/** Finds the parts that witnesses need beside some roots, in ways that no name shows. A mended program will need them too. */
export function findSupports(
  graph: Graph,
  roots: readonly Node[],
  admitted: readonly Omission[],
  [witness, ...rest]: readonly Witness[],
  next: (roots: readonly Node[]) => Search<Sources>,
): Search<Sources> {
  if (!witness?.run) return witness ? findSupports(graph, roots, admitted, rest, next) : next(roots);
  const { active } = scheduleOf(graph.dependences.parts, new Coverage(graph.draft.withTrace(witness.run)));
  return binaryReduction(active, {
    pass: SWITCH,
    settled: roots,
    most: roots.length + MOST_SUPPORTS,
    seeksPassing: true,
    candidateOf: (some) => graph.program.print(editOf([...graph.slice(some, admitted), ...witness.edit])),
    next: (needed = roots) => findSupports(graph, needed, admitted, rest, next),
  });
}
