import { basename } from "node:path";
import type { Source } from "../text/source.js";

export type Renames = Source["renames"];

/** What stands for any input's name. */
const INPUT = "<input>";

const LONGEST_LINE = 400;
const QUOTED = /((?<!\w)'[^']*'|"[^"]*"|‘[^’]*’|`[^`']*[`'])/;
const STANDARD_INPUT = /<stdin>|\[stdin\]|\/dev\/stdin/g;
const PATH = /(?:file:\/\/)?[\w.@+~/$%-]+/g;

/** Where installed code lies. A tool's `index.js` there is not the input of that name. */
const INSTALLED = /(?:^|\/)(?:node_modules|(?:site|dist)-packages|\.cargo|lib\/python[\d.]+)\//;

/** Whether a file in a stack trace or a message is an input. */
export function isInputFile(file: string, names: readonly string[]): boolean {
  if (!INSTALLED.test(file)) return maskInputs(file.slice(-LONGEST_LINE), names).includes(INPUT);
  // Half of all packages have a file of one name, so here the whole path counts.
  return names.some((name) => INSTALLED.test(name) && file.includes(name.slice(name.search(INSTALLED))));
}

interface Bases {
  readonly all: ReadonlySet<string>;
  /** A name with spaces or quotes in it is not one word, so it is looked for as it is. */
  readonly odd: readonly string[];
}

/** A project has thousands of names, and an output as many lines. */
const knownBases = new WeakMap<readonly string[], Bases>();

function basesOf(names: readonly string[]): Bases {
  const known = knownBases.get(names);
  if (known) return known;
  const all = new Set(names.map((name) => basename(name)));
  const bases = { all, odd: [...all].filter((base) => /[^\w.@+~$%-]/.test(base)) };
  knownBases.set(names, bases);
  return bases;
}

function maskInputs(line: string, names: readonly string[]): string {
  const { all, odd } = basesOf(names);
  let masked = line.replace(STANDARD_INPUT, INPUT);
  for (const base of odd) masked = masked.replaceAll(base, "\0").replaceAll(encodeURI(base), "\0");
  return masked.replace(/[^\s'"(]*\0/g, INPUT).replace(PATH, (path) => (all.has(basename(path)) ? INPUT : path));
}

/** A line and column after a file's name. */
const POSITION = /(?<=[\w>]\.\w+|>|\.\w+\))(?::\d+)+|(?<=>)\(\d+(?:,\d+)?\)|(?<=>), line \d+/g;

/** Numbers are places, sizes, counters and ids, which change as the input shrinks. An error's code does not. */
const maskNumbers = (text: string): string =>
  text
    .replace(POSITION, "")
    .replace(/\b0x[\da-f]+\b/gi, "0xN")
    .replace(/\b(?=[a-f-]*\d)[\da-f]{8}[\da-f-]*\b/g, "N")
    .replace(/(?<!\b(?:code|error|errno|status|signal|bug)[ :=#]*)(?<![\w.])-?\d+(?:\.\d+)*(?:e[+-]?\d+)?\b/gi, "N");

const maskPaths = (line: string, names: readonly string[]): string =>
  maskInputs(line.slice(0, LONGEST_LINE), names)
    .replace(/(?:\$TMPDIR|(?<![\w.])\/(?:var\/)?tmp)\/[^\s:'"’)]*/g, "<tmp>")
    .replace(/\b0x[\da-f]{5,}\b/gi, "0xN");

const tidy = (line: string): string => line.replace(/\s+/g, " ").trim();

/** A line of output, less what changes from run to run or as the input shrinks. Other quoted text stays. */
export function normalize(line: string, names: readonly string[]): string {
  const parts = maskPaths(line, names).split(QUOTED);
  return tidy(parts.map((part, index) => (index % 2 === 1 ? part : maskNumbers(part))).join(""));
}

/** As `normalize`, for a line whose numbers are values that must stay. */
export const withoutPlaces = (line: string, names: readonly string[]): string =>
  tidy(maskPaths(line, names).replace(POSITION, ""));

const MEASURE = /(?<![\w.])(?:N\.)?(?:\d[\d.]*|N) ?(?:[nµum]?s|secs?|seconds?|min|[kKMG]i?B|B|bytes?)\b/g;
const DATE = /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:N )?[A-Z][a-z]{2}\b|\b\d+T\d+:[\w:.]*/g;

/** A normalised line, less its times, sizes and dates, whose units and names change too. */
export const withoutMeasures = (line: string): string => line.replace(MEASURE, "N").replace(DATE, "N");

/** A line up to its first quotation. */
export const beforeQuotes = (line: string): string => line.split(/(?<!\w)['"‘`]/, 1)[0] ?? "";

/** What stands for a word that differs between two runs on the same input. */
const ANY_WORD = "$ANY";

/** A learned line, up to its first word that differs from run to run. */
export const fixedStart = (line: string): string => line.split(ANY_WORD, 1)[0] ?? "";

const wordsOf = (line: string): string[] => line.split(/([\p{L}\p{N}_$]+)/u);

/** Whether two normalised lines say the same, given the identifiers that edits have renamed. */
export function sameWords(learned: string, seen: string, renames: Renames = []): boolean {
  const [before, now] = [wordsOf(learned), wordsOf(seen)];
  const same = (word: string, index: number): boolean =>
    word === now[index] || word === ANY_WORD || renames.some(([from, to]) => from === word && to === now[index]);
  return before.length === now.length && before.every(same);
}

/** The line that covers both, if they differ only in a word that looks made up on the spot, such as an id. */
export function blend(first: string, second: string): string | undefined {
  const [words, others] = [wordsOf(first), wordsOf(second)];
  const differing = words.filter((word, index) => word !== others[index]);
  if (words.length !== others.length || new Set(differing).size > 1) return undefined;
  const isMadeUp = (word: string): boolean => /\d|[a-z][A-Z].*[A-Z]/.test(word);
  const blended = words.map((word, index) =>
    word !== others[index] && isMadeUp(`${word} ${others[index]}`) ? ANY_WORD : word,
  );
  return sameWords(blended.join(""), second) ? blended.join("") : undefined;
}

/** The words of a line's quotations that the input has as whole strings. Another string would mean something else. */
export function stringWords(line: string, holds: (text: string) => boolean): string[] {
  const quotations = line.split(QUOTED).filter((_, index) => index % 2 === 1);
  const isString = (quotation: string): boolean =>
    ["'", '"'].some((quote) => holds(quote + quotation.slice(1, -1) + quote));
  return quotations.filter(isString).flatMap(quotedWords);
}

/** The words in a line's quotations. */
export const quotedWords = (line: string): string[] =>
  line.split(QUOTED).flatMap((part, index) => (index % 2 === 1 ? (part.match(/[\p{L}\p{N}_$]+/gu) ?? []) : []));
