// The ordinary errors with which a tool turns its input down.
import { normalize } from "./normalize.js";
import type { Ownership } from "./ownership.js";

/** The words of an error. */
const SURE = /(?:\berror|Error|ERROR|Exception|\bfatal|FATAL|\bpanic)\b(?: ?\[?\w*\d\]?)?[:\]]|undefined reference/;
const LIKELY =
  /\b(?:error|fatal|fail(?:ed|ure|s)?|assert(?:ion)?|abort(?:ed)?|crash(?:ed)?|panic|exception|bug|invalid|unexpected|cannot|segmentation)\b/i;

/** Warnings, and the lines around a message. */
const ASIDE = /\b(?:warning|note):|^ +\||: In function |^In file included /i;

/** As other tools word them. */
const OTHER_ASIDE = /^[\W\d]*(?:warn(?:ing)?|note|help|hint)\b|\bwarning(?: ?\[?\w*\d\]?:| {2})|\[warn(?:ing)?\]/i;

export const isAside = (line: string): boolean => ASIDE.test(line) || OTHER_ASIDE.test(line);

export const isError = (line: string, how: "sure" | "likely" = "sure"): boolean =>
  SURE.test(line) || (how === "likely" && LIKELY.test(line)) || /^\W*error\b/i.test(line);

/** The first line that surely is an error, less its place. An indented one may be a stack's source. */
export const firstErrorIn = (text: string): string | undefined =>
  text
    .split("\n")
    .find((line) => /^\S/.test(line) && SURE.test(line) && !isAside(line))
    ?.replace(PLACE, "");

/** Whether a line starts with a place in the input, as each of a linter's or a compiler's findings does. */
export const startsWithPlace = (line: string, { names }: Ownership): boolean =>
  /^\s*(?:\d+:\d+|[Ll]ine \d+)\b/.test(line) ||
  (/^\S+[:(]\d/.test(line) && normalize(line, names).startsWith("<input>"));

/** Where a message points. That moves from a header or a macro into the input, as line markers and includes go. */
const PLACE = /^(?:[^\s:]+(?:(?::\d+)+|, line \d+|\(\d+(?:,\d+)?\))|<[\w -]+>): /;

/** A compiler's error, with or without a code. */
const ERROR = /(?:^|\s)(?<!(?:compiler|runtime|internal) )error(?:\[\w+\]| [A-Z]+\d+)?: (?!internal compiler|INTERNAL)/;

/** Whether the lines of a text say that the input is not valid. */
export const hasErrors = (text: string): boolean =>
  text.split("\n").some((line) => ERROR.test(line) && !ASIDE.test(line.slice(0, line.search(ERROR) + 1)));

/** As in tsc's `error TS2415:` and rustc's `error[E0308]:`. */
const ERROR_CODE = /(?<=\berror[ [])[A-Z]+\d+(?=\]?:)/g;

export const errorCodesIn = (text: string): string[] => [...new Set(text.match(ERROR_CODE))];

/** Go's and Cython's errors are known only by their place. Cython's heading is the same for all. */
const PLACED = /^[^\s:]+:\d+:\d+: /;
const HEADING = /^Error compiling Cython file:/;

export interface Diagnostic {
  /** Which output it is in, and which line of that it is. */
  readonly stream: number;
  readonly index: number;
  /** As it was said, less the place that it points to. */
  readonly said: string;
  /** Normalised. */
  readonly line: string;
}

/** The first line of the outputs that reads as an error. */
export function diagnosticIn(
  streams: readonly (readonly string[])[],
  names: readonly string[],
): Diagnostic | undefined {
  for (const pattern of [SURE, PLACED, LIKELY]) {
    for (const [stream, lines] of streams.entries()) {
      for (const [index, whole] of lines.entries()) {
        if (!pattern.test(whole) || isAside(whole) || HEADING.test(whole)) continue;
        const said = whole.replace(PLACE, "");
        // An input may be called crash.c.
        const line = normalize(said, names).replace(PLACE, "");
        if (pattern === PLACED || pattern.test(line)) return { stream, index, said, line };
      }
    }
  }
  return undefined;
}
