// From a tool's report of a crash to the lines that identify the bug.

import { assertionLines, isAssertion } from "./assertion.js";
import { firstErrorIn, hasErrors, isAside } from "./diagnostic.js";
import type { Finding, Raised } from "./finding.js";
import { firstOf, type Report } from "./format.js";
import { assertion, FAILED_ASSERTION } from "./formats/assertion.js";
import { bundlers } from "./formats/bundlers.js";
import { cRuntime } from "./formats/c-runtime.js";
import { gcc } from "./formats/gcc.js";
import { GO_PANIC, go } from "./formats/go.js";
import { java } from "./formats/java.js";
import { javascript } from "./formats/javascript.js";
import { jvm } from "./formats/jvm.js";
import { llvm } from "./formats/llvm.js";
import { lua } from "./formats/lua.js";
import { pcc } from "./formats/pcc.js";
import { python } from "./formats/python.js";
import { ruby } from "./formats/ruby.js";
import { RUST_PANIC, rust } from "./formats/rust.js";
import { libFuzzer, sanitizer } from "./formats/sanitizer.js";
import { v8 } from "./formats/v8.js";
import { watch } from "./formats/watch.js";
import { LEAST_CYCLING_FRAMES, recurringFrame, topFrames } from "./frames.js";
import { beforeQuotes, normalize } from "./normalize.js";
import { ownWords } from "./own-words.js";
import { isOwnCode, isRaisedByInput, type Ownership, toolFrames, toolPlace } from "./ownership.js";
import { recursionIn } from "./recursion.js";
import { type Remarks, remarkReader } from "./remarks.js";
import { isSlip } from "./slips.js";

/** In order: where several match, as when an assertion ends in a stack dump, the earlier one says more. */
const anyFormat = firstOf(
  watch,
  rust,
  go,
  pcc,
  gcc,
  v8,
  jvm,
  assertion,
  sanitizer,
  llvm,
  cRuntime,
  libFuzzer,
  bundlers,
  python,
  ruby,
  lua,
  java,
  javascript,
);

export const OVERFLOW = /stack[- ]overflow|call stack size|recursion depth|too much recursion|StackOverflow/i;
export const SYNTAX_ERROR = /Syntax|Pars(?:e|ing)/;

/** A line that opens a value of several lines, which is the input's data. */
const DUMP = /[{[(]$/;
/** A longer message is a dump too. */
const MOST_DETAILS = 20;

/** The lines of a message after its first. */
function detailsOf({ message, more = "" }: Report, ownership: Ownership): Remarks {
  const lines = [message, ...ownWords(`${more}\n`).split("\n")];
  const dumpAt = lines.findIndex((line) => DUMP.test(line));
  const told = lines.slice(1, dumpAt < 0 ? undefined : dumpAt + 1).filter((line) => line !== message && !isAside(line));
  const details = remarkReader(ownership)(told.slice(0, MOST_DETAILS));
  return details.length > 0 ? { details } : {};
}

/** A parser's complaint about the input's text points into the input too, but no code of the input has run into it. */
export const isParseError = (message: string): boolean =>
  /^(?:Syntax|Indentation|Tab)Error/.test(message) && !/JSON|regular expression/.test(message);

function raisedIn(
  { form, message, frames = [], place, isException }: Report,
  ownership: Ownership,
): Raised | undefined {
  const isStopped = isException || [FAILED_ASSERTION, RUST_PANIC, GO_PANIC].includes(form);
  const isOwn = place && !isException ? isOwnCode(place, ownership) : isRaisedByInput(frames, ownership);
  if (!isStopped || !isOwn || isParseError(message)) return undefined;
  return form === FAILED_ASSERTION || isAssertion(message) ? "assertion" : "exception";
}

export function findingOf(report: Report, ownership: Ownership): Finding {
  const { form, message, isException, isRejection } = report;
  const stack = toolFrames(report.frames ?? [], ownership);
  const isCrash = !isException || (stack.length > 0 && !isRejection && !SYNTAX_ERROR.test(message));
  const place = toolPlace(report.place, ownership);
  // A parser may turn the same mistake down in several places.
  const frames = isCrash && place.length === 0 ? stack : stack.map((frame) => ({ ...frame, label: "" }));
  const isOverflow = OVERFLOW.test(message);
  const top = isOverflow ? recurringFrame(frames) : topFrames(frames);
  const isPlaced = place.length > 0 || (!isOverflow && frames.some(({ label }) => label !== ""));
  // Many built-ins share a message. A pattern's error is the same from `RegExp` as from a literal.
  const isThrowerTelling = report.builtIn && stack.length === 0 && !isOverflow && !SYNTAX_ERROR.test(message);
  const ignoresQuotes = report.quotesInput && isPlaced;
  const isFreeAfter = place.length > 0 || (ignoresQuotes && beforeQuotes(message) !== message);
  const isOwnAssertion = report.quotesInput && !isPlaced && isAssertion(message);
  const words = isOwnAssertion
    ? assertionLines(`${report.whole ?? message}\n${report.more ?? ""}`, ownership.names)
    : [normalize(message, ownership.names)];
  const printed = report.frames ?? [];
  const isToolsOwn = stack.some(({ label, isLibrary }) => label !== "" && !isLibrary);
  const raised = raisedIn(report, ownership);
  return {
    form,
    ...(raised && { raised }),
    lines: [...words, ...place, ...(isThrowerTelling ? [`in ${report.builtIn}`] : top)],
    isCrash,
    ...(!isFreeAfter && !isOwnAssertion && detailsOf(report, ownership)),
    ...(isException &&
      isOverflow &&
      printed.length < LEAST_CYCLING_FRAMES && { recursion: recursionIn(printed, ownership) }),
    ...(isException && isCrash && !(isToolsOwn && (isOverflow || isSlip(message))) && { mayBeMeant: true }),
    ...(report.isCommonWording && !isPlaced && { isVague: true }),
    ...(report.isGeneric && top.length === 0 && { isBare: true }),
    ...(ignoresQuotes && { ignoresQuotes: true }),
  };
}

/** The report of a crash or an exception in a tool's output, if there is one. */
export function crashIn(output: string, ownership: Ownership): Finding | undefined {
  const text = ownWords(output);
  const report = anyFormat(text);
  if (!report) return undefined;
  const found = findingOf(report, ownership);
  const before = text.slice(0, text.lastIndexOf("\n", report.index) + 1);
  // A tool may throw in one place whatever has gone wrong, having printed the reason or wrapped it.
  const reason = found.mayBeMeant ? (report.cause ?? firstErrorIn(before)) : undefined;
  const reasons = reason === undefined ? [] : remarkReader(ownership)([reason]);
  return {
    ...found,
    ...(reasons.length > 0 && { details: [...(found.details ?? []), ...reasons] }),
    ...(found.isCrash && hasErrors(before) && { followsErrors: true }),
  };
}
