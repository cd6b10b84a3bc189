import { type Edit, print } from "./edit.js";
import { lengthOf } from "./spans.js";

/** Whether a unit of text is anything but white space. */
export const isNonBlank = (code: number): boolean => code > 32 || code < 9 || (code > 13 && code < 32);

/** How many units of a stretch of text are not white space. */
export function nonBlankLength(text: string, start = 0, end = text.length): number {
  let nonBlank = 0;
  for (let at = start; at < end; at++) if (isNonBlank(text.charCodeAt(at))) nonBlank++;
  return nonBlank;
}

/**
 * Whether an edit descends in the one order that defines smaller: by units that are not white space, then by all units,
 * then by text. Every step of a search descends in it, so every search ends.
 */
export function shrinks(text: string, edit: Edit): boolean {
  // A mere cut needs no count of what it takes, which may be megabytes.
  if (edit.every((splice) => splice.text === "")) return edit.some((splice) => lengthOf(splice) > 0);
  let [nonBlank, length] = [0, 0];
  for (const splice of edit) {
    nonBlank += nonBlankLength(splice.text) - nonBlankLength(text, splice.start, splice.end);
    length += splice.text.length - lengthOf(splice);
  }
  if (nonBlank !== 0 || length !== 0) return (nonBlank || length) < 0;
  const [first, last] = [edit[0], edit.at(-1)];
  if (!first || !last) return false;
  const within = { start: first.start, end: last.end };
  return print(text, edit, within) < text.slice(within.start, within.end);
}

const FUSING = /^(?:[\w$\x80-\uffff]{2}|\+\+|--|\/[/*])$/;

/** Adds a space wherever an edit would join two tokens into one, as `return(a)` would into `returna`. */
export function keepApart(text: string, edit: Edit): Edit {
  return edit.map((splice, index) => {
    const [previous, next] = [edit[index - 1], edit[index + 1]];
    const before = previous?.end === splice.start ? previous.text.slice(-1) : text.charAt(splice.start - 1);
    const after = next?.start === splice.end ? "" : text.charAt(splice.end);
    // Where the text was one token already, the edit is meant to work inside it.
    const wasOne = (at: number): boolean => /^[\w$\x80-\uffff]{2}$/.test(text.slice(at - 1, at + 1));
    const opens = !wasOne(splice.start) && FUSING.test(before + (splice.text.charAt(0) || after));
    const closes = !wasOne(splice.end) && FUSING.test(splice.text.slice(-1) + after);
    return opens || closes ? { ...splice, text: `${opens ? " " : ""}${splice.text}${closes ? " " : ""}` } : splice;
  });
}
