// Whether the code that an edit leaves does only what it did before. It may do less, since a call of it may have gone.
import type { Observation, Trace } from "../syntax/trace.js";
import { type Edit, moverOf } from "../text/edit.js";
import { contains, holds } from "../text/spans.js";

/** A record's literal does not count, since it may lose a field that nothing reads. */
const valuesOf = ({ samples }: Observation): string[] =>
  samples.map(({ literal = "" }) => (/^(?:[[(].*)?\{/.test(literal) ? "" : literal));

function isWithin(after: Observation, before: Observation): boolean {
  const known = new Set(valuesOf(before));
  return after.hits <= before.hits && valuesOf(after).every((value) => known.has(value));
}

/** Those of some observations to which the run after an edit adds no turn and no value. */
export function confirmed(observations: readonly Observation[], edit: Edit, run: Trace): Observation[] {
  const move = moverOf(edit);
  return observations.filter((before) => {
    // A list that has lost items has a new value. What reads it tells whether that matters.
    const isAltered = !before.isStatement && edit.some((cut) => contains(before, cut));
    if (holds(edit, before) || (isAltered && valuesOf(before)[0]?.startsWith("["))) return true;
    const after = before.isStatement ? run.ofStatement(move(before)) : run.ofExpression(move(before));
    return !after || isWithin(after, before);
  });
}
