// Judges the two runs of `--compare`. The first must succeed. The second prints something else, or breaks down.
import type { Run } from "../failures/run.js";
import { describe, endingOf, type Signature, sameFailure, signatureOf, succeeded } from "../failures/signature.js";
import { indent } from "../report/text.js";
import type { Outcome } from "../search/search.js";

/** How the second command fails. */
export interface Breakdown {
  readonly ending: string;
  readonly exceeded: Run["exceeded"];
  /** What it says with a plain status, which a compiler that turns the program down may give too. */
  readonly complaint: Signature | undefined;
  /** The inputs' paths, which are no part of the complaint. */
  readonly names: readonly string[];
  /** In other runs of the input it prints something else instead, as code that reads stray memory does. */
  readonly isOccasional?: boolean;
}

/** From here on, a shell's status means that it could not start a program, and above `signalled` that a signal ended one. */
const SHELL_STATUS = { unstarted: 126, signalled: 128 };
/** On the input, the second command hangs if it takes this many times as long as the first, and at least these seconds. */
const HANG = { multiple: 100, least: 30 };

export const patienceAfter = ({ seconds }: Run, most: number): number =>
  Math.min(most, Math.max(HANG.least, HANG.multiple * seconds));

/** Many cuts leave a loop with no end, which the first command meets first. So it gets less time than a test usually does. */
const RIGHT_RUN = { multiple: 10, least: 2 };

export const rightSecondsAfter = (seconds: number): number => Math.max(RIGHT_RUN.least, RIGHT_RUN.multiple * seconds);

export function breakdownOf(run: Run | undefined, names: readonly string[] = []): Breakdown | undefined {
  if (!run || succeeded(run) || run.neverStarted) return undefined;
  const { status, exceeded } = run;
  const isPlain = !exceeded && status !== undefined && status < SHELL_STATUS.signalled;
  if (isPlain && status >= SHELL_STATUS.unstarted) return undefined;
  // What the program prints on its way is free to go.
  const complaint = isPlain ? signatureOf({ ...run, stdout: "" }, { names }) : undefined;
  return { ending: endingOf(run), exceeded, complaint, names };
}

/** `kept` is how the second command broke down on the input, if it did. */
export function comparedOutcome(first: Run, second: Run | undefined, kept: Breakdown | undefined): Outcome {
  if (!second) return "unknown";
  if (succeeded(second)) return (kept && !kept.isOccasional) || first.stdout === second.stdout ? "gone" : "shows";
  const seen = kept && breakdownOf(second, kept.names);
  if (!kept || seen?.ending !== kept.ending) return "unknown";
  return !kept.complaint || (seen.complaint && sameFailure(kept.complaint, seen.complaint)) ? "shows" : "unknown";
}

/** Whether a signal ended it. */
export const isCrash = ({ exceeded, complaint }: Breakdown): boolean => !exceeded && !complaint;

export function differenceInWords(kept: Breakdown | undefined): string {
  if (!kept) return "both commands succeed, and their outputs differ";
  if (kept.isOccasional)
    return `the first command succeeds, and the second prints otherwise or fails with ${kept.ending}`;
  const start = "the first command succeeds, and the second fails";
  return kept.complaint && !kept.complaint.isBare
    ? `${start}:\n${indent(describe(kept.complaint))}`
    : `${start}, with ${kept.ending}`;
}
