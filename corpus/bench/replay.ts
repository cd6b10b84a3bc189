// Records a reduction, and replays it through the real engine under a simulated clock.
import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import { Engine } from "../../src/engine/engine.js";
import { type Host, reduce } from "../../src/engine/reduce.js";
import type { Task } from "../../src/engine/task.js";
import type { Oracle, Outcome } from "../../src/search/search.js";

export interface Recording<Candidate> {
  readonly task: Task<Candidate>;
  /** The outcomes that one job met, by hash. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** The hash of the result. */
  readonly result: string;
}

export interface Replay {
  /** How long it took, in runs one after another. */
  readonly ticks: number;
  readonly runs: number;
  readonly result: string;
}

/** The engine takes up a candidate in each turn of the event loop. After this many turns with none, it is waiting. */
const QUIET_TURNS = 4;

/** An engine that keeps and shows nothing. */
const hostWith = (jobs: number): Host => ({
  engine: new Engine({ jobs }),
  results: {
    size: undefined,
    isCatchingUp: false,
    isFarBehind: false,
    start: undefined,
    save() {},
    touchUp() {},
    earlier: () => undefined,
    edited: () => undefined,
    skipToStart() {},
    startAnew() {},
  },
  progress: { unit: "", gained() {}, kept() {}, reached() {} },
  options: {},
});

export async function record<Candidate>(task: Task<Candidate>): Promise<Recording<Candidate>> {
  const outcomes = new Map<string, Outcome>();
  const oracle: Oracle<Candidate> = async (candidate, signal) => {
    const outcome = await task.oracle(candidate, signal);
    outcomes.set(task.hash(candidate), outcome);
    return outcome;
  };
  return { task, outcomes, result: task.hash(await reduce(hostWith(1), { ...task, oracle })) };
}

/**
 * Every run takes one tick, and the clock moves when the engine has nothing more to start. A guess that the recording
 * lacks lies on a branch that is never taken, so its outcome is never used.
 */
export async function replay<Candidate>({ task, outcomes }: Recording<Candidate>, jobs: number): Promise<Replay> {
  const running: (() => void)[] = [];
  let [ticks, quietTurns, isDone] = [0, 0, false];
  const hash = (candidate: Candidate): string => {
    quietTurns = 0;
    return task.hash(candidate);
  };
  const oracle: Oracle<Candidate> = (candidate, signal) =>
    new Promise((resolve) => {
      const outcome = outcomes.get(hash(candidate)) ?? "gone";
      running.push(() => resolve(outcome));
      signal.addEventListener("abort", () => resolve("unknown"));
    });
  const host = hostWith(jobs);
  const best = reduce(host, { ...task, hash, oracle }).finally(() => {
    isDone = true;
  });
  best.catch(() => {});
  while (!isDone) {
    await nextTurnOfEventLoop();
    if (++quietTurns < QUIET_TURNS || running.length === 0) continue;
    [ticks, quietTurns] = [ticks + 1, 0];
    for (const end of running.splice(0)) end();
  }
  return { ticks, runs: host.engine.runs, result: task.hash(await best) };
}
