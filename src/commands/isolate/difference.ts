import { align, zip } from "../../text/align.js";
import { type Edit, moverOf, replace } from "../../text/edit.js";
import { readableText, type Source } from "../../text/source.js";
import { firstEndingAfter, lengthOf, type Span } from "../../text/spans.js";
import { unitsOf } from "../../text/units.js";
import type { Blend } from "./search.js";

/** A line that only one end has. */
export interface Row {
  readonly end: "passing" | "failing";
  /** Where the line starts to differ, in the failing input as it was given. */
  readonly line: number;
  readonly text: string;
}

export interface Difference {
  readonly rows: readonly Row[];
  /** The bytes that only one end has. */
  readonly size: number;
}

interface Line extends Span {
  readonly text: string;
}

/** How much of a long line is shown on each side of what differs. */
const CONTEXT = 60;

const linesOf = ({ text, encoding }: Source): Line[] =>
  unitsOf(text, "lines", encoding).map((span) => ({ ...span, text: text.slice(span.start, span.end) }));

/** The edit that undoes another, as far as positions go. */
function inverseOf(edit: Edit): Edit {
  let shift = 0;
  return edit.map((splice) => {
    const start = splice.start + shift;
    shift += splice.text.length - lengthOf(splice);
    return replace({ start, end: start + splice.text.length }, " ".repeat(lengthOf(splice)));
  });
}

/** How much two texts share at their starts, and then at their ends. */
function sharedEdges(a: string, b: string): [number, number] {
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (head + tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return [head, tail];
}

/** Compares the two ends line by line. */
export function differenceOf(passing: Source, failing: Blend, original: Source): Difference {
  const originalLines = linesOf(original);
  const readable = (text: string): string => readableText({ ...original, text });
  const back = moverOf(inverseOf(failing.edit));
  const rows: Row[] = [];
  let [size, at] = [0, 0];
  for (const match of align(linesOf(passing), linesOf(failing.source), [(a, b) => a.text === b.text])) {
    for (const { old, new: now } of match.likeness === 0 ? [] : zip(match)) {
      const texts = { passing: old[0]?.text ?? "", failing: now[0]?.text ?? "" };
      const [head, tail] = sharedEdges(texts.passing, texts.failing);
      const place = at + (head || Math.max(0, texts.failing.search(/\S/)));
      const line = Math.min(
        firstEndingAfter(originalLines, back({ start: place, end: place }).start) + 1,
        originalLines.length,
      );
      // A line break is shown only where it is what differs.
      const lineBreak =
        texts.passing.trimEnd() === texts.failing.trimEnd() && tail < 2 && old[0] && now[0] ? /\n$/ : /\r?\n$/;
      for (const end of ["passing", "failing"] as const) {
        const text = texts[end];
        if (text === "") continue;
        size += (text.length - head - tail) * (original.encoding === "bytes" ? 1 : 2);
        const [from, to] =
          text.length > 3 * CONTEXT ? [Math.max(0, head - CONTEXT), text.length - tail + CONTEXT] : [0, text.length];
        const shown = readable(text.slice(from, to)).replace(lineBreak, "");
        rows.push({ end, line, text: `${from > 0 ? "…" : ""}${shown}${to < text.length ? "…" : ""}` });
      }
      at = now[0]?.end ?? at;
    }
    at = match.new.at(-1)?.end ?? at;
  }
  return { rows, size };
}
