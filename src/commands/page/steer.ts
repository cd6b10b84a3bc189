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
    if (step.kind === "question") yield { ...step, ifAnswered: (answer: string) => follow(step.ifAnswered(answer)) };
    else if (step.kind === "round")
      yield { ...step, ifAnyShows: (held: readonly boolean[]) => follow(step.ifAnyShows(held)) };
    else if (step.kind === "detour") {
      if (!isHopeless?.(step.candidate)) yield { ...step, ifShows: () => follow(step.ifShows()) };
    } else {
      const { candidate, isProvisional, ifShows, ifGone } = step;
      if (!isHopeless?.(candidate)) {
        yield {
          ...step,
          ifShows: () => (!isProvisional && isEnough?.(candidate) ? [] : follow(ifShows())),
          ifGone: ifGone && (() => follow(ifGone())),
        };
      } else if (ifGone) return yield* follow(ifGone());
    }
  }
}
