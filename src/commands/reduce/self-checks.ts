// Reduces a program that checks itself as one that prints, and then gives it its check back.
import type { Informant } from "../../engine/task.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { SelfChecks } from "../../passes/inspection.js";
import { andThen } from "../../search/compose.js";
import type { Search, Strategy } from "../../search/search.js";
import type { Draft } from "../../syntax/draft.js";
import type { Edit } from "../../text/edit.js";
import type { Sources } from "../../text/source.js";
import type { Candidate } from "./candidate.js";

export const RIGHT_OUTPUT = "right output";
/** The pass that takes a check out, and puts it back. */
const SELF_CHECK = "self-check";
const CHANCE = 0.8;

export const PRINTS_INSTEAD =
  "The result prints the value that the input checks, so the second command prints a wrong value where it failed.";

/** Answers with what the first command prints. */
export const rightOutput = (call: TestSpec, run: Runner<Candidate>, seconds: number): Informant<Candidate> => ({
  usesTest: true,
  answer: async (candidate, signal) =>
    (await run(candidate, call.program, { seconds, memory: call.maxMemory, signal })).stdout,
});

/** The strategy, by way of a program that prints what the input checks, if the two commands then print differently. */
export function byPrinting(
  strategy: Strategy<Candidate>,
  selfChecks: SelfChecks,
  draftOf: (sources: Sources) => Draft,
): Strategy<Candidate> {
  function* attempts(
    from: Candidate,
    draft: Draft,
    edits: readonly Edit[],
    next: Strategy<Candidate>,
  ): Search<Candidate> {
    for (const edit of edits.filter((each) => draft.allows(each))) {
      const candidate = { ...from, sources: draft.print(edit), isPrinting: !from.isPrinting };
      yield { candidate, pass: SELF_CHECK, chance: CHANCE, ifShows: () => next(candidate) };
    }
  }
  function* restoring(best: Candidate, failures: readonly string[]): Search<Candidate> {
    const draft = draftOf(best.sources);
    const ifAnswered = (output: string): Search<Candidate> =>
      attempts(best, draft, selfChecks.restored(draft, failures, output), strategy);
    yield { kind: "question", topic: RIGHT_OUTPUT, candidate: best, ifAnswered };
  }
  return function* (from) {
    const draft = draftOf(from.sources);
    const printed = from.isPrinting ? undefined : selfChecks.printed(draft);
    if (printed) {
      yield* attempts(from, draft, [printed.edit], (printing) =>
        andThen(strategy(printing), printing, (best) => restoring(best, printed.failures)),
      );
    }
    yield* strategy(from);
  };
}
