import type { Span } from "./spans.js";

/**
 * The parts of a file that no edit may touch. Where one line holds DDBEGIN and a later one DDEND, the lines between them
 * are a region, and only regions are reduced. `file` takes in the line break after the file, so such a file is never dropped.
 */
export function protectedSpans(all: string, file: Span): Span[] {
  const text = all.slice(file.start, file.end);
  const lineWith = (word: string, from: number): Span | undefined => {
    const at = text.indexOf(word, from);
    return at < 0
      ? undefined
      : { start: text.lastIndexOf("\n", at) + 1, end: text.indexOf("\n", at) + 1 || text.length };
  };
  const spans: Span[] = [];
  let start = 0;
  for (let begin = lineWith("DDBEGIN", 0); begin; ) {
    const end = lineWith("DDEND", begin.end);
    if (!end) break;
    spans.push({ start: file.start + start, end: file.start + begin.end });
    // The line break before DDEND stays too, or the last reduced line would join the marked one.
    start = Math.max(begin.end, end.start - 1);
    begin = lineWith("DDBEGIN", end.end);
  }
  return spans.length === 0 ? [] : [...spans, { start: file.start + start, end: file.end }];
}

export const isProtected = ({ text }: { readonly text: string }): boolean =>
  text.includes("DDBEGIN") && protectedSpans(`${text}\n`, { start: 0, end: text.length + 1 }).length > 0;

export const hasOpenMarker = (file: { readonly text: string }): boolean =>
  file.text.includes("DDBEGIN") && !isProtected(file);
