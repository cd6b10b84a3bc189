import type { Oracle, Outcome } from "../search/search.js";
import type { Engine } from "./engine.js";
import { addTallies, type Doubt, holdsBug, type Tally } from "./sequential-test.js";

const UNTRIED: Tally = { shows: 0, unknowns: 0, runs: 0 };

const factName = (key: string): string => `fact ${key}`;

/** Every outcome so far by its candidate's hash, which is also what a flaky test is judged on, and every fact. */
export class Cache<Candidate> {
  private readonly tallies = new Map<string, Tally>();
  private readonly pending = new Map<string, Promise<unknown>>();

  constructor(
    private readonly engine: Engine,
    private readonly oracle: Oracle<Candidate>,
    /** It judges where there is no doubt. */
    private readonly quickOracle = oracle,
  ) {}

  tally(hash: string): Tally {
    return this.tallies.get(hash) ?? UNTRIED;
  }

  /** Whether this call or an earlier one has an outcome or a fact under the key. */
  knows(key: string): boolean {
    const { memory } = this.engine;
    return this.tallies.has(key) || memory.knows(key) || memory.notes.has(factName(key));
  }

  /** Takes a candidate as having shown the bug once. */
  assume(hash: string): void {
    this.add(hash, "shows");
  }

  private add(hash: string, outcome: Outcome): void {
    const run = { shows: Number(outcome === "shows"), unknowns: Number(outcome === "unknown"), runs: 1 };
    this.tallies.set(hash, addTallies(this.tally(hash), run));
  }

  /** One more outcome for the candidate: from an earlier call if that has one, and otherwise from a run. */
  async sample(
    candidate: Candidate,
    hash: string,
    pass: string,
    signal = this.engine.signal,
    oracle = this.oracle,
  ): Promise<Outcome> {
    const { engine } = this;
    let outcome = engine.memory.recall(hash);
    if (!outcome) {
      outcome = await engine.run(() => oracle(candidate, signal), pass, signal);
      signal.throwIfAborted();
      engine.memory.record(hash, outcome);
    }
    this.add(hash, outcome);
    return outcome;
  }

  /** Does `work` until `known` has a value. Two branches of a search can need the same at once, and then share it. */
  private async until<Value>(
    key: string,
    known: () => Value | undefined,
    work: () => Promise<unknown>,
    signal: AbortSignal | undefined,
  ): Promise<Value> {
    for (let value = known(); ; value = known()) {
      if (value !== undefined) return value;
      signal?.throwIfAborted();
      const other = this.pending.get(key);
      const awaited = other?.catch(() => {}) ?? work().finally(() => this.pending.delete(key));
      if (!other) this.pending.set(key, awaited);
      await awaited;
    }
  }

  /** Runs a candidate as often as it takes to decide: once, or not at all, where there is no doubt. */
  judge(candidate: Candidate, hash: string, pass: string, doubt?: Doubt, signal?: AbortSignal): Promise<Outcome> {
    const decided = (): Outcome | undefined => {
      const tally = this.tally(hash);
      const holds = tally.runs === 0 ? undefined : doubt ? holdsBug(tally, doubt) : tally.shows > 0;
      if (holds === undefined) return undefined;
      return holds ? "shows" : tally.runs > tally.shows + tally.unknowns ? "gone" : "unknown";
    };
    const oracle = doubt ? this.oracle : this.quickOracle;
    return this.until(hash, decided, () => this.sample(candidate, hash, pass, signal, oracle), signal);
  }

  /** The fact under the key, which `ask` finds out if nobody has yet. */
  fact(key: string, ask: () => Promise<string>, signal: AbortSignal): Promise<string> {
    const { memory } = this.engine;
    const learn = async (): Promise<void> => {
      const answer = await ask();
      signal.throwIfAborted();
      memory.note(factName(key), answer);
    };
    return this.until(key, () => memory.notes.get(factName(key)) as string | undefined, learn, signal);
  }
}
