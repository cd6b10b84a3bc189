// Keeps the actual value of a failed check that does not print it, such as a bare `assert`. Any wrong value fails that alike.
import { scalarsIn } from "../../grammars/slice/tables.js";
import { checksIn } from "../../grammars/slice/values.js";
import { liveWithin } from "../../grammars/traced/observed.js";
import type { Search, Step } from "../search/search.js";
import type { Draft } from "../syntax/draft.js";
import { groupBy } from "../text/groups.js";
import type { Sources } from "../text/source.js";
import { Program } from "./program.js";

/** The values that each expression in a check gave, by its text, which a slice leaves as it is. */
type Checked = ReadonlyMap<string, readonly string[]>;

function checkedIn(draft: Draft, { libraries }: Program): Checked {
  const live = checksIn(draft, libraries).flatMap((check) => liveWithin(check, draft));
  const groups = groupBy(live, ({ node }) => draft.textOf(node));
  return new Map(
    groups.map((group) => [
      draft.textOf(group[0]?.node),
      group.flatMap(({ seen }) => seen.samples.map(({ literal = "" }) => literal)),
    ]),
  );
}

const addsValue = (checked: Checked, text: string, values: readonly string[]): boolean =>
  checked.has(text) && values.some((value) => !checked.get(text)?.includes(value));

/** Whether the failure's own words hold a value that a check has worked out, so that the test keeps it. */
function isTold(checked: Checked, failure: string): boolean {
  const told = new Set(scalarsIn(failure));
  return [...checked].some(([text, values]) =>
    values.flatMap(scalarsIn).some((scalar) => told.has(scalar) && !scalarsIn(text).includes(scalar)),
  );
}

/** Steps that have been made, so that a search can go on from one of them more than once. */
type Steps = () => { readonly step: Step<Sources>; readonly rest: Steps } | undefined;

function stepsOf(search: Iterator<Step<Sources>>): Steps {
  let first: { readonly value: ReturnType<Steps> } | undefined;
  return () => {
    if (!first) {
      const { done, value } = search.next();
      first = { value: done ? undefined : { step: value, rest: stepsOf(search) } };
    }
    return first.value;
  };
}

/** The same search, in which a candidate shows the bug only if its trace has no new value in a check. */
function holding(steady: Checked, { slicer }: Program, search: Search<Sources>): Search<Sources> {
  const held = (next: Search<Sources>): Search<Sources> => from(stepsOf(next[Symbol.iterator]()));
  function* from(steps: Steps): Search<Sources> {
    for (let first = steps(); first; first = first.rest()) {
      const { step, rest } = first;
      if (step.kind === "round" || step.kind === "detour") throw new Error(`A slice takes no ${step.kind}`);
      if (step.kind === "question")
        return yield { ...step, ifAnswered: (answer: string) => held(step.ifAnswered(answer)) };
      const { candidate, ifShows, ifGone } = step;
      const shown = { ...step, ifShows: () => held(ifShows()) };
      const compare = (): Search<Sources> => {
        const program = new Program(slicer, candidate);
        return program.traced(function* (draft) {
          if (![...checkedIn(draft, program)].some(([text, values]) => addsValue(steady, text, values))) yield shown;
          yield* from(rest);
        });
      };
      yield ifGone ? { ...shown, ifGone: () => held(ifGone()) } : { ...step, isProvisional: true, ifShows: compare };
    }
  }
  return held(search);
}

/** `traced` is the program's draft with its trace. A second run tells which values come from a clock or by chance. */
export function keepingActual(program: Program, traced: Draft, search: Search<Sources>): Search<Sources> {
  const { slicer, sources } = program;
  const checked = slicer.isAssertion ? checkedIn(traced, program) : undefined;
  if (!checked?.size || isTold(checked, slicer.failure)) return search;
  // The same text would get the same answer, with no run.
  const again = new Program(
    slicer,
    sources.map((source) => (source.language ? { ...source, text: `${source.text}\n` } : source)),
  );
  return again.traced((draft) => {
    const steady = [...checkedIn(draft, again)].filter(([text, values]) => !addsValue(checked, text, values));
    return holding(new Map(steady), program, search);
  });
}
