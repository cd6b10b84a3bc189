// Which headers a C or C++ file takes from outside.
import type { Source } from "../../src/text/source.js";

const INCLUDE = /^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*(<[^>\n]+>|"[^"\n]+")/gm;
const ISO_C_NAMES =
  "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic " +
  "stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype";
/** They declare the same few things everywhere, so a reader needs no copy. C++ spells `<stdio.h>` also `<cstdio>`. */
const ISO_C = new Set(ISO_C_NAMES.split(" ").flatMap((name) => [`<${name}.h>`, `<c${name}>`]));

const headersOf = (text: string): string[] =>
  Array.from(text.matchAll(INCLUDE), ([, header = ""]) => header).filter((header) => !ISO_C.has(header));

/** Whether the text includes any header but those of ISO C. */
export const includesHeaders = ({ text }: Source): boolean => headersOf(text).length > 0;

/**
 * Whether the file includes a library whose code is in its headers, where it differs from one version to the next.
 * C's headers only declare, and a result that spells their declarations out is the longer for it.
 */
export const includesLibraryCode = ({ language, text }: Source): boolean =>
  language === "cpp" && headersOf(text).some((header) => header.startsWith("<"));

/** C++'s own headers have no extension. */
const isStandard = (header: string): boolean => ISO_C.has(header) || /^<\w+>$/.test(header);

/** Whether the file includes a header that no standard has, and that is not among the `others`. */
export const includesForeignHeaders = ({ text }: Source, others: readonly Source[]): boolean =>
  headersOf(text).some(
    (header) => !isStandard(header) && !others.some(({ path }) => `/${path}`.endsWith(`/${header.slice(1, -1)}`)),
  );

/** Makes a preprocessor's command print each `#include`, and mark where each file starts and ends. */
export const showingIncludes = (command: readonly string[]): string[] =>
  command.map((word) => (word === "-P" ? "-dI" : word));

/**
 * The output of that command, with each standard header as an `#include` again. Their text is one compiler's, and the
 * program has to build under two.
 */
export function withStandardIncludes(output: string): string {
  const [kept, included] = [[] as string[], new Set<string>()];
  let [depth, isStandardNext] = [0, false];
  for (const line of output.split("\n")) {
    const flag = /^# \d+ "(?:[^"\\]|\\.)*"( [12])?/.exec(line);
    const header = /^#(?:include(?:_next)?|import) (<[^>]+>|"[^"]+")/.exec(line)?.[1];
    if (flag?.[1] === " 1" && (depth > 0 || isStandardNext)) depth++;
    else if (flag?.[1] === " 2" && depth > 0) [depth, isStandardNext] = [depth - 1, false];
    if (flag || depth > 0 || line.trim() === "") continue;
    isStandardNext = header !== undefined && isStandard(header);
    if (header === undefined) kept.push(line);
    else if (isStandardNext && !included.has(header)) kept.push(`#include ${header}`);
    if (header !== undefined) included.add(header);
  }
  return `${kept.join("\n")}\n`;
}
