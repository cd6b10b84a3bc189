import { mapStep } from "../../search/compose.js";
import type { Search } from "../../search/search.js";

export interface Rules<Candidate> {
  /** A candidate that cannot show the bug, and so is not worth a run. */
  readonly isHopeless?: (candidate: Candidate) => boolean;
  /** A result at which the search ends early. */
  readonly isEnough?: (candidate: Candidate) => boolean;
}

/** The same search, under some rules. */
export function* steer<Candidate>(search: Search<Candidate>, rules: Rules<Candidate>): Search<Candidate> {
  const { isHopeless, isEnough } = rules;
  const follow = (next: Search<Candidate>): Search<Candidate> => steer(next, rules);
  for (const step of search) {
    if (step.kind !== "question" && step.kind !== "round" && isHopeless?.(step.candidate)) {
      if (step.kind !== "detour" && step.ifGone) return yield* follow(step.ifGone());
      continue;
    }
    yield mapStep(
      step,
      (trial) => trial,
      (next, { reached }) => (reached && !reached.isProvisional && isEnough?.(reached.candidate) ? [] : follow(next)),
    );
  }
}
