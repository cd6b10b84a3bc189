// Searches made of other searches.
import type { Search, Step, Strategy, Trial } from "./search.js";

/** How a step came to one of its branches: by a candidate that it moved to, or by the outcomes of a round. */
export interface Way<Candidate> {
  readonly reached?: Trial<Candidate>;
  readonly held?: readonly boolean[];
}

/**
 * A step with each trial seen through `amend`, and each search that may take over through `follow`. Every search that
 * is made of another one is built on this.
 */
export function mapStep<From, To>(
  step: Step<From>,
  amend: (trial: Trial<From>, isInRound: boolean) => Trial<To>,
  follow: (search: Search<From>, way: Way<From>) => Search<To>,
): Step<To> {
  switch (step.kind) {
    case "round":
      return {
        kind: "round",
        trials: step.trials.map(({ chance, make }) => ({ chance, make: () => amend(make(), true) })),
        ifAnyShows: (held) => follow(step.ifAnyShows(held), { held }),
      };
    case "question":
      return {
        ...step,
        candidate: amend({ candidate: step.candidate, pass: step.topic, chance: 1 }, true).candidate,
        ifAnswered: (answer: string) => follow(step.ifAnswered(answer), {}),
      };
    case "detour":
      return {
        ...amend(step, false),
        kind: "detour",
        budget: step.budget,
        ifShows: () => follow(step.ifShows(), { reached: { ...step, isProvisional: true } }),
      };
    default: {
      const { ifGone } = step;
      return {
        ...amend(step, false),
        ifShows: () => follow(step.ifShows(), { reached: step }),
        ifGone: ifGone && (() => follow(ifGone(), {})),
      };
    }
  }
}

const converting =
  <From, To>(convert: (candidate: From) => To) =>
  (trial: Trial<From>): Trial<To> => ({ ...trial, candidate: convert(trial.candidate) });

/** The same search, with each candidate seen through `convert`. */
export function* mapSearch<From, To>(search: Search<From>, convert: (candidate: From) => To): Search<To> {
  for (const step of search) yield mapStep(step, converting(convert), (next) => mapSearch(next, convert));
}

/**
 * The same search, with each trial seen through `amend`. That is told of the trial's base: the last candidate that showed
 * the bug on the way to it. A base follows from the branch alone, so it is the same for any number of jobs.
 */
export function* withBases<Candidate>(
  search: Search<Candidate>,
  base: Candidate,
  amend: (trial: Trial<Candidate>, base: Candidate, isInRound: boolean) => Trial<Candidate>,
): Search<Candidate> {
  for (const step of search) {
    yield mapStep(
      step,
      (trial, isInRound) => (step.kind === "question" ? trial : amend(trial, base, isInRound)),
      (branch, { reached }) => withBases(branch, reached?.candidate ?? base, amend),
    );
  }
}

/**
 * Runs `search` to its end, with its candidates seen through `convert`, and then `next` on the last of them that showed
 * the bug. That starts as `best`. A detour that ends before it has paid has nothing to hand on.
 */
export function andThenAs<From, To>(
  search: Search<From>,
  best: From,
  convert: (candidate: From) => To,
  next: (best: From) => Search<To>,
): Search<To> {
  function* from(rest: Search<From>, last: Pick<Trial<From>, "candidate" | "isProvisional">): Search<To> {
    for (const step of rest)
      yield mapStep(step, converting(convert), (branch, { reached }) => from(branch, reached ?? last));
    if (!last.isProvisional) yield* next(last.candidate);
  }
  return from(search, { candidate: best });
}

/** Runs `search` to its end, and then `next` on the last candidate that showed the bug, which starts as `best`. */
export const andThen = <Candidate>(
  search: Search<Candidate>,
  best: Candidate,
  next: Strategy<Candidate>,
): Search<Candidate> => andThenAs(search, best, (candidate) => candidate, next);

/** Runs strategies one after another, each on the best candidate of the one before. */
export const inTurn =
  <Candidate>(...[first, ...later]: readonly Strategy<Candidate>[]): Strategy<Candidate> =>
  (from) =>
    first ? andThen(first(from), from, inTurn(...later)) : [];

/** Runs `first`, and then `next` only if that took something. */
export const ifTaken =
  <Candidate>(first: Strategy<Candidate>, next: Strategy<Candidate>): Strategy<Candidate> =>
  (from) =>
    andThen(first(from), from, (best) => (best === from ? [] : next(best)));

/** Runs two strategies by turns, until the second takes nothing. */
export const alternate =
  <Candidate>(first: Strategy<Candidate>, second: Strategy<Candidate>): Strategy<Candidate> =>
  (from) =>
    inTurn(first, ifTaken(second, alternate(first, second)))(from);
