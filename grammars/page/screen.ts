// Tells from its text alone that a candidate is no use for keeping the layout of an element.
import type { Sources } from "../../src/text/source.js";
import { hasScript, PAGE_LANGUAGE } from "./media-types.js";

/** What puts a page in standards mode. */
const DOCTYPE = /<!doctype\s+html[\s>]/i;
/** A unit, a keyword or a name. A single letter is the smallest tag or class, but is no attribute, property or keyword. */
const WORD = /(?<=\d)[a-z]+|[a-z][\w-]+|[a-z](?=[:=])|(?<=:\s*)[a-z]/gi;
/** The only word that a rewrite of markup brings in. */
const BROUGHT_IN = "style";
/** The words of larger files are slow to compare, and those files are not yet cut letter by letter. */
const LARGEST_SPELLED = 4000;

/** Matches where markup or a script may give an element this id, which is a plain word. */
const idPattern = (id: string): RegExp => new RegExp(`\\sid\\s*=\\s*${id}(?![^\\s>])|["'\`]${id}["'\`]`, "i");

const MARKUP = /<style[\s\S]*?(?:<\/style>|$)|<[a-z!/][^>]*>?/gi;

/** The words of the markup and the styles, and the marks of markup that stand in the text. The text's own words are free. */
const wordsOf = (files: Sources): string[] =>
  files.flatMap(({ text, language }) => {
    if (language !== PAGE_LANGUAGE) return text.match(WORD) ?? [];
    return [
      ...(text.match(MARKUP)?.join(" ").match(WORD) ?? []),
      ...(text.replace(MARKUP, "").match(/[<=>{}:;"]/g) ?? []),
    ];
  });

const textOf = (files: Sources): string => files.map(({ text }) => text).join("\n");

/**
 * Makes the test for what is cut from `base`. A candidate is spoilt if it has lost the doctype or the element's id, or if
 * it has a broken word such as `heigh`, or half a tag as its text. A clean cut does as well as those, and reads better.
 */
export function spoilsLayout(base: Sources, selector: string | undefined): (files: Sources) => boolean {
  const [id, before] = [/^#([\w-]+)$/.exec(selector ?? "")?.[1], textOf(base)];
  const needed = [DOCTYPE, ...(id === undefined ? [] : [idPattern(id)])].filter((pattern) => pattern.test(before));
  const words = base.some(hasScript) ? undefined : new Set([BROUGHT_IN, ...wordsOf(base)]);
  return (files) => {
    const text = textOf(files);
    if (!needed.every((pattern) => pattern.test(text))) return true;
    return words !== undefined && text.length <= LARGEST_SPELLED && wordsOf(files).some((word) => !words.has(word));
  };
}
