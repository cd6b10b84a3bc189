/** A stretch of text, from `start` up to but not including `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export const lengthOf = ({ start, end }: Span): number => end - start;
export const contains = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;
export const overlaps = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

// Every list of spans here is in text order, without overlaps.

/** The index of the first span that ends after `position`, or the length of the list. */
export function firstEndingAfter(spans: readonly Span[], position: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((spans[middle] as Span).end > position) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The index of the span that holds all of `inner`, or -1. */
export function indexHolding(spans: readonly Span[], inner: Span): number {
  const index = firstEndingAfter(spans, inner.start);
  const span = spans[index];
  return span && span.start <= inner.start && inner.end <= span.end ? index : -1;
}

export const holds = (spans: readonly Span[], inner: Span): boolean => indexHolding(spans, inner) >= 0;

export function totalLength(spans: readonly Span[]): number {
  let total = 0;
  for (const span of spans) total += lengthOf(span);
  return total;
}

/** How much of `span` the list covers. */
export function lengthWithin(spans: readonly Span[], { start, end }: Span): number {
  let total = 0;
  for (let index = firstEndingAfter(spans, start); index < spans.length; index++) {
    const other = spans[index] as Span;
    if (other.start >= end) break;
    total += Math.min(end, other.end) - Math.max(start, other.start);
  }
  return total;
}

/** How much text lies in both lists. */
export function sharedLength(a: readonly Span[], b: readonly Span[]): number {
  const few = a.length < b.length ? a : b;
  const many = few === a ? b : a;
  let total = 0;
  for (const span of few) total += lengthWithin(many, span);
  return total;
}

/** Puts spans in text order, and drops each that lies inside another. */
export function outermost<Item extends Span>(spans: Iterable<Item>): Item[] {
  const kept: Item[] = [];
  for (const span of [...spans].sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (span.start >= (kept.at(-1)?.end ?? 0)) kept.push(span);
  }
  return kept;
}
