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
