import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import type { Oracle, Outcome } from "../search/search.js";
import type { Session } from "../session/session.js";
import { addTallies, type Doubt, holdsBug, type Tally } from "./odds.js";

const UNTRIED: Tally = { shows: 0, unknowns: 0, runs: 0 };

/** Every run so far, by the candidate's hash. It is the cache, and what a flaky test is judged on. */
export class Evidence<Candidate> {
  private readonly tallies = new Map<string, Tally>();
  private readonly pending = new Map<string, Promise<unknown>>();

  constructor(
    private readonly session: Session,
    private readonly oracle: Oracle<Candidate>,
  ) {}

  tally(hash: string): Tally {
    return this.tallies.get(hash) ?? UNTRIED;
  }

  /** Takes a candidate as having shown the bug once. */
  assume(hash: string): void {
    this.add(hash, "shows");
  }

  private add(hash: string, outcome: Outcome): void {
    const run = { shows: Number(outcome === "shows"), unknowns: Number(outcome === "unknown"), runs: 1 };
    this.tallies.set(hash, addTallies(this.tally(hash), run));
  }

  /** One more outcome for the candidate: from the journal if it has one, and otherwise from a run. */
  async sample(candidate: Candidate, hash: string, pass: string, signal = this.session.signal): Promise<Outcome> {
    const { session } = this;
    let outcome = session.journal.recall(hash);
    if (!outcome) {
      // A job that runs ahead of a replay is called off within two turns, unless its answer is really needed.
      if (session.results.isCatchingUp) for (let turn = 0; turn < 3; turn++) await nextTurnOfEventLoop();
      outcome = await session.run(() => this.oracle(candidate, signal), pass, signal);
      signal.throwIfAborted();
      session.journal.add("run", hash, outcome);
    }
    this.add(hash, outcome);
    return outcome;
  }

  /** Runs a candidate as often as it takes to decide: once, or not at all, where there is no doubt. */
  async judge(candidate: Candidate, hash: string, pass: string, doubt?: Doubt, signal?: AbortSignal): Promise<Outcome> {
    for (;;) {
      const tally = this.tally(hash);
      const holds = tally.runs === 0 ? undefined : doubt ? holdsBug(tally, doubt) : tally.shows > 0;
      if (holds !== undefined) return holds ? "shows" : tally.runs > tally.shows + tally.unknowns ? "gone" : "unknown";
      signal?.throwIfAborted();
      // Two branches of a search can reach the same candidate at once.
      const other = this.pending.get(hash);
      if (other) await other.catch(() => {});
      else {
        const run = this.sample(candidate, hash, pass, signal).finally(() => this.pending.delete(hash));
        this.pending.set(hash, run);
        await run;
      }
    }
  }
}
