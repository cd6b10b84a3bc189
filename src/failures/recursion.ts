// An overflow of which only a few frames are printed, such as Node's ten. Where in its cycle they start is chance.
import type { Frame } from "./frames.js";
import { isInputFile, type Renames, sameWords } from "./normalize.js";
import type { Ownership } from "./ownership.js";

export interface Recursion {
  /** Sorted. */
  readonly functions: readonly string[];
  /** They are a whole cycle of the tool's, and no more. */
  readonly isWhole: boolean;
}

/** This many frames must come round again to show a cycle, since one function may be called twice within it. */
const LEAST_REPEATED = 3;

/** The frames of one round, if the stack ends in rounds. A few calls that lead out of the cycle may lie on top. */
function cycleIn(stack: readonly Frame[]): Frame[] | undefined {
  const calls = stack.map(({ name, label }) => `${name} ${label}`).reverse();
  for (let length = 1; length + LEAST_REPEATED <= calls.length; length++) {
    const repeated = calls.slice(length, Math.max(length + LEAST_REPEATED, Math.ceil(calls.length / 2)));
    if (repeated.every((call, index) => call === calls[index])) return stack.slice(-length);
  }
  return undefined;
}

export function recursionIn(stack: readonly Frame[], { names, moves }: Ownership): Recursion {
  const isFixed = ({ file }: Frame): boolean => !isInputFile(file, names) && !moves?.(file);
  // What stands before a method's name is its receiver's class, which follows the input.
  const nameOf = (frame: Frame): string => {
    const name = frame.name.replace(/ \[as .*|^new /g, "").replace(/.*\./, "");
    return name !== "" && name !== "<anonymous>" ? name : isFixed(frame) ? frame.label : "";
  };
  const cycle = cycleIn(stack);
  const all = (cycle ?? stack).map(nameOf).filter(Boolean);
  const firstRecurring = cycle ? 0 : all.findIndex((name, index) => all.includes(name, index + 1));
  return {
    functions: [...new Set(all.slice(Math.max(firstRecurring, 0)))].sort(),
    isWhole: cycle?.every(isFixed) ?? false,
  };
}

/** Two whole cycles must be equal. Of a longer one each run may show another part, so one shared function will do. */
export function sameRecursion(learned?: Recursion, seen?: Recursion, renames?: Renames): boolean {
  if (!learned || !seen || learned.functions.length === 0) return true;
  if (learned.isWhole && seen.isWhole) return learned.functions.join() === seen.functions.join();
  return learned.functions.some((name) => seen.functions.some((other) => sameWords(name, other, renames)));
}
