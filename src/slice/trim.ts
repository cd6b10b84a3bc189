// Takes out of a slice what its rules keep only to be safe. A part goes if nothing that stays then does anything new.
import { cameTo } from "../../grammars/slice/coverage.js";
import type { Fact } from "../../grammars/slice/rules.js";
import { Spares } from "../../grammars/slice/spares.js";
import { suspectsOf } from "../../grammars/slice/suspects.js";
import type { Search } from "../search/search.js";
import type { Observation } from "../syntax/trace.js";
import type { Node } from "../syntax/tree.js";
import { type Edit, editOf } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { overlaps } from "../text/spans.js";
import { confirmed } from "./behaviour.js";
import { type Graph, ROOM } from "./graph.js";
import type { Choice } from "./omissions.js";
import type { Past } from "./past.js";
import { allPass, type Witness } from "./witnesses.js";

/** A shorter slice is read sooner than it is trimmed. */
const TRIMMED_FROM = 25;
/** Each takes a run, and more if it holds. */
const MOST_CUTS = 300;
/** Where more conditions than this make the test pass, they tell little of the bug. */
const MOST_WITNESSES = 5;
const PASS = "trim the slice";

type Then = () => Search<Sources>;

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

/** The safe cuts come first. The others could take the bug with them, so they are made only in a slice that is too long. */
function candidatesIn({ graph, past, admitted, judges, suspects }: Subject, facts: ReadonlySet<Fact>): Node[] {
  const { parts, coverage, isCutOff, active, idle } = graph.dependences;
  const spares = new Spares(parts, coverage, facts);
  // A call comes before the code that it runs.
  const kept = [...active, ...idle].filter((part) => facts.has(part) && spares.isLoose(part));
  const shells = kept.filter((part) => spares.isShell(part));
  // No run has shown what the code needs that the failure has cut off.
  if (judges.length === 0 && admitted.some(isCutOff)) return shells;
  const safe = [...shells, ...kept.filter((part) => spares.isPlumbing(part))];
  if (graph.linesAfter(graph.keeping(facts)) <= ROOM) return safe;
  // A witness says nothing of code that it does not come to, and the mended program may.
  const isCleared = (part: Node): boolean =>
    judges.some(({ run }) => cameTo(run, part)) && !suspects.some((suspect) => overlaps(suspect, part));
  return [...safe, ...kept.filter((part) => spares.isLeftOver(part, past.mentions)), ...kept.filter(isCleared)];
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

function dropIdleArms(subject: Subject, facts: ReadonlySet<Fact>): Search<Sources> {
  const { graph, suspects } = subject;
  const { parts, coverage } = graph.dependences;
  const arms = new Spares(parts, coverage, facts).idleArms(suspects);
  const done: Then = () => [];
  return arms.length > 0 ? attempt(subject, editOf([...graph.keeping(facts), ...arms]), done, done) : [];
}

/** The next part to try. One that had to stay may go once what read it has gone, so it gets a second try after a cut. */
function nextOf(candidates: readonly Node[], barred: readonly Node[], tried: readonly Node[]): Node | undefined {
  const lastCut = tried.lastIndexOf(barred.at(-1) as Node);
  const isDue = (part: Node): boolean =>
    tried.lastIndexOf(part) < lastCut && tried.indexOf(part) === tried.lastIndexOf(part);
  return candidates.find((part) => !tried.includes(part)) ?? candidates.findLast(isDue);
}

function cutParts(subject: Subject, barred: readonly Node[], tried: readonly Node[]): Search<Sources> {
  const { graph, roots, admitted } = subject;
  const facts = graph.closureOf(roots, admitted, barred);
  const part = tried.length < MOST_CUTS ? nextOf(candidatesIn(subject, facts), barred, tried) : undefined;
  if (!part) return dropIdleArms(subject, facts);
  const goOn = (out: readonly Node[]): Search<Sources> => cutParts(subject, out, [...tried, part]);
  const edit = graph.keeping(graph.closureOf(roots, admitted, [...barred, part]));
  return attempt(
    subject,
    edit,
    () => goOn([...barred, part]),
    () => goOn(barred),
  );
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
        cutParts({ ...choice, graph, roots, past, steady, judges, suspects }, [], []);
    return witnesses.length > MOST_WITNESSES
      ? heldTo([])()
      : allPass(program, edit, witnesses, heldTo(witnesses), heldTo([]));
  });
}
