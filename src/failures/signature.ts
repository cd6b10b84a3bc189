import { stripVTControlCharacters } from "node:util";
import { crashIn, diagnosticIn, type Finding } from "./forms.js";
import { blend, normalize, type Renames, sameWords } from "./normalize.js";
import type { Run } from "./run.js";

/** What tells one failure of a command from another. */
export interface Signature extends Finding {
  /** Such as "exit status 1" or "signal SIGSEGV". */
  readonly ending: string;
}

/** The statuses with which a shell reports that its child died of SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE or SIGSEGV. */
const CRASH_STATUSES = [132, 133, 134, 135, 136, 139];
const ABORTED = 134;
/** How a tool of no known form says that it broke. A compiler's "fatal error" is only a missing header. */
const CRASH_WORDS = /^[^'"‘`]*\b(?:crash|panic|internal error|assertion|abort|segmentation|bug\b|fatal\b(?! error))/i;

export function endingOf({ exceeded, signal, status }: Run): string {
  if (exceeded) return exceeded === "time" ? "no end within the time limit" : "memory use over the limit";
  return signal ? `signal ${signal}` : `exit status ${status}`;
}

export const succeeded = (run: Run): boolean => run.status === 0 && !run.exceeded;

/** Standard error and then standard output, without colours or carriage returns. */
export const outputsOf = ({ stderr, stdout }: Run): string[] =>
  [stderr, stdout].map((text) => stripVTControlCharacters(text).replaceAll("\r\n", "\n"));

function lastWords(outputs: readonly string[], names: readonly string[]): string {
  const text = outputs.find((output) => output.trim() !== "")?.trimEnd() ?? "";
  const line = text.slice(text.lastIndexOf("\n") + 1);
  return /\bwarning|^[\s|~^]*$/i.test(line) ? "" : normalize(line, names);
}

/** How a run failed, or nothing if it did not. `names` are the inputs' paths. */
export function signatureOf(run: Run, names: readonly string[]): Signature | undefined {
  const ending = endingOf(run);
  if (run.exceeded) return { ending, form: run.exceeded === "time" ? "hang" : "runaway", lines: [], isCrash: false };
  const outputs = outputsOf(run);
  const [stderr = ""] = outputs;
  if (succeeded(run)) {
    // UndefinedBehaviorSanitizer reports, and lets the program go on.
    const report = crashIn(stderr, names);
    return report?.form === "sanitizer report" ? { ending, ...report } : undefined;
  }
  const report = crashIn(outputs.join("\n"), names);
  if (report) return { ending, ...report };

  const died = run.signal ? run.signal !== "SIGKILL" : CRASH_STATUSES.includes(run.status ?? 0);
  // A program says why it gives up or aborts. What it printed before a fault struck is a matter of chance.
  const gaveUp = !died || run.signal === "SIGABRT" || run.status === ABORTED;
  const heard = died ? [stderr] : outputs;
  const line = diagnosticIn(heard, names) ?? (gaveUp ? lastWords(heard, names) : "");
  const isCrash = died || CRASH_WORDS.test(line);
  return { ending, form: isCrash ? "crash" : line ? "diagnostic" : "failure", lines: line ? [line] : [], isCrash };
}

const sameShape = (a: Signature, b: Signature): boolean =>
  a.ending === b.ending && a.form === b.form && a.lines.length === b.lines.length;

export const sameFailure = (learned: Signature, seen: Signature, renames: Renames = []): boolean =>
  sameShape(learned, seen) && learned.lines.every((line, index) => sameWords(line, seen.lines[index] ?? "", renames));

/** The signature that covers two runs on the same input, if they failed alike. */
export function commonSignature(first: Signature, second: Signature): Signature | undefined {
  const lines = first.lines.flatMap((line, index) => blend(line, second.lines[index] ?? "") ?? []);
  return sameShape(first, second) && lines.length === first.lines.length ? { ...first, lines } : undefined;
}

export const describe = ({ form, ending, lines }: Signature): string =>
  [`${form} (${ending})`, ...lines.map((line) => `  ${line}`)].join("\n");
