// Carries out detours, by spelling each one out as the attempts that it comes to.
import { mapStep, type Way } from "../search/compose.js";
import { Replayable } from "../search/replayable.js";
import type { Detour, Search, Step } from "../search/search.js";

/** A step that needs nothing but runs. */
export type PlainStep<Candidate> = Exclude<Step<Candidate>, Detour<Candidate>>;

/** The steps of a search that has `budget` trials in which to pay, and otherwise gives way to `wayBack`. */
function* onTrial<Candidate>(search: Search<Candidate>, budget: number, wayBack: Search<Candidate>): Search<Candidate> {
  let left = budget;
  for (const step of left > 0 ? plainSteps(search) : []) {
    left -= step.kind === "round" ? step.trials.length : 1;
    const leftThen = left;
    const hasPaid = ({ reached, held = [] }: Way<Candidate>): boolean =>
      step.kind === "round"
        ? step.trials.some(({ make }, index) => held[index] && !make().isProvisional)
        : reached !== undefined && !reached.isProvisional;
    yield mapStep(
      step,
      (trial) => trial,
      (next, way) => (hasPaid(way) ? next : onTrial(next, leftThen, wayBack)),
    );
    if (left <= 0) break;
  }
  yield* wayBack;
}

/** The steps of a search, with each detour as an attempt whose branch leads back here if it does not pay. */
export function* plainSteps<Candidate>(search: Search<Candidate>): Generator<PlainStep<Candidate>> {
  let rest = search[Symbol.iterator]();
  for (let next = rest.next(); !next.done; next = rest.next()) {
    if (next.value.kind !== "detour") {
      yield next.value;
      continue;
    }
    const { kind: _, budget, ifShows, ...trial } = next.value;
    const wayBack = new Replayable(rest);
    rest = wayBack[Symbol.iterator]();
    yield { ...trial, isProvisional: true, ifShows: () => onTrial(ifShows(), budget, wayBack) };
  }
}
