// The ways that a page can fail, and which of them a reduction keeps.

import { count, indent } from "../report/text.js";
import { crashIn } from "./crash.js";
import { blend, normalize, sameWords } from "./normalize.js";

/** It rises when a failure is put into other words, so that one in an earlier release's journal is learned again. */
export const WORDING = 1;

/** Gravest first. A log line, a remark of the browser's and its standard error are failures only when `--match` says so. */
const KINDS = [
  "crash",
  "hang",
  "condition",
  "expect",
  "print",
  "exception",
  "console",
  "log",
  "remark",
  "stderr",
] as const;
export type Kind = (typeof KINDS)[number];

export interface Failure {
  readonly kind: Kind;
  readonly message: string;
  /** How many milliseconds after the load, or the last step, it came. */
  readonly delay: number;
  /** It came while the page was printed. */
  readonly printing: boolean;
  /** The frames that it came from, one a line. They are shown, and never compared. */
  readonly stack?: string | undefined;
}

/** What the user has said of the failure. */
export interface FailureFilter {
  readonly kind: Kind | undefined;
  /** The source of a regular expression. */
  readonly match: string | undefined;
}

/** The failure that a candidate must show. */
export interface Sought {
  readonly kept: Failure;
  readonly filter: FailureFilter;
}

const TITLES: Readonly<Record<Kind, string>> = {
  crash: "crash",
  hang: "hang",
  condition: "true condition",
  expect: "failed test",
  print: "printing error",
  exception: "uncaught exception",
  console: "console error",
  log: "console message",
  remark: "browser's remark",
  stderr: "standard error",
};
/** Chromium's own forms. Where in the collector memory ran out is chance, so that is left off. */
const LAST_WORDS = /(V8 \w+ OOM)|:FATAL:[^\]]*\] (.+)/;
const MOST_LISTED = 10;
const LONGEST_SHOWN = 400;

/** The page can do no more after it. */
export const isFatal = ({ kind }: Failure): boolean => kind === "crash" || kind === "hang";

const isAlwaysFailure = ({ kind }: Failure): boolean => KINDS.indexOf(kind) <= KINDS.indexOf("console");

/** What died, with the assertion or sanitizer report that it left on standard error. */
export function crashMessage(what: string, stderr: string): string {
  const lastWords = LAST_WORDS.exec(stderr)?.slice(1).join("");
  const lines = crashIn(stderr, { names: [] })?.lines ?? (lastWords ? [normalize(lastWords, [])] : []);
  return [what, ...lines].join("\n");
}

function passesFilter(failure: Failure, { kind, match }: FailureFilter): boolean {
  if (match && !new RegExp(match, "m").test(failure.message)) return false;
  if (kind === undefined) return match !== undefined || isAlwaysFailure(failure);
  if (kind === "print") return failure.printing && (match !== undefined || isAlwaysFailure(failure));
  return failure.kind === kind || (kind === "console" && failure.kind === "log");
}

const byGravity = (failures: readonly Failure[]): Failure[] =>
  failures.toSorted((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));

/** The failure to keep: the first of the gravest kind, among those that the user allows. */
export const choose = (failures: readonly Failure[], filter: FailureFilter): Failure | undefined =>
  byGravity(failures).find((failure) => passesFilter(failure, filter));

const isAlike = (a: Failure, b: Failure): boolean => a.kind === b.kind && a.printing === b.printing;

/** The failure as a second visit shows it too: less any word that is made up on the spot, and as late as in either. */
export function seenAgain(first: Failure, failures: readonly Failure[], filter: FailureFilter): Failure | undefined {
  const same = failures.find(sameAs({ kept: first, filter }));
  for (const again of same ? [same] : failures.filter((failure) => isAlike(first, failure))) {
    const message = same ? first.message : blend(first.message, again.message);
    if (message !== undefined) return { ...first, message, delay: Math.max(first.delay, again.delay) };
  }
  return undefined;
}

/** Whether a candidate's failure is the one that is kept. */
export const sameAs =
  ({ kept, filter }: Sought) =>
  (failure: Failure): boolean =>
    filter.match ? passesFilter(failure, filter) : isAlike(kept, failure) && sameWords(kept.message, failure.message);

export function failureInWords({ kind, message, printing }: Failure): string {
  const text = message.length > LONGEST_SHOWN ? `${message.slice(0, LONGEST_SHOWN)}…` : message;
  return `${TITLES[kind]}${printing && kind !== "print" ? " while printing" : ""}: ${text.trimEnd()}`;
}

/** The failures that a user could choose instead of `kept`, one a line. */
export function otherFailures(failures: readonly Failure[], kept?: Failure): string[] {
  return byGravity(failures.filter((failure) => failure !== kept && isAlwaysFailure(failure))).map(failureInWords);
}

/** A heading and the first few of some lines, or nothing if there are none. */
export function listing(heading: string, lines: readonly string[]): string[] {
  const more = lines.length > MOST_LISTED ? [`and ${count(lines.length - MOST_LISTED, "other")}`] : [];
  return lines.length === 0 ? [] : [heading, ...[...lines.slice(0, MOST_LISTED), ...more].map((line) => indent(line))];
}

/** Whether a framework has stopped an endless loop of updates. */
export const isRunaway = ({ message }: Pick<Failure, "message">): boolean =>
  /\b(?:too many|maximum|infinite)\b.{0,20}(?:update|render|loop)|update.depth/i.test(message);
