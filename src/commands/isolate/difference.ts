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

interface Line extends Span {
  readonly text: string;
}

/** How much of a long line is shown on each side of what differs. */
const CONTEXT = 60;

const linesOf = ({ text, encoding }: Source, within: Span): Line[] =>
  unitsOf(text, "lines", encoding, within).map(({ start, end }) => ({ start, end, text: text.slice(start, end) }));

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
  while (head < shorter && a.charCodeAt(head) === b.charCodeAt(head)) head++;
  while (head + tail < shorter && a.charCodeAt(a.length - 1 - tail) === b.charCodeAt(b.length - 1 - tail)) tail++;
  return [head, tail];
}

/** A line of each end, of which one may be empty, with how much they share at their starts and their ends. */
interface Pair {
  readonly passing: string;
  readonly failing: string;
  readonly head: number;
  readonly tail: number;
  /** Where it lies in the failing end. */
  readonly at: number;
}

/** The lines in which two ends differ. Those that they share at their starts and ends are never cut apart. */
function* differingLines(passing: Source, failing: Source): Generator<Pair> {
  const { text } = failing;
  const [sameHead, sameTail] = sharedEdges(passing.text, text);
  const start = text.slice(0, sameHead).lastIndexOf("\n") + 1;
  const after = text.length - (text.indexOf("\n", text.length - sameTail) + 1 || text.length);
  const middleOf = (end: Source): Line[] => linesOf(end, { start, end: end.text.length - after });
  let at = start;
  for (const match of align(middleOf(passing), middleOf(failing), [(a, b) => a.text === b.text])) {
    for (const { old, new: now } of match.likeness === 0 ? [] : zip(match)) {
      const [before, since] = [old[0]?.text ?? "", now[0]?.text ?? ""];
      const [head, tail] = sharedEdges(before, since);
      yield { passing: before, failing: since, head, tail, at };
      at = now[0]?.end ?? at;
    }
    at = match.new.at(-1)?.end ?? at;
  }
}

/** The bytes that only one end has. */
export function sizeOfDifference(passing: Source, failing: Source): number {
  let units = 0;
  for (const pair of differingLines(passing, failing))
    units += pair.passing.length + pair.failing.length - 2 * (pair.head + pair.tail);
  return units * (failing.encoding === "bytes" ? 1 : 2);
}

/** Compares the two ends line by line. */
export function rowsOf(passing: Source, failing: Blend, original: Source): Row[] {
  const originalLines = unitsOf(original.text, "lines", original.encoding);
  const back = moverOf(inverseOf(failing.edit));
  return Array.from(differingLines(passing, failing.source)).flatMap((pair) => {
    const { head, tail } = pair;
    const place = pair.at + (head || Math.max(0, pair.failing.search(/\S/)));
    const line = Math.min(
      firstEndingAfter(originalLines, back({ start: place, end: place }).start) + 1,
      originalLines.length,
    );
    // A line break is shown only where it is what differs.
    const showsBreak = pair.passing && pair.failing && pair.passing.trimEnd() === pair.failing.trimEnd() && tail < 2;
    return (["passing", "failing"] as const).flatMap((end) => {
      const text = pair[end];
      if (text === "") return [];
      const [from, to] =
        text.length > 3 * CONTEXT ? [Math.max(0, head - CONTEXT), text.length - tail + CONTEXT] : [0, text.length];
      const shown = readableText({ ...original, text: text.slice(from, to) }).replace(
        showsBreak ? /\n$/ : /\r?\n$/,
        "",
      );
      return { end, line, text: `${from > 0 ? "…" : ""}${shown}${to < text.length ? "…" : ""}` };
    });
  });
}
