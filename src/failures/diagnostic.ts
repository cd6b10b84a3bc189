// The ordinary errors with which a tool turns its input down.
import { normalize } from "./normalize.js";
import { ownWords } from "./own-words.js";

/** The words of an error. */
const SURE = /(?:\berror|Error|ERROR|Exception|\bfatal|FATAL|\bpanic)\b(?: ?\[?\w*\d\]?)?[:\]]|undefined reference/;
const LIKELY =
  /\b(?:error|fatal|fail(?:ed|ure|s)?|assert(?:ion)?|abort(?:ed)?|crash(?:ed)?|panic|exception|bug|invalid|unexpected|cannot|segmentation)\b/i;

/** Warnings, and the lines around a message. */
const ASIDE = /\b(?:warning|note):|^ +\||: In function |^In file included /i;

/** Where a message points. That moves from a header or a macro into the input, as line markers and includes go. */
const PLACE = /^(?:[^\s:]+(?:(?::\d+)+|, line \d+|\(\d+(?:,\d+)?\))|<[\w -]+>): /;

/** A compiler's error, with or without a code. */
const ERROR = /(?:^|\s)(?<!(?:compiler|runtime|internal) )error(?:\[\w+\]| [A-Z]+\d+)?: (?!internal compiler|INTERNAL)/;

/** Whether the lines of a text say that the input is not valid. */
export const hasErrors = (text: string): boolean =>
  text.split("\n").some((line) => ERROR.test(line) && !ASIDE.test(line.slice(0, line.search(ERROR) + 1)));

/** Go's and Cython's errors are known only by their place. Cython's heading is the same for all. */
const PLACED = /^[^\s:]+:\d+:\d+: /;
const HEADING = /^Error compiling Cython file:/;

/** The first line of the outputs that reads as an error, as it was said and normalised. */
export function diagnosticIn(
  outputs: readonly string[],
  names: readonly string[],
): { readonly said: string; readonly line: string } | undefined {
  const lines = outputs
    .flatMap((text) => ownWords(text).split("\n"))
    .filter((line) => !ASIDE.test(line) && !HEADING.test(line));
  for (const pattern of [SURE, PLACED, LIKELY]) {
    for (const said of lines.filter((line) => pattern.test(line)).map((line) => line.replace(PLACE, ""))) {
      // An input may be called crash.c.
      const line = normalize(said, names).replace(PLACE, "");
      if (pattern === PLACED || pattern.test(line)) return { said, line };
    }
  }
  return undefined;
}
