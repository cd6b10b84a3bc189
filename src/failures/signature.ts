import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { crashIn, type Finding, type Ownership, toolFrames, toolPlace } from "./crash.js";
import { diagnosticIn, hasErrors } from "./diagnostic.js";
import { INTERNAL_ERROR } from "./format.js";
import type { GdbLog } from "./formats/gdb.js";
import { SANITIZER_REPORT } from "./formats/sanitizer.js";
import { placeIn, recurringFrame, topFrames } from "./frames.js";
import { beforeQuotes, blend, normalize, type Renames, sameWords } from "./normalize.js";
import type { Run } from "./run.js";

/** Goes up whenever the same output gives another signature, since signatures are stored. */
export const SIGNATURE_VERSION = 3;

/** What tells one failure of a command from another. */
export interface Signature extends Finding {
  /** Such as "exit status 1" or "signal SIGSEGV". */
  readonly ending: string;
}

/** The statuses with which a shell reports that its child died of SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE or SIGSEGV. */
const CRASH_STATUSES = [132, 133, 134, 135, 136, 139];
const ABORTS = ["signal SIGABRT", "exit status 134"];
/** How a tool of no known form says that it broke. A compiler's "fatal error" is only a missing header, and a static assertion the input's own. */
const CRASH_WORDS =
  /^[^'"‘`]*\b(?:crash|panic|internal error|(?<!static )assertion|abort|segmentation|bug\b|fatal\b(?! error))/i;

export function endingOf({ exceeded, signal, status }: Run): string {
  if (exceeded) return exceeded === "time" ? "no end within the time limit" : `${exceeded} use over the limit`;
  return signal ? `signal ${signal}` : `exit status ${status}`;
}

export const succeeded = (run: Run): boolean => run.status === 0 && !run.exceeded;

/** Standard error and then standard output, without colours or carriage returns. */
export const outputsOf = ({ stderr, stdout }: Run): string[] =>
  [stderr, stdout].map((text) => stripVTControlCharacters(text).replaceAll("\r\n", "\n"));

function lastWords(outputs: readonly string[], names: readonly string[]): string {
  const text = outputs.find((output) => output.trim() !== "")?.trimEnd() ?? "";
  const lines = text.split("\n");
  // Indented lines at the end, with their heading, are a stack or other detail of the words before them.
  const start = lines.findLastIndex((each) => !/^\s/.test(each));
  const hasHeading = start > 0 && start < lines.length - 1 && lines[start]?.endsWith(":");
  const line = lines.at(hasHeading ? start - 1 : start) ?? "";
  return /\bwarning|^[\s|~^]*$/i.test(line) ? "" : normalize(line, names);
}

/** Code that has no lasting file: in the run's temporary folder, or evaluated from a string. */
const TRANSIENT = /\$TMPDIR|^<string>$|^\[eval\]|^eval at |evalmachine\./;

/** What a run has written, such as a program built from the input, may differ with every candidate. */
function ownershipIn({ written = [] }: Run, { names, moves }: Ownership): Ownership {
  const isWritten = (file: string): boolean => {
    const path = `${resolve(file.replace(/^file:\/\//, ""))}/`;
    return written.some((top) => path.startsWith(`${top}/`) || (!file.includes("/") && top.endsWith(`/${file}`)));
  };
  return { names, moves: (file) => TRANSIENT.test(file) || isWritten(file) || moves?.(file) === true };
}

const hasDied = ({ signal, status }: Run): boolean =>
  signal ? signal !== "SIGKILL" : CRASH_STATUSES.includes(status ?? 0);

/** A program says why it gives up or aborts. What it printed before a fault struck is a matter of chance. */
const hasGivenUp = (run: Run): boolean => !hasDied(run) || ABORTS.includes(endingOf(run));

/** The failure of a tool that has no known format. */
function plainFinding(run: Run, ownership: Ownership): Finding {
  const [died, outputs] = [hasDied(run), outputsOf(run)];
  const heard = died ? outputs.slice(0, 1) : outputs;
  const diagnostic = diagnosticIn(heard, ownership.names);
  const line = diagnostic?.line ?? (hasGivenUp(run) ? lastWords(heard, ownership.names) : "");
  const isCrash = died || CRASH_WORDS.test(line);
  const place = isCrash && hasGivenUp(run) ? toolPlace(placeIn(diagnostic?.said ?? ""), ownership) : [];
  return {
    form: isCrash ? "crash" : line ? "diagnostic" : "failure",
    lines: line ? [line, ...place] : [],
    isCrash,
    ...((died ? place.length === 0 : line === "") && { isBare: true }),
    ...(died && hasErrors(outputs[0] ?? "") && { followsErrors: true }),
  };
}

/** How a run failed, or nothing if it did not. */
export function signatureOf(run: Run, known: Ownership): Signature | undefined {
  const ending = endingOf(run);
  if (run.exceeded) return { ending, form: run.exceeded === "time" ? "hang" : "runaway", lines: [], isCrash: false };
  const [outputs, ownership] = [outputsOf(run), ownershipIn(run, known)];
  if (succeeded(run)) {
    // UndefinedBehaviorSanitizer reports, and lets the program go on.
    const report = crashIn(outputs[0] ?? "", ownership);
    return report?.form === SANITIZER_REPORT ? { ending, ...report } : undefined;
  }
  return { ending, ...(crashIn(outputs.join("\n"), ownership) ?? plainFinding(run, ownership)) };
}

/** A bare signature with the stack that gdb found in `run`, or nothing if that has no frame of the tool's. */
export function withStack(bare: Signature, run: Run, log: GdbLog, known: Ownership): Signature | undefined {
  const { names, moves } = ownershipIn(run, known);
  // A program that the run has built is likely made of the input, whose functions must be free to go.
  const movingAt = log.frames.findIndex(({ file }) => moves?.(file));
  const stack = toolFrames(log.frames.slice(0, movingAt < 0 ? undefined : movingAt), { names });
  const where = log.isOverflow ? recurringFrame(stack) : topFrames(stack);
  if (where.length === 0) return undefined;
  // An error that came before a fault is not the reason for it.
  const isChance = bare.form === "crash" && !ABORTS.includes(bare.ending);
  return { ...bare, lines: [...(isChance ? [] : bare.lines), ...where], isBare: false };
}

/** The lines that must agree. */
const wordsOf = ({ lines, ignoresQuotes }: Signature): readonly string[] =>
  ignoresQuotes ? lines.with(0, beforeQuotes(lines[0] ?? "")) : lines;

/** After a sanitizer's report the program may go on, and exit with whatever status its input earns. */
const endingThatCounts = ({ form, ending }: Signature): string =>
  form === SANITIZER_REPORT && /^exit status \d\d?$/.test(ending) ? "exit" : ending;

const sameShape = (a: Signature, b: Signature): boolean =>
  endingThatCounts(a) === endingThatCounts(b) && a.form === b.form && a.lines.length === b.lines.length;

export const sameFailure = (learned: Signature, seen: Signature, renames: Renames = []): boolean =>
  sameShape(learned, seen) &&
  wordsOf(learned).every((line, index) => sameWords(line, wordsOf(seen)[index] ?? "", renames));

/** Whether a crash on valid input has become one on input with errors, which its maintainers would rank far lower. */
export const losesValidity = (learned: Signature, seen: Signature): boolean =>
  seen.followsErrors === true && !learned.followsErrors;

/** Whether a failure met on the way is worth keeping. A compiler that hides its crash behind errors has likely met the same one. */
export const isNews = ({ isCrash, isBare, followsErrors, form }: Signature): boolean =>
  isCrash && !(isBare && followsErrors && form === INTERNAL_ERROR);

/** Whether the failure is that a run passed the limit on time or memory. */
export const isAtLimit = ({ form }: Signature): boolean => form === "hang" || form === "runaway";

/** The same for two signatures that `sameFailure` holds for with nothing renamed or blended. */
export const keyOf = (signature: Signature): string =>
  JSON.stringify([endingThatCounts(signature), signature.form, ...wordsOf(signature)]);

/** The signature that covers two runs on the same input, if they failed alike. */
export function commonSignature(first: Signature, second: Signature): Signature | undefined {
  if (sameFailure(first, second)) return first;
  const lines = first.lines.flatMap((line, index) => blend(line, second.lines[index] ?? "") ?? []);
  return sameShape(first, second) && lines.length === first.lines.length ? { ...first, lines } : undefined;
}

export const describe = ({ form, ending, lines }: Signature): string =>
  [`${form} (${ending})`, ...lines.map((line) => `  ${line}`)].join("\n");
