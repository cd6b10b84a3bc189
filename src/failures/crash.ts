// From a tool's report of a crash to the lines that identify the bug.
import { hasErrors } from "./diagnostic.js";
import { firstOf, type Report } from "./format.js";
import { assertion } from "./formats/assertion.js";
import { cRuntime } from "./formats/c-runtime.js";
import { gcc } from "./formats/gcc.js";
import { go } from "./formats/go.js";
import { java } from "./formats/java.js";
import { javascript } from "./formats/javascript.js";
import { jvm } from "./formats/jvm.js";
import { llvm } from "./formats/llvm.js";
import { lua } from "./formats/lua.js";
import { pcc } from "./formats/pcc.js";
import { python } from "./formats/python.js";
import { ruby } from "./formats/ruby.js";
import { rust } from "./formats/rust.js";
import { libFuzzer, sanitizer } from "./formats/sanitizer.js";
import { v8 } from "./formats/v8.js";
import { watch } from "./formats/watch.js";
import { type Frame, type Place, recurringFrame, topFrames } from "./frames.js";
import { isInputFile, normalize } from "./normalize.js";
import { ownWords } from "./own-words.js";

/** What tells the tool's code from the input's. */
export interface Ownership {
  /** The inputs' paths. */
  readonly names: readonly string[];
  /** Whether a file that is no input may change with the input, so that a place in it identifies nothing. */
  readonly moves?: ((file: string) => boolean) | undefined;
}

export interface Finding {
  readonly form: string;
  /** Normalised: the message, and then where the tool was. */
  readonly lines: readonly string[];
  /** The tool broke, as against turning its input down or passing on the input's own exception. */
  readonly isCrash: boolean;
  /** Nothing in it tells one bug from another. */
  readonly isBare?: boolean;
  /** A place identifies the bug, so the message may go on as it likes from its first quotation. */
  readonly ignoresQuotes?: boolean;
  /** The tool had found errors in the input before it crashed. */
  readonly followsErrors?: boolean;
}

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
  python,
  ruby,
  lua,
  java,
  javascript,
);

const OVERFLOW = /stack[- ]overflow|call stack size|recursion depth|too much recursion|StackOverflow/i;
const SYNTAX_ERROR = /Syntax|Pars(?:e|ing)/;

/** The frames above the input's own functions, which come and go as it is reduced, less any place that may move. */
export function toolFrames(frames: readonly Frame[], { names, moves }: Ownership): Frame[] {
  const inputAt = frames.findIndex(({ file }) => isInputFile(file, names));
  return frames
    .slice(0, inputAt < 0 ? undefined : inputAt)
    .map((frame) => ({ ...frame, name: normalize(frame.name, []), label: moves?.(frame.file) ? "" : frame.label }));
}

/** The line for a place, if that is the tool's. */
export const toolPlace = (place: Place | undefined, ownership: Ownership): string[] =>
  place ? topFrames(toolFrames([{ name: "", ...place }], ownership)) : [];

function findingOf(report: Report, ownership: Ownership): Finding {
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
  return {
    form,
    lines: [normalize(message, ownership.names), ...place, ...(isThrowerTelling ? [`in ${report.builtIn}`] : top)],
    isCrash,
    ...(report.isGeneric && top.length === 0 && { isBare: true }),
    ...(report.quotesInput && isPlaced && { ignoresQuotes: true }),
  };
}

/** The report of a crash or an exception in a tool's output, if there is one. */
export function crashIn(output: string, ownership: Ownership): Finding | undefined {
  const text = ownWords(output);
  const report = anyFormat(text);
  if (!report) return undefined;
  const finding = findingOf(report, ownership);
  const before = text.slice(0, text.lastIndexOf("\n", report.index) + 1);
  return finding.isCrash && hasErrors(before) ? { ...finding, followsErrors: true } : finding;
}
