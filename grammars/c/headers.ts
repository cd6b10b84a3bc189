// Which headers a C or C++ file takes from outside.

const INCLUDE = /^(?:\xef\xbb\xbf)?[ \t]*#[ \t]*include[ \t]*(<[^>\n]+>|"[^"\n]+")/gm;
const ISO_C_NAMES =
  "assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp signal stdalign stdarg stdatomic " +
  "stdbit stdbool stdckdint stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar wchar wctype";
/** They declare the same few things everywhere, so a reader needs no copy. C++ spells `<stdio.h>` also `<cstdio>`. */
const ISO_C = new Set(ISO_C_NAMES.split(" ").flatMap((name) => [`<${name}.h>`, `<c${name}>`]));

/** The headers that a text includes, each with its brackets or quotes, other than those of ISO C. */
export const libraryHeadersOf = (text: string): string[] =>
  Array.from(text.matchAll(INCLUDE), ([, header = ""]) => header).filter((header) => !ISO_C.has(header));
