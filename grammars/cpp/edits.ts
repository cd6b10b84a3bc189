// Splices in terms of tokens.
import { editOf, print, remove, replace, type Splice } from "../../src/text/edit.js";
import { firstEndingAfter } from "../../src/text/spans.js";
import type { Range, Tokens } from "./tokens.js";

export const writing = (tokens: Tokens, range: Range, text: string): Splice => replace(tokens.span(range), text);

/** Takes tokens out, with the space after them. Directives stay, since many come in pairs, as line markers do. */
export function dropping(tokens: Tokens, range: Range): Splice[] {
  const { text, trivia } = tokens;
  let { start, end } = tokens.span(range);
  // The line break at the end of a file stands for the file.
  const limit = tokens.fileEndAt(start);
  while (end < limit && text.charCodeAt(end) <= 32) end++;
  const splices: Splice[] = [];
  for (let at = firstEndingAfter(trivia, start); (trivia[at]?.start ?? Number.POSITIVE_INFINITY) <= end; at++) {
    const kept = trivia[at] as Splice;
    if (text.charAt(kept.start) !== "#") continue;
    splices.push(remove({ start, end: Math.max(start, text.lastIndexOf("\n", kept.start)) }));
    start = Math.min(end, kept.end + 1);
  }
  return [...splices, remove({ start, end })];
}

/** Takes a list of template parameters out, with any `template` before it. */
export const droppingHeader = (tokens: Tokens, header: number | undefined): Splice[] =>
  header === undefined
    ? []
    : dropping(tokens, { from: tokens.at(header - 1) === "template" ? header - 1 : header, to: tokens.after(header) });

/** Takes some items out of a list, with their commas. */
export function droppingItems(tokens: Tokens, items: readonly Range[], goes: (index: number) => boolean): Splice[] {
  const lastKept = items.findLastIndex((_, index) => !goes(index));
  return items.flatMap(({ from, to }, index) => {
    if (!goes(index)) return [];
    return index < lastKept
      ? dropping(tokens, { from, to: to + 1 })
      : remove(tokens.span({ from: from - Math.sign(index), to }));
  });
}

/** The text of a range, with those of the splices that lie in it. */
export function spelled(tokens: Tokens, range: Range, splices: readonly Splice[]): string {
  const span = tokens.span(range);
  return print(tokens.text, editOf(splices.filter(({ start, end }) => start < span.end && end > span.start)), span);
}
