// Colours for the code in a report. The page has no script, so they are put in when it is written.
import { createRequire } from "node:module";
import { extname } from "node:path";
import type { HLJSApi } from "highlight.js";

/** Some of the library's patterns take quadratic time, and nobody reads a longer result. */
const LONGEST_COLOURED = 2 ** 15;
/** The library knows these by another name. */
const ALIASES: Readonly<Record<string, string>> = {
  vue: "html",
  svelte: "html",
  astro: "html",
  htm: "html",
  har: "json",
  i: "c",
  ii: "cpp",
};

export const HIGHLIGHT_STYLE = `
.hljs-keyword, .hljs-name, .hljs-selector-tag, .hljs-type, .hljs-deletion { color: light-dark(#b3261e, #ff9a8f); }
.hljs-string, .hljs-regexp, .hljs-addition { color: light-dark(#1b6b30, #8fdc9e); }
.hljs-number, .hljs-literal, .hljs-attr, .hljs-attribute, .hljs-built_in { color: light-dark(#0b57b0, #8fc1ff); }
.hljs-title, .hljs-selector-class, .hljs-selector-id { color: light-dark(#6f3bb5, #d0b0ff); }
.hljs-comment, .hljs-meta { color: var(--quiet); }`;

/** The code as escaped markup, if its file's name tells its language. */
export function highlighted(code: string, path: string): string | undefined {
  const extension = extname(path).slice(1).toLowerCase();
  const language = Object.hasOwn(ALIASES, extension) ? (ALIASES[extension] as string) : extension;
  if (code.length > LONGEST_COLOURED) return undefined;
  const library: HLJSApi = createRequire(import.meta.url)("highlight.js/lib/common");
  return library.getLanguage(language) && library.highlight(code, { language, ignoreIllegals: true }).value;
}
