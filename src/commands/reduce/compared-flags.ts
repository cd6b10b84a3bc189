// The flags of the two commands of `--compare`, as things that `--reduce-args` can drop.
import type { TestSpec } from "../../executors/process/test-spec.js";

/** An unquoted option, with the value of one of the compilers' options that take theirs as a further word. */
const FLAG =
  /(?<=\s)(?:-(?:[IDULlxCZ]|include|isystem|mllvm|Xclang|-param|-edition|-cfg) +[^\s;&|<>()'"]+|-[^\s;&|<>()'"]+)(?=$|[\s;&|)])/g;
/** These say where the output goes, or that code follows. */
const FIXED = /^-(?:o|[ce]$|-$|-out)/;

/**
 * The words of a candidate that stand for both commands. The first is only a title. A flag that both commands have is
 * one word, since to drop `-m32` or `-DN=1` from one alone would make them differ for no fault.
 */
export function comparedFlags({ program, rival }: TestSpec): string[] {
  const flags = [program, rival].flatMap((each) => (each?.kind === "shell" && each.line.match(FLAG)) || []);
  return ["--compare", ...new Set(flags.filter((flag) => !FIXED.test(flag)))];
}

const SPACED_FLAG = new RegExp(` ?(${FLAG.source})`, "g");

/** A command with only those of its flags that are `kept`. */
export const withFlags = (line: string, kept: readonly string[]): string =>
  line.replace(SPACED_FLAG, (whole, flag: string) => (FIXED.test(flag) || kept.includes(flag) ? whole : ""));
