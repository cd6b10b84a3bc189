// Tells from its text alone that a candidate is no use for keeping the layout of an element.
import type { Sources } from "../../src/text/source.js";
import { hasScript } from "./media-types.js";

/** What puts a page in standards mode. */
const DOCTYPE = /<!doctype\s+html[\s>]/i;
/** A keyword or a name, or a number's unit. A single letter is the smallest form of any name. */
const WORD = /(?<=\d)[a-z]+|[a-z][a-z-]+/gi;
/** The only word that a rewrite of markup brings in. */
const BROUGHT_IN = "style";
/** The words of larger files are slow to compare, and those files are not yet cut letter by letter. */
const LARGEST_SPELLED = 4000;

/** Matches where markup or a script may give an element this id, which is a plain word. */
const idPattern = (id: string): RegExp => new RegExp(`\\sid\\s*=\\s*${id}(?![^\\s>])|["'\`]${id}["'\`]`, "i");

const textOf = (files: Sources): string => files.map(({ text }) => text).join("\n");

/**
 * Makes the test for what is cut from `base`. A candidate is spoilt if it has lost the doctype or the element's id, or
 * if it has a broken word such as `heigh`. A browser ignores that, so the cut of the whole word does as well, and reads better.
 */
export function spoilsLayout(base: Sources, selector: string | undefined): (files: Sources) => boolean {
  const [id, before] = [/^#([\w-]+)$/.exec(selector ?? "")?.[1], textOf(base)];
  const needed = [DOCTYPE, ...(id === undefined ? [] : [idPattern(id)])].filter((pattern) => pattern.test(before));
  const words = base.some(hasScript) ? undefined : new Set([BROUGHT_IN, ...(before.match(WORD) ?? [])]);
  return (files) => {
    const text = textOf(files);
    if (!needed.every((pattern) => pattern.test(text))) return true;
    return (
      words !== undefined && text.length <= LARGEST_SPELLED && (text.match(WORD) ?? []).some((word) => !words.has(word))
    );
  };
}
