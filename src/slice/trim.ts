// Takes out of a slice what its rules keep only to be safe. A part goes if nothing that stays then does anything new.
import { cameTo, hitsAt } from "../../grammars/slice/coverage.js";
import { removalOf } from "../../grammars/slice/parts.js";
import type { Fact } from "../../grammars/slice/rules.js";
import { Spares } from "../../grammars/slice/spares.js";
import { suspectsOf } from "../../grammars/slice/suspects.js";
import type { Search } from "../search/search.js";
import type { Observation } from "../syntax/trace.js";
import { type Node, namedChildren } from "../syntax/tree.js";
import { type Edit, editOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { holds, overlaps } from "../text/spans.js";
import { confirmed } from "./behaviour.js";
import { type Graph, ROOM } from "./graph.js";
import type { Choice } from "./omissions.js";
import type { Past } from "./past.js";
import { allPass, type Then, type Witness } from "./witnesses.js";

/** A shorter slice is read sooner than it is trimmed. */
const TRIMMED_FROM = 25;
/** Each takes a run, and more if it holds. */
const MOST_CUTS = 300;
/** Where more conditions than this make the test pass, they tell little of the bug. */
const MOST_WITNESSES = 5;
const PASS = "trim the slice";

/** A slice, and what is known of it. */
interface Subject extends Choice {
  readonly graph: Graph;
  readonly roots: readonly Node[];
  readonly past: Past;
  /** What it does in each run, unlike what a clock gives. */
  readonly steady: readonly Observation[];
  /** Those of its witnesses that each cut is held to. */
  readonly judges: readonly Witness[];
  /** What stays even if it has no effect, since that may be the bug. */
  readonly suspects: readonly Node[];
}

/** A part that goes with all that only it needs, or else an arm or a list, with the edit that cuts it. */
interface Cut {
  readonly node: Node;
  readonly edit?: Edit;
}

const isSuspect = ({ suspects }: Subject, node: Node): boolean => suspects.some((suspect) => overlaps(suspect, node));

/** A witness says nothing of code that it does not come to, and the mended program may. */
const isCleared = (subject: Subject, node: Node): boolean =>
  subject.judges.some(({ run }) => cameTo(run, node)) && !isSuspect(subject, node);

/** A first arm goes only if its condition is not at fault. The switch of one that ran once has done all that a fix of it could. */
function armCutsOf(subject: Subject, spares: Spares, edit: Edit): Cut[] {
  const { draft, program } = subject.graph;
  const mayGo = (condition: Node, isLeading: boolean): boolean =>
    !holds(edit, condition) &&
    !isSuspect(subject, condition) &&
    (!isLeading ||
      isCleared(subject, condition) ||
      (program.slicer.isAssertion && hitsAt(draft.trace, condition) === 1));
  return spares
    .idleArms()
    .filter(({ conditions, isLeading }) => conditions.every((condition) => mayGo(condition, isLeading)))
    .map((cut) => ({ node: cut.body, edit: cut.edit }));
}

/** The safe cuts come first. The others could take the bug with them, so they are made only in a slice that is too long. */
function cutsIn(subject: Subject, facts: ReadonlySet<Fact>, edit: Edit): Cut[] {
  const { graph, past, admitted, witnesses, judges } = subject;
  const { parts, coverage, isCutOff, active, idle } = graph.dependences;
  const spares = new Spares(parts, coverage, facts);
  // A call comes before the code that it runs.
  const kept = [...active, ...idle].filter((part) => facts.has(part) && spares.isLoose(part));
  const cutsOf = (isSpare: (part: Node) => boolean): Cut[] => kept.filter(isSpare).map((node) => ({ node }));
  const [shells, arms] = [cutsOf((part) => spares.isShell(part)), armCutsOf(subject, spares, edit)];
  // No run has shown what the code needs that the failure has cut off.
  if (judges.length === 0 && admitted.some(isCutOff)) return [...shells, ...arms];
  const safe = [...shells, ...cutsOf((part) => spares.isPlumbing(part))];
  if (graph.linesAfter(edit) <= ROOM) return [...safe, ...arms];
  const lists = spares
    .unreadLists([graph.draft.trace, ...witnesses.map(({ run }) => run)])
    .map((node) => ({ node, edit: removalOf(namedChildren(node).slice(1), graph.draft) }));
  const leftOver = cutsOf((part) => spares.isLeftOver(part, past.mentions));
  return [...safe, ...leftOver, ...lists, ...cutsOf((part) => isCleared(subject, part)), ...arms];
}

/** Tries an edit: by the witnesses, by what it does, and last by the test. */
function attempt({ graph, steady, judges }: Subject, edit: Edit, ifShows: Then, otherwise: Then): Search<Sources> {
  const { program } = graph;
  const compare: Then = () =>
    program.after(edit).traced(function* ({ trace }) {
      if (trace && confirmed(steady, edit, trace).length === steady.length)
        yield { candidate: program.print(edit), pass: PASS, chance: 0.8, ifShows };
      yield* otherwise();
    });
  return allPass(program, edit, judges, compare, otherwise);
}

/** The next cut to try. A part that had to stay may go once what read it has gone, so it gets a second try. */
function nextOf(cuts: readonly Cut[], made: readonly Cut[], tried: readonly Node[]): Cut | undefined {
  const lastMade = tried.lastIndexOf(made.at(-1)?.node as Node);
  const isDue = ({ node, edit }: Cut): boolean =>
    !edit && tried.indexOf(node) < lastMade && tried.indexOf(node) === tried.lastIndexOf(node);
  return cuts.find(({ node }) => !tried.includes(node)) ?? cuts.findLast(isDue);
}

/** What some cuts leave of a slice, and the edit that leads there. */
function leftBy({ graph, roots, admitted }: Subject, made: readonly Cut[]): { facts: ReadonlySet<Fact>; edit: Edit } {
  const barred = made.flatMap(({ node, edit }) => (edit ? [] : node));
  const facts = graph.closureOf(roots, admitted, barred);
  return { facts, edit: editOf([...graph.keeping(facts), ...made.flatMap(({ edit = [] }) => edit)]) };
}

function cutOn(subject: Subject, made: readonly Cut[], tried: readonly Node[]): Search<Sources> {
  if (tried.length >= MOST_CUTS) return [];
  const { facts, edit } = leftBy(subject, made);
  const cut = nextOf(cutsIn(subject, facts, edit), made, tried);
  if (!cut) return [];
  const goOn =
    (cuts: readonly Cut[]): Then =>
    () =>
      cutOn(subject, cuts, [...tried, cut.node]);
  const after = leftBy(subject, [...made, cut]).edit;
  // A suspect would also go with the only call of its function.
  const takesSuspect = subject.suspects.some((suspect) => holds(after, suspect) && !holds(edit, suspect));
  return takesSuspect ? goOn(made)() : attempt(subject, after, goOn([...made, cut]), goOn(made));
}

export function trim(graph: Graph, roots: readonly Node[], choice: Choice, past: Past): Search<Sources> {
  const { program, draft, dependences } = graph;
  const { admitted, witnesses } = choice;
  const [edit, before] = [graph.slice(roots, admitted), draft.trace];
  if (!before || graph.linesAfter(edit) <= TRIMMED_FROM) return [];
  const suspects = witnesses.flatMap(({ condition }) => suspectsOf(condition, dependences.accesses));
  return program.after(edit).traced(({ trace }) => {
    if (!trace) return [];
    const steady = confirmed(before.observations, edit, trace);
    const heldTo =
      (judges: readonly Witness[]): Then =>
      () =>
        cutOn({ ...choice, graph, roots, past, steady, judges, suspects }, [], []);
    return witnesses.length > MOST_WITNESSES
      ? heldTo([])()
      : allPass(program, edit, witnesses, heldTo(witnesses), heldTo([]));
  });
}
