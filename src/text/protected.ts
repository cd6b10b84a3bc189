import type { Span } from "./spans.js";

/**
 * The parts of a file that no edit may touch. As in Lithium, where one line holds DDBEGIN and a later one DDEND, only
 * the lines between them are reduced. `file` takes in the line break after the file, so such a file is never dropped.
 */
export function protectedSpans(text: string, file: Span): Span[] {
  const lineWith = (word: string, from: number): Span | undefined => {
    const at = text.indexOf(word, from);
    if (at < 0 || at >= file.end) return undefined;
    return { start: Math.max(file.start, text.lastIndexOf("\n", at) + 1), end: text.indexOf("\n", at) + 1 };
  };
  const begin = lineWith("DDBEGIN", file.start);
  const end = begin && lineWith("DDEND", begin.end);
  if (!begin || !end) return [];
  // The line break before DDEND stays too, or the last reduced line would join the marked one.
  return [
    { start: file.start, end: begin.end },
    { start: Math.max(begin.end, end.start - 1), end: file.end },
  ];
}

export const isProtected = ({ text }: { readonly text: string }): boolean =>
  text.includes("DDBEGIN") && protectedSpans(`${text}\n`, { start: 0, end: text.length + 1 }).length > 0;

export const hasOpenMarker = (file: { readonly text: string }): boolean =>
  file.text.includes("DDBEGIN") && !isProtected(file);
