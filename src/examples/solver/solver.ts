// Asks Z3 for rows, runs them, and learns from those that do not do what it thought.

import type { Judge } from "../choose/judge.js";
import type { Case } from "../graph/cases.js";
import { hostOf, type Source, sourcesOf, upTo } from "../graph/graph.js";
import { columnsOf, isMadeUp, type Line } from "../graph/lines.js";
import type { Schema } from "../graph/types.js";
import { Random } from "../random.js";
import type { Calls } from "./calls.js";
import { backwards, type Question, together } from "./formulas.js";
import { copyOf, mutated, withCopies } from "./mutate.js";
import { atMost, countOf, int } from "./numbers.js";
import type { Model } from "./smt.js";
import { valueIn } from "./symbols.js";
import { and, bounded, not } from "./terms.js";
import { type Setting, Unknowns } from "./unknowns.js";
import { Variants } from "./variants.js";
import { Vocabulary } from "./vocabulary.js";
import { Z3 } from "./z3.js";

/** Tries some lines. The score says how near they came, and `done` ends the search. */
type Trial = (lines: readonly Line[]) => number | "done";

interface Search {
  readonly question: Question;
  readonly trial: Trial;
  readonly real: readonly Line[];
  readonly rounds: number;
  readonly mutations: number;
}

/** The lines that came nearest to showing a case beside all the others: they show it, though maybe not the others. */
export type Solution =
  { readonly lines: readonly Line[]; readonly covered: readonly Case[] } | "unreachable" | "gave-up";

const MOST = { rounds: 12, laterRounds: 4, mutations: 300, restarts: 10, probedCalls: 8 };
const MOST_LINES = { toRedo: 12, added: 3, toMutate: 40 };
const SECONDS_WITHOUT_Z3 = 5;
const LONGEST_TIMER = 2 ** 31 - 1;

export class Solver {
  readonly #z3 = new Z3();
  readonly #random: Random;
  readonly #vocabulary: Vocabulary;
  readonly #variants: Variants;
  readonly #columns: ReadonlyMap<Source, Schema>;
  #serial = 0;
  /** Held here, as a signal that only another follows may be collected before it fires. */
  #timeout = AbortSignal.abort();
  #signal = this.#timeout;
  #deadline = 0;

  /** `real` has the real lines to choose from, best first. `seconds` is the time for one case. */
  constructor(
    private readonly judge: Judge,
    private readonly calls: Calls,
    private readonly real: readonly Line[],
    private readonly seconds: number,
    seed: number,
  ) {
    this.#random = new Random(seed);
    this.#vocabulary = new Vocabulary(judge.program.graph);
    this.#variants = new Variants(this.#vocabulary, this.#random);
    this.#columns = columnsOf(judge.program.graph);
  }

  close(): Promise<void> {
    return this.#z3.close();
  }

  #allow(seconds: number): void {
    this.#timeout = AbortSignal.timeout(Math.ceil(Math.min(LONGEST_TIMER, seconds * 1000)));
    this.#signal = AbortSignal.any([this.#timeout, ...(this.judge.signal ? [this.judge.signal] : [])]);
    this.#deadline = performance.now() + seconds * 1000;
  }

  /** The clock is read too, since a slow function keeps the timer from firing. */
  readonly #isLate = (): boolean => this.#signal.aborted || performance.now() > this.#deadline;

  async #ask(
    question: Question,
    setting: Pick<Setting, "real" | "sizes" | "withoutTables">,
  ): Promise<{ model: Model; unknowns: Unknowns } | "impossible" | "none"> {
    const shared = { vocabulary: this.#vocabulary, calls: this.calls, columns: this.#columns, serial: this.#serial };
    const unknowns = new Unknowns({ ...setting, ...shared });
    const formula = bounded(() => question(unknowns));
    if (!formula) return "none";
    const model = await this.#z3.solve(formula.goal, this.#signal);
    if (typeof model === "function") return { model, unknowns };
    const isProof = formula.isProof && (setting.withoutTables || unknowns.applications.length === 0);
    return model === "unsat" && isProof ? "impossible" : "none";
  }

  /** Calls the functions whose results the model only guessed, and spells out more of the bags that were too small. */
  #learn(model: Model, { applications, overflows }: Unknowns, sizes: Map<object, number>): boolean {
    const guessed = applications.filter(({ isInTable }) => model(isInTable) === false);
    for (const { call, args, result } of this.#random.shuffled(guessed).slice(0, MOST.probedCalls)) {
      const given = args.map((arg) => valueIn(model, arg));
      this.calls.probe(call, given, valueIn(model, result), this.#variants, this.#random, this.#isLate);
    }
    const overflowing = overflows.filter(({ count }) => Number(model(count) ?? 0) > 0);
    for (const { site, size, count } of overflowing)
      sizes.set(site, Math.max(sizes.get(site) ?? 0, size + Math.max(size, Number(model(count)))));
    return guessed.length + overflowing.length > 0;
  }

  #climb(start: readonly Line[], score: number, { trial, mutations }: Pick<Search, "trial" | "mutations">): boolean {
    let best = { lines: start, score };
    for (let count = 0; count < mutations && start.length <= MOST_LINES.toMutate && !this.#isLate(); count++) {
      const lines = mutated(best.lines, this.#columns, this.#variants, this.#random);
      const score = trial(lines);
      if (score === "done") return true;
      const isLevel = score === best.score && lines.length <= best.lines.length;
      if (score > best.score || (isLevel && this.#random.below(8) === 0)) best = { lines, score };
    }
    return false;
  }

  async #search(search: Search): Promise<"done" | "impossible" | "none"> {
    const { question, trial, real } = search;
    const sizes = new Map<object, number>();
    for (let round = 0, idle = 0; round < search.rounds && idle < 2 && !this.#isLate(); round++) {
      const answer = await this.#ask(question, { real, sizes, withoutTables: false });
      if (typeof answer === "string") return answer;
      const { model, unknowns } = answer;
      const lines = unknowns.slots.flatMap((slot) => (model(slot.when) && slot.lineIn(model)) || []);
      this.#serial += Math.min(lines.length, MOST_LINES.added);
      const score = trial(lines);
      if (score === "done") return score;
      const hasLearned = this.#learn(model, unknowns, sizes);
      if (!hasLearned) idle++;
      // What the solver finds makes a plainer example, so it gets a few rounds to itself.
      if ((round > 1 || !hasLearned) && this.#climb(lines, score, search)) return "done";
    }
    return "none";
  }

  /** The real lines to offer, with the calls that they and the kept lines lead to. */
  #offer(kept: readonly Line[], first: readonly Line[]): Line[] {
    const real = [...new Set([...first, ...this.real.filter((line) => !kept.includes(line))])];
    const few = sourcesOf(this.judge.program.graph).flatMap((source) =>
      real.filter((line) => line.source === source).slice(0, MOST_LINES.toRedo),
    );
    this.judge.run([...few, ...kept], this.calls.onRecent);
    return few;
  }

  /** Looks for lines that show a case, and all that the `kept` lines show. */
  async solve(item: Case, kept: readonly Line[]): Promise<Solution> {
    const { judge } = this;
    const { program } = judge;
    const wanted = [...judge.covered(kept), item];
    let best: Solution = "gave-up";
    const consider = (lines: readonly Line[]): boolean => {
      const covered = judge.covered(lines);
      const isAll = wanted.every((each) => covered.includes(each));
      if (isAll || (covered.includes(item) && (typeof best === "string" || covered.length > best.covered.length)))
        best = { lines, covered };
      return isAll;
    };
    const beside =
      (fixed: readonly Line[]): Trial =>
      (lines) =>
        consider([...new Set([...fixed, ...lines])]) || (fixed.length > 0 && consider(lines))
          ? "done"
          : judge.covered(lines).length;

    // A duplicate, or a second row of a group, needs no formula, however many joins lie before it.
    const copies = kept.slice(0, MOST_LINES.toMutate).map((line) => copyOf(line, this.#columns));
    if (item.goal === "pair" && copies.some((copy) => consider([...kept, copy]))) return best;

    const keptReal = kept.filter((line) => !isMadeUp(line));
    const sources = sourcesOf(upTo(program.graph, [hostOf(program.graph, item.operator)]));
    const question = backwards(program, item);
    const effort = { rounds: MOST.laterRounds, mutations: MOST.mutations, trial: beside(kept) };
    let firstAnswer: readonly Line[] | undefined;
    const trial: Trial = (lines) => {
      firstAnswer ??= lines;
      return effort.trial(lines);
    };
    this.#allow(this.seconds);
    const outcome = await this.#search({
      ...effort,
      question,
      trial,
      real: this.#offer(kept, keptReal),
      rounds: MOST.rounds,
    });
    if (outcome === "done") return best;
    const bare = { real: [], sizes: new Map(), withoutTables: true };
    if (outcome === "impossible" || (best === "gave-up" && (await this.#ask(question, bare)) === "impossible"))
      return "unreachable";

    for (let more = 1; more <= MOST_LINES.added; more++) {
      const added = sources.flatMap((source) => Array<Source>(more).fill(source));
      const search = { ...effort, question: together(program, wanted, kept, added), real: this.#offer(kept, []) };
      if ((await this.#search(search)) === "done") return best;
    }
    if (kept.length <= MOST_LINES.toRedo) {
      const afresh = together(program, wanted, [], [...kept.map(({ source }) => source), ...sources]);
      await this.#search({ ...effort, question: afresh, trial: beside([]), real: this.#offer(kept, keptReal) });
    }
    if (best !== "gave-up") return best;

    this.#allow(SECONDS_WITHOUT_Z3);
    const starts = firstAnswer ? [kept, [...new Set([...kept, ...firstAnswer])]] : [kept];
    for (const start of starts.filter(({ length }) => length <= MOST_LINES.toRedo))
      for (const lines of withCopies(start, this.#columns)) if (this.#isLate() || consider(lines)) return best;
    for (let count = 0; count < MOST.restarts && !this.#isLate(); count++)
      if (this.#climb(starts[count % starts.length] ?? kept, 0, effort)) break;
    return best;
  }

  /** Fewer lines that show the same, with no more made-up ones among them, if the solver soon finds any. */
  async fewer(lines: readonly Line[]): Promise<readonly Line[] | undefined> {
    const { judge } = this;
    const madeUp = lines.filter(isMadeUp);
    const free = lines.length <= MOST_LINES.toRedo ? lines : madeUp;
    if (madeUp.length === 0 || free.length < 2 || free.length > MOST_LINES.toRedo) return undefined;
    const [fixed, cases] = [lines.filter((line) => !free.includes(line)), judge.covered(lines)];
    const sources = free.map(({ source }) => source);
    const question: Question = (unknowns) => {
      const { goal } = together(judge.program, cases, fixed, sources)(unknowns);
      const isShorter = atMost(countOf(unknowns.slots.map(({ when }) => when)), int(free.length - 1));
      const invented = unknowns.slots.map(({ when, isReal }) => and(when, not(isReal)));
      const isAsReal = atMost(countOf(invented), int(madeUp.length));
      return { goal: and(goal, isShorter, isAsReal), isProof: false };
    };
    let found: readonly Line[] | undefined;
    const trial: Trial = (chosen) => {
      if (judge.shows([...fixed, ...chosen], cases)) found = [...fixed, ...chosen];
      return found ? "done" : 0;
    };
    const freeReal = free.filter((line) => !isMadeUp(line));
    this.#allow(this.seconds / 2);
    await this.#search({ question, trial, real: this.#offer(lines, freeReal), rounds: 2, mutations: 0 });
    return found;
  }
}
