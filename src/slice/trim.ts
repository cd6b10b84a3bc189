// Takes out of a slice what its rules keep only to be safe. A part goes if nothing that stays then does anything new.
import { suspectsOf, writesFor } from "../../grammars/slice/suspects.js";
import { unreadValuesIn } from "../../grammars/slice/unread.js";
import type { Search } from "../search/search.js";
import type { Observation } from "../syntax/trace.js";
import type { Node } from "../syntax/tree.js";
import type { Edit } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { holds } from "../text/spans.js";
import { confirmed } from "./behaviour.js";
import { type Cut, cutsIn, leftBy, type Subject } from "./cuts.js";
import type { Graph } from "./graph.js";
import type { Choice } from "./omissions.js";
import type { Past } from "./past.js";
import { allPass, type Then, tellingAmong, type Witness } from "./witnesses.js";

/** A shorter slice is read sooner than it is trimmed. */
const TRIMMED_FROM = 25;
/** Each takes a run, and more if it holds. */
const MOST_CUTS = 300;
const PASS = "trim the slice";

interface Observed extends Subject {
  /** What the slice does in each run, unlike what a clock gives. */
  readonly steady: readonly Observation[];
}

/** Tries an edit: by the witnesses, by what it does, and last by the test. */
function attempt({ graph, steady, judges }: Observed, edit: Edit, ifShows: Then, otherwise: Then): Search<Sources> {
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

function cutOn(subject: Observed, made: readonly Cut[], tried: readonly Node[]): Search<Sources> {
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

export function trim(graph: Graph, found: readonly Node[], choice: Choice, past: Past): Search<Sources> {
  const { program, draft, dependences } = graph;
  const { admitted, witnesses } = choice;
  const facts = graph.closureOf(found, admitted);
  const [edit, before] = [graph.keeping(facts), draft.trace];
  if (!before || graph.linesAfter(edit) <= TRIMMED_FROM) return [];
  // The way to an exception may so far have stayed only for the sake of the code after it.
  const roots = [...found, ...dependences.unfinished.filter((part) => facts.has(part))];
  const suspectsAt = program.slicer.isAssertion ? suspectsOf : writesFor;
  const { parts, coverage, accesses, wanted } = dependences;
  const suspects = [
    ...witnesses.flatMap(({ condition }) => suspectsAt(condition, accesses)),
    ...unreadValuesIn(parts, coverage, accesses),
    ...wanted,
  ];
  return program.after(edit).traced(({ trace }) => {
    if (!trace) return [];
    const steady = confirmed(before.observations, edit, trace);
    // A witness that needs what the slice lacks can judge no cut, but the others still can.
    const sift = ([witness, ...rest]: readonly Witness[], judges: readonly Witness[]): Search<Sources> =>
      witness
        ? allPass(
            program,
            edit,
            [witness],
            () => sift(rest, [...judges, witness]),
            () => sift(rest, judges),
          )
        : cutOn({ ...choice, graph, roots, past, steady, judges, suspects }, [], []);
    return sift(tellingAmong(witnesses), []);
  });
}
