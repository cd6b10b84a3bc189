import { setImmediate as nextTurnOfEventLoop } from "node:timers/promises";
import type { Attempt, Oracle, Outcome, Search } from "../search/search.js";
import { type Bias, biasAfter, oddsOf } from "./forecast.js";
import { Prefetcher } from "./prefetch.js";

export interface DriveOptions<Candidate> {
  /** The most questions that the oracle has at once, abandoned ones included. */
  readonly jobs: number;
  /** Stops the search. */
  readonly signal?: AbortSignal | undefined;
  /** The oracle needs nothing of this thread while it runs, so the next candidate can be worked out meanwhile. */
  readonly thinksAhead?: boolean | undefined;
  /** Hears each outcome that counts, in the order that one job would meet them. */
  readonly onOutcome: (attempt: Attempt<Candidate>, outcome: Outcome) => void | Promise<void>;
}

type Branch = "ifShows" | "ifGone" | "rest";

/** An attempt as a node of the search's decision tree. */
interface Step<Candidate> {
  readonly attempt: Attempt<Candidate>;
  readonly rest: Iterator<Attempt<Candidate>>;
  readonly branches: Map<Branch, Step<Candidate> | undefined>;
  /** It follows from the outcomes that lead here, known or not. */
  readonly bias: Bias;

  outcome?: Outcome;
  failure?: { readonly error: unknown };
}

/** How many steps, for each job, may be held ahead of a slow run. Each holds a candidate in memory. */
const STEPS_AHEAD_PER_JOB = 8;

function firstStep<Candidate>(rest: Iterator<Attempt<Candidate>>, bias: Bias = 0): Step<Candidate> | undefined {
  const next = rest.next();
  return next.done ? undefined : { attempt: next.value, rest, branches: new Map(), bias };
}

function branchOf(attempt: Attempt<unknown>, outcome: Outcome): Branch {
  if (outcome === "shows") return "ifShows";
  return outcome === "gone" && attempt.ifGone ? "ifGone" : "rest";
}

function follow<Candidate>(step: Step<Candidate>, outcome: Outcome): Step<Candidate> | undefined {
  const branch = branchOf(step.attempt, outcome);
  if (!step.branches.has(branch)) {
    const search = branch === "rest" ? undefined : step.attempt[branch]?.();
    const bias = biasAfter(step.bias, step.attempt.chance, outcome === "shows");
    step.branches.set(branch, firstStep(search?.[Symbol.iterator]() ?? step.rest, bias));
  }
  return step.branches.get(branch);
}

/** The outcomes that a step may still have, each with its odds. */
function waysOn({ outcome, attempt, bias }: Step<unknown>): [Outcome, number][] {
  if (outcome) return [[outcome, 1]];
  const odds = oddsOf(attempt.chance, bias);
  return [
    ["shows", odds],
    ["gone", 1 - odds],
  ];
}

/** The unanswered steps that the search is likeliest to reach from `head`, likeliest first. */
function* likeliest<Candidate>(head: Step<Candidate>, limit: number): Generator<Step<Candidate>> {
  const frontier = [{ odds: 1, reach: (): Step<Candidate> | undefined => head }];
  for (let visited = 0; visited < limit; visited++) {
    const best = frontier.sort((a, b) => a.odds - b.odds).pop();
    if (!best) return;
    const step = best.reach();
    if (!step || step.failure) continue;
    if (!step.outcome) yield step;
    for (const [outcome, odds] of waysOn(step))
      frontier.push({ odds: best.odds * odds, reach: () => follow(step, outcome) });
  }
}

/** The steps already made that the answers so far still allow. */
function reachable<Candidate>(head: Step<Candidate>): Set<Step<Candidate>> {
  const steps = new Set([head]);
  for (const { attempt, outcome, branches } of steps) {
    for (const [branch, step] of branches) {
      if (step && (!outcome || branchOf(attempt, outcome) === branch)) steps.add(step);
    }
  }
  return steps;
}

/**
 * Asks the oracle a search's questions, until the search ends or `signal` aborts. Spare jobs run ahead on the likelier
 * outcomes, but outcomes count in order, so any number of jobs takes the same path. An oracle's error is thrown when
 * its turn comes. No run is left going when this settles.
 */
export async function drive<Candidate>(
  search: Search<Candidate>,
  oracle: Oracle<Candidate>,
  { jobs, signal, thinksAhead, onOutcome }: DriveOptions<Candidate>,
): Promise<void> {
  const running = new Map<Step<Candidate>, { readonly stop: AbortController; readonly ended: Promise<void> }>();
  const stopAll = (): void => {
    for (const { stop } of running.values()) stop.abort();
  };
  const ask = async (step: Step<Candidate>, stopped: AbortSignal): Promise<void> => {
    try {
      const outcome = await oracle(step.attempt.candidate, stopped);
      if (!stopped.aborted) step.outcome = outcome;
    } catch (error) {
      if (!stopped.aborted) step.failure = { error };
    }
  };
  /** Starts at most one run, since an answer that comes meanwhile changes which is likeliest. Returns whether more may start. */
  const fillJob = (head: Step<Candidate>): boolean => {
    const wanted = reachable(head);
    for (const [step, { stop }] of running) if (!wanted.has(step)) stop.abort();
    if (running.size >= jobs) return false;
    for (const step of likeliest(head, jobs * STEPS_AHEAD_PER_JOB)) {
      if (running.has(step)) continue;
      const stop = new AbortController();
      running.set(step, { stop, ended: ask(step, stop.signal).finally(() => running.delete(step)) });
      return running.size < jobs;
    }
    return false;
  };
  const endings = (): Promise<void>[] => Array.from(running.values(), ({ ended }) => ended);

  const prefetcher = new Prefetcher<Branch>();
  const advance = (step: Step<Candidate>, outcome: Outcome): Step<Candidate> | undefined => {
    const branch = branchOf(step.attempt, outcome);
    return step.branches.has(branch) ? follow(step, outcome) : prefetcher.timed(branch, () => follow(step, outcome));
  };
  const thinkUntilAnswer = (head: Step<Candidate>, answer: Promise<void>): Promise<void> =>
    prefetcher.until(
      answer,
      waysOn(head).map(([outcome, odds]) => ({
        kind: branchOf(head.attempt, outcome),
        odds,
        work: () => signal?.aborted || advance(head, outcome),
      })),
    );

  signal?.addEventListener("abort", stopAll);
  try {
    let head = signal?.aborted ? undefined : firstStep(search[Symbol.iterator]());
    while (head && !signal?.aborted) {
      if (head.failure) throw head.failure.error;
      if (head.outcome) {
        await onOutcome(head.attempt, head.outcome);
        head = signal?.aborted ? undefined : advance(head, head.outcome);
        continue;
      }
      if (!fillJob(head)) {
        const answer = Promise.race(endings());
        await (thinksAhead ? thinkUntilAnswer(head, answer) : answer);
      }
      // Answers that come at once would otherwise starve signals and timers.
      await nextTurnOfEventLoop();
    }
  } finally {
    signal?.removeEventListener("abort", stopAll);
    stopAll();
    await Promise.all(endings());
  }
}
