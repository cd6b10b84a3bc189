import { firstEndingAfter, lengthOf, type Span } from "./spans.js";

/** Puts `text` in place of a span. */
export interface Splice extends Span {
  readonly text: string;
}

/** Splices that apply together. They are in text order and do not overlap. */
export type Edit = readonly Splice[];

export const replace = ({ start, end }: Span, text: string): Splice => ({ start, end, text });
export const remove = (span: Span): Splice => replace(span, "");
export const insert = (at: number, text: string): Splice => ({ start: at, end: at, text });

/**
 * Makes an edit of splices in any order. A splice inside another is dropped, and deletions that touch become one.
 * Insertions at one place keep their order.
 */
export function editOf(splices: readonly Splice[]): Edit {
  const isInsertion = ({ start, end }: Span): number => Number(start === end);
  const edit: Splice[] = [];
  for (const next of splices.toSorted(
    (a, b) => a.start - b.start || isInsertion(b) - isInsertion(a) || b.end - a.end,
  )) {
    if (next.start === next.end && next.text === "") continue;
    const last = edit.at(-1);
    if (!last || next.start > last.end) edit.push(next);
    else if (last.text === "" && next.text === "")
      edit[edit.length - 1] = { ...last, end: Math.max(last.end, next.end) };
    else if (next.start === last.end || next.end > last.end) edit.push({ ...next, start: last.end });
  }
  return edit;
}

/** Splices an edit into `text`, or into the part of it `within`. What no splice touches stays as it is. */
export function print(text: string, edit: Edit, within: Span = { start: 0, end: text.length }): string {
  const pieces: string[] = [];
  let done = within.start;
  for (const splice of edit) {
    if (splice.end < within.start || splice.start > within.end) continue;
    pieces.push(text.slice(done, Math.max(done, splice.start)));
    if (splice.start >= within.start) pieces.push(splice.text);
    done = Math.min(splice.end, within.end);
  }
  pieces.push(text.slice(done, within.end));
  return pieces.join("");
}

/** Splices that reach into a span, as an edit of that span's own text. */
export const localTo = (edit: Edit, within: Span): Edit =>
  edit.map(({ start, end, text }) => ({
    start: Math.max(start, within.start) - within.start,
    end: Math.min(end, within.end) - within.start,
    text: start < within.start ? "" : text,
  }));

/** The one edit that does what `first` and then `second` do. */
export function compose(first: Edit, second: Edit): Edit {
  // All splices as spans of the text between the two edits, where those of `first` are what it wrote.
  let shift = 0;
  const written = first.map((splice) => {
    const [start, growth] = [splice.start + shift, splice.text.length - lengthOf(splice)];
    shift += growth;
    return { start, end: start + splice.text.length, text: splice.text, growth, isFirst: true };
  });
  const all = [...written, ...second.map((splice) => ({ ...splice, growth: 0, isFirst: false }))];
  const clusters: { start: number; end: number; members: typeof all }[] = [];
  for (const splice of all.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = clusters.at(-1);
    if (!last || splice.start >= last.end) clusters.push({ start: splice.start, end: splice.end, members: [splice] });
    else {
      last.members.push(splice);
      last.end = Math.max(last.end, splice.end);
    }
  }
  shift = 0;
  return clusters.map((cluster) => {
    const start = cluster.start - shift;
    // What `first` did not write here, `second` removes, so blanks can stand for it.
    let between = "";
    for (const member of cluster.members.filter(({ isFirst }) => isFirst)) {
      between = between.padEnd(member.start - cluster.start) + member.text;
      shift += member.growth;
    }
    const later = localTo(
      cluster.members.filter(({ isFirst }) => !isFirst),
      cluster,
    );
    return { start, end: cluster.end - shift, text: print(between.padEnd(lengthOf(cluster)), later) };
  });
}

/** Finds where a span lies after an edit. A span that a splice removes, or replaces with its surroundings, is empty. */
export function moverOf(edit: Edit): (span: Span) => Span {
  const shifts = [0];
  for (const splice of edit) shifts.push((shifts.at(-1) ?? 0) + splice.text.length - lengthOf(splice));
  const move = (position: number, isStart: boolean): number => {
    const index = firstEndingAfter(edit, position);
    const [splice, shift] = [edit[index], shifts[index] ?? 0];
    if (!splice || position <= splice.start) return position + shift;
    return splice.start + shift + (isStart ? splice.text.length : 0);
  };
  return (span) => {
    const start = move(span.start, true);
    return { start, end: Math.max(start, move(span.end, false)) };
  };
}
