// Checks of what the two commands of `--compare` print.
import type { Run } from "../../../failures/run.js";
import { succeeded } from "../../../failures/signature.js";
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

/** Two commands differ for no fault of theirs on a program that prints an address, the time or a random number. */
export const steadiness =
  (good: RunOf, goodAgain: RunOf): Check =>
  async (candidate, signal) => {
    const [first, second] = [await good(candidate, signal), await goodAgain(candidate, signal)];
    return { kinds: first.stdout === second.stdout ? [] : ["output that differs from run to run"] };
  };
