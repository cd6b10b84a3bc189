// Checks of what the test prints.
import { errorCodesIn } from "../../../failures/diagnostic.js";
import type { Run } from "../../../failures/run.js";
import { endingOf, succeeded } from "../../../failures/signature.js";
import { byteSize } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import type { Check } from "./check.js";

/** Gives a run of one of the commands on a candidate. */
export type RunOf = (candidate: Candidate, signal: AbortSignal) => Promise<Run>;

/** A control character other than white space, or a byte that is no text. */
const UNREADABLE = /[^\P{Cc}\s]|\ufffd/u;

/** A result that prints a raw byte, or an empty line, shows its reader nothing. */
export const readability =
  (good: RunOf, bad: RunOf): Check =>
  async (candidate, signal) => {
    const [first, second] = [await good(candidate, signal), await bad(candidate, signal)];
    const isFaint = succeeded(second) && first.stdout.replace(/\s/g, "") === second.stdout.replace(/\s/g, "");
    return {
      kinds: [
        ...(UNREADABLE.test(first.stdout + second.stdout) ? ["output that is not text"] : []),
        ...(isFaint ? ["outputs that differ only in white space"] : []),
      ],
    };
  };

/**
 * Two commands differ for no fault of theirs on a program that prints an address, the time or a random number. And wrong
 * code that prints what happens to lie in memory may print the right thing on its reader's machine.
 */
export const steadiness =
  (seen: RunOf, again: RunOf): Check =>
  async (candidate, signal) => {
    const first = await seen(candidate, signal);
    const shownBy = (run: Run): string => (succeeded(run) ? run.stdout : endingOf(run));
    const isSteady = first.exceeded || shownBy(first) === shownBy(await again(candidate, signal));
    return { kinds: isSteady ? [] : ["output that differs from run to run"] };
  };

/** Nearly every bold cut of a larger program draws another error, which a later cut takes away again. */
const MOST_BYTES_HELD_TO_CODES = 1500;

/** Errors such as tsc's and rustc's, by their codes. One beside the bug would remain when the bug is mended. */
export const errorCodes =
  (seen: (candidate: Candidate) => Run | undefined): Check =>
  async (candidate) => {
    const run = seen(candidate);
    return {
      kinds: run ? errorCodesIn(`${run.stderr}\n${run.stdout}`) : [],
      isBlind: !run || byteSize(candidate.sources) > MOST_BYTES_HELD_TO_CODES,
    };
  };
