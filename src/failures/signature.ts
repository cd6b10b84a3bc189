import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { crashIn } from "./crash.js";
import { FAILED_TEST, failedTestIn } from "./failed-test.js";
import type { Finding } from "./finding.js";
import { INTERNAL_ERROR } from "./format.js";
import type { GdbLog } from "./formats/gdb.js";
import { SANITIZER_REPORT } from "./formats/sanitizer.js";
import { recurringFrame, topFrames } from "./frames.js";
import { beforeQuotes, blend, type Renames, sameWords } from "./normalize.js";
import { type Ownership, toolFrames } from "./ownership.js";
import { type Death, plainFinding } from "./plain.js";
import { sameRecursion } from "./recursion.js";
import { commonRemarks, isTelling, kindOf, sameRemarks } from "./remarks.js";
import type { Run } from "./run.js";

/** Goes up whenever the same output gives another signature, since signatures are stored. */
export const SIGNATURE_VERSION = 6;

/** What tells one failure of a command from another. */
export interface Signature extends Finding {
  /** Such as "exit status 1" or "signal SIGSEGV". */
  readonly ending: string;
}

/** The statuses with which a shell reports that its child died of SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE or SIGSEGV. */
const CRASH_STATUSES = [132, 133, 134, 135, 136, 139];
const ABORTS = ["signal SIGABRT", "exit status 134"];

export function endingOf({ exceeded, signal, status }: Run): string {
  if (exceeded) return exceeded === "time" ? "no end within the time limit" : `${exceeded} use over the limit`;
  return signal ? `signal ${signal}` : `exit status ${status}`;
}

export const succeeded = (run: Run): boolean => run.status === 0 && !run.exceeded;

/** Standard error and then standard output, without colours or carriage returns. */
export const outputsOf = ({ stderr, stdout }: Run): string[] =>
  [stderr, stdout].map((text) => stripVTControlCharacters(text).replaceAll("\r\n", "\n"));

/** Code that has no lasting file: in the run's temporary folder, or evaluated from a string. */
const TRANSIENT = /\$TMPDIR|^<string>$|^\[eval\]|^eval at |evalmachine\./;

/** What a run has written, such as a program built from the input, may differ with every candidate. */
function ownershipIn({ written = [] }: Run, known: Ownership): Ownership {
  const isWritten = (file: string): boolean => {
    const path = `${resolve(file.replace(/^file:\/\//, ""))}/`;
    return written.some((top) => path.startsWith(`${top}/`) || (!file.includes("/") && top.endsWith(`/${file}`)));
  };
  return {
    ...known,
    isBuilt: isWritten,
    moves: (file) => TRANSIENT.test(file) || isWritten(file) || known.moves?.(file) === true,
  };
}

const hasDied = ({ signal, status }: Run): boolean =>
  signal ? signal !== "SIGKILL" : CRASH_STATUSES.includes(status ?? 0);

const deathOf = (run: Run): Death => (!hasDied(run) ? "exit" : ABORTS.includes(endingOf(run)) ? "abort" : "fault");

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
  const output = outputs.join("\n");
  // A runner that has died may have reported failed tests before, but they are not why.
  const test = hasDied(run) ? undefined : failedTestIn(output, ownership);
  const found = test ?? crashIn(output, ownership);
  if (found && (!found.isVague || found.followsErrors)) return { ending, ...found };
  const plain = plainFinding(outputs, deathOf(run), ownership);
  return { ending, ...(found ? { ...found, details: plain.details ?? [], context: plain.context } : plain) };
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

/** After a sanitizer's report the program may go on, and earn any status. mocha's is the number of failed tests. */
const endingThatCounts = ({ form, ending }: Signature): string =>
  (form === SANITIZER_REPORT && /^exit status \d\d?$/.test(ending)) || form === FAILED_TEST ? "exit" : ending;

const sameShape = (a: Signature, b: Signature): boolean =>
  endingThatCounts(a) === endingThatCounts(b) && a.form === b.form && a.lines.length === b.lines.length;

/** A test's name and values are what its owner knows it by, so no edit may rename them. */
const isSaidAlike = (a: Signature, b: Signature, renames: Renames = []): boolean =>
  wordsOf(a).every((line, index) => sameWords(line, wordsOf(b)[index] ?? "", a.form === FAILED_TEST ? [] : renames));

/** Each failure of a run. */
const failuresOf = (signature: Signature): Signature[] => [
  signature,
  ...(signature.others ?? []).map((other) => ({ ...other, ending: signature.ending })),
];

/** Whether the learned failure is among those seen. */
export const sameFailure = (learned: Signature, run: Signature, renames: Renames = []): boolean =>
  failuresOf(run).some(
    (seen) =>
      sameShape(learned, seen) &&
      isSaidAlike(learned, seen, renames) &&
      sameRemarks(learned, seen) &&
      sameRecursion(learned.recursion, seen.recursion, renames),
  );

/** Whether a crash on valid input has become one on input with errors, which a maintainer would rank far lower. */
export const losesValidity = (learned: Signature, seen: Signature): boolean =>
  seen.followsErrors === true && !learned.followsErrors;

/** Whether a failure met on the way is worth keeping. A compiler that hides its crash behind errors has likely met the same one. */
export const isNews = ({ isCrash, mayBeMeant, isBare, followsErrors, form }: Signature): boolean =>
  isCrash && !mayBeMeant && !(isBare && followsErrors && form === INTERNAL_ERROR);

/** Whether the failure is that a run passed the limit on time or memory. */
export const isAtLimit = ({ form }: Signature): boolean => form === "hang" || form === "runaway";

/** The same for two signatures that `sameFailure` holds for with nothing renamed or blended. */
export function keyOf(signature: Signature): string {
  const { form, details = [], context = [], recursion } = signature;
  const remarks = [...details, ...context].filter(isTelling).map(kindOf);
  return JSON.stringify([
    endingThatCounts(signature),
    form,
    ...wordsOf(signature),
    ...remarks,
    ...(recursion?.functions ?? []),
  ]);
}

function blended(first: Signature, second: Signature): Signature | undefined {
  const lines = isSaidAlike(first, second)
    ? first.lines
    : first.lines.flatMap((line, index) => blend(line, second.lines[index] ?? "") ?? []);
  if (!sameShape(first, second) || lines.length < first.lines.length) return undefined;
  const isSteady = sameRecursion(first.recursion, second.recursion);
  return { ...first, lines, ...commonRemarks(first, second), ...(!isSteady && { recursion: undefined }) };
}

/** The signature that covers two runs on the same input, if they failed alike. */
export function commonSignature(first: Signature, second: Signature): Signature | undefined {
  if (sameFailure(first, second)) return first;
  return failuresOf(second)
    .map((seen) => blended(first, seen))
    .find(Boolean);
}

export function describe({ form, ending, lines, details = [], recursion }: Signature): string {
  const cycle = recursion?.functions.length ? [`recursion through ${recursion.functions.join(", ")}`] : [];
  const said = [
    ...lines.slice(0, 1),
    ...details.filter(isTelling).map(({ text }) => text),
    ...lines.slice(1),
    ...cycle,
  ];
  return [`${form} (${ending})`, ...said.map((line) => `  ${line}`)].join("\n");
}
