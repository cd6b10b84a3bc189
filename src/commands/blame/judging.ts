// What compilers and releases are judged by alike.
import type { Engine } from "../../engine/engine.js";
import type { Run } from "../../failures/run.js";
import { endingOf, outputsOf, succeeded } from "../../failures/signature.js";
import type { Outcome } from "../../search/search.js";

/** A flaky bug is taken to be gone after this many runs without it. One that shows three times in ten is missed once in 70. */
const FLAKY_TRIES = 12;
const LONGEST_COMPLAINT = 160;

/** How a run failed, in a line. */
export function complaintOf(run: Run): string | undefined {
  if (succeeded(run)) return undefined;
  const error = /(?:internal compiler |\b[A-Z]\w*|\b)error\b.*/i.exec(outputsOf(run).join("\n"))?.[0];
  return error?.slice(0, LONGEST_COMPLAINT) ?? endingOf(run);
}

/** Under a flaky test, one run that shows the bug outweighs any that do not. */
export async function patiently<Answer extends { readonly outcome: Outcome }>(
  engine: Engine,
  tryOnce: () => Promise<Answer>,
): Promise<Answer> {
  let answer = await tryOnce();
  for (let tries = 1; engine.isFlaky && answer.outcome === "gone" && tries < FLAKY_TRIES; tries++)
    answer = await tryOnce();
  return answer;
}

/** Whether the bug shows, or nothing where the test cannot tell. */
export const showsIn = (outcome: Outcome): boolean | undefined =>
  outcome === "unknown" ? undefined : outcome === "shows";

/** Waits for all, so that no run outlives a limit that one of them has met. */
export async function together<Value>(works: readonly Promise<Value>[]): Promise<Value[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
}
