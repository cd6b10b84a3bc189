// A search as a tree of the runs that it may need, so that spare jobs can run ahead of the answers.
import TinyQueue from "tinyqueue";
import type { Outcome, Question, Search, Trial } from "../search/search.js";
import { type PlainStep, plainSteps } from "./detours.js";
import { type Bias, biasAfter, oddsOf } from "./forecast.js";

/** One run that a step needs, with what has come of it. */
export interface Slot<Candidate> {
  /** How likely the bug is to show. A question has none, since its answer cannot be guessed. */
  readonly odds: number | undefined;
  readonly make: () => Trial<Candidate> | Question<Candidate>;
  /** An outcome, or the answer to a question. */
  result?: string;
  failure?: { readonly error: unknown };
}

/** Past a round, a branch less likely than this is not worth the time that it takes to work out. */
const LEAST_ODDS_PAST_ROUND = 0.05;

/** The branch of an attempt on which its own search goes on. */
const REST = "rest";

export class Decision<Candidate> {
  readonly slots: readonly Slot<Candidate>[];
  readonly #branches = new Map<string, { results: readonly string[]; next: Decision<Candidate> | undefined }>();

  private constructor(
    readonly step: PlainStep<Candidate>,
    private readonly rest: Iterator<PlainStep<Candidate>>,
    /** It follows from the outcomes that lead here, known or not. */
    private readonly bias: Bias,
  ) {
    if (step.kind === "round")
      this.slots = step.trials.map(({ chance, make }) => ({ odds: oddsOf(chance, bias), make }));
    else this.slots = [{ odds: step.kind === "question" ? undefined : oddsOf(step.chance, bias), make: () => step }];
  }

  static #next<Candidate>(rest: Iterator<PlainStep<Candidate>>, bias: Bias): Decision<Candidate> | undefined {
    const next = rest.next();
    return next.done ? undefined : new Decision(next.value, rest, bias);
  }

  static root<Candidate>(search: Search<Candidate>): Decision<Candidate> | undefined {
    return Decision.#next(plainSteps(search), 0);
  }

  /** Results that lead the same way have the same branch. */
  branchOf(results: readonly string[]): string {
    const { step } = this;
    if (step.kind === "question") return "answered";
    if (step.kind === "round") return results.map((outcome) => Number(outcome === "shows")).join("");
    return results[0] === "shows" || (results[0] === "gone" && step.ifGone) ? results[0] : REST;
  }

  hasFollowed(results: readonly string[]): boolean {
    return this.#branches.has(this.branchOf(results));
  }

  #make(results: readonly string[]): Decision<Candidate> | undefined {
    const { step, bias } = this;
    const from = (search: Search<Candidate> | undefined, nextBias = bias): Decision<Candidate> | undefined =>
      Decision.#next(search ? plainSteps(search) : this.rest, nextBias);
    if (step.kind === "question") return from(step.ifAnswered(results[0] as string));
    const held = results.includes("shows");
    if (step.kind === "round") {
      const each = results.map((outcome) => outcome === "shows");
      const next = step.trials.reduce(
        (sofar, { chance }, index) => biasAfter(sofar, chance, each[index] === true),
        bias,
      );
      return from(held ? step.ifAnyShows(each) : undefined, next);
    }
    const search = held ? step.ifShows() : results[0] === "gone" ? step.ifGone?.() : undefined;
    return from(search, biasAfter(bias, step.chance, held));
  }

  /** The next decision, given a result for each slot. */
  follow(results: readonly string[]): Decision<Candidate> | undefined {
    const branch = this.branchOf(results);
    if (!this.#branches.has(branch)) this.#branches.set(branch, { results, next: this.#make(results) });
    return this.#branches.get(branch)?.next;
  }

  /** The slots of this decision, and of those already made that the results so far still allow. */
  reachableSlots(): Set<Slot<Candidate>> {
    const decisions: Decision<Candidate>[] = [this];
    for (const decision of decisions) {
      for (const [branch, { results, next }] of decision.#branches) {
        const known = decision.slots.map(({ result }, index) => result ?? (results[index] as string));
        if (next && decision.branchOf(known) === branch) decisions.push(next);
      }
    }
    return new Set(decisions.flatMap(({ slots }) => slots));
  }
}

/** The results that a slot may still have, each with its odds. */
export function waysOf({ result, odds, failure }: Slot<unknown>): (readonly [result: string, odds: number])[] {
  if (result !== undefined) return [[result, 1]];
  if (odds === undefined || failure) return [];
  return [
    ["shows" satisfies Outcome, odds],
    ["gone" satisfies Outcome, 1 - odds],
  ];
}

/** A way on from a decision, on which the results of its first few slots are known or assumed. */
interface Way<Candidate> {
  readonly odds: number;
  readonly from: Decision<Candidate>;
  readonly results: readonly string[];
}

/** The open slots that the search is likeliest to need, likeliest first. At most `limit` decisions are looked at. */
export function* likeliestSlots<Candidate>(head: Decision<Candidate>, limit: number): Generator<Slot<Candidate>> {
  const isOpen = ({ result, failure }: Slot<Candidate>): boolean => result === undefined && !failure;
  yield* head.slots.filter(isOpen);
  const ways = new TinyQueue<Way<Candidate>>([{ odds: 1, from: head, results: [] }], (a, b) => b.odds - a.odds);
  for (let [seen, way] = [1, ways.pop()]; way && seen < limit; way = ways.pop()) {
    const { odds, from, results } = way;
    const slot = from.slots[results.length];
    if (slot) {
      for (const [result, share] of waysOf(slot)) {
        if (from.step.kind !== "round" || odds * share >= LEAST_ODDS_PAST_ROUND)
          ways.push({ odds: odds * share, from, results: [...results, result] });
      }
      continue;
    }
    seen++;
    const next = from.follow(results);
    if (!next || (next.step.kind === "question" && next.step.waitsItsTurn)) continue;
    yield* next.slots.filter(isOpen);
    ways.push({ odds, from: next, results: [] });
  }
}
