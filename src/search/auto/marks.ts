// Where edits have failed. A mark follows its text from draft to draft. What it says is the model's business.
import type { Draft } from "../../syntax/draft.js";
import { type Ruler, rulerOf } from "../../syntax/ruler.js";
import { type Edit, moverOf } from "../../text/edit.js";
import { firstEndingAfter, holds, outermost, type Span, sharedLength, totalLength } from "../../text/spans.js";

/** Spans as the draft's ruler measures them, with the stretch from the first to the last. */
export interface Extent extends Span {
  readonly spans: readonly Span[];
  readonly length: number;
}

export interface Mark<Belief> {
  /** The text that the edit changed. */
  readonly spans: readonly Span[];
  readonly extent: Extent;
  readonly belief: Belief;
}

export const sharedBy = (a: Extent, b: Extent): number =>
  a.start < b.end && b.start < a.end ? sharedLength(a.spans, b.spans) : 0;

/** Whether a change reaches to within `distance` of either end of one of the spans. */
export function isNear({ spans }: Extent, change: Extent, distance: number): boolean {
  return spans.some(({ start, end }) => {
    const first = change.spans[firstEndingAfter(change.spans, start - distance)];
    const last = change.spans[firstEndingAfter(change.spans, end)];
    return (first !== undefined && first.start < start) || (last !== undefined && last.start < end + distance);
  });
}

function extentOf(spans: readonly Span[], ruler: Ruler): Extent {
  const measured = spans.map(ruler).filter(({ start, end }) => start < end);
  return {
    spans: measured,
    length: totalLength(measured),
    start: measured[0]?.start ?? 0,
    end: measured.at(-1)?.end ?? 0,
  };
}

/** Text on either side of a span that is tried, in turn, to tell it from others like it. */
const CONTEXTS = [0, 3, 8];
/** Moved text is looked for only in an edit that writes this few texts, of this length. */
const MOST_SEARCHED = { texts: 8, length: 20_000 };

/** Finds where a span lies after `merged`, which is made of `edits`, also when one of them has moved its text elsewhere. */
function followerOf(edits: readonly Edit[], merged: Edit, text: string, nextText: string): (span: Span) => Span {
  const move = moverOf(merged);
  const writtenBy = (edit: Edit): { start: number; text: string }[] =>
    edit
      .filter((splice) => splice.text.length > 1 && splice.text.length < MOST_SEARCHED.length)
      .map((splice) => {
        const start = move({ start: splice.start, end: splice.start }).start;
        const from = splice.start === splice.end ? start - splice.text.length : start;
        return { start: from, text: nextText.slice(from, from + splice.text.length) };
      });
  const writers = edits
    .map((edit) => ({ edit, written: writtenBy(edit) }))
    .filter(({ written }) => written.length > 0 && written.length <= MOST_SEARCHED.texts);
  return (span) => {
    const written = holds(merged, span) ? writers.find(({ edit }) => holds(edit, span))?.written : undefined;
    if (!written) return move(span);
    const inner = text.slice(span.start, span.end);
    const [start, end] = [span.end - inner.trimStart().length, span.start + inner.trimEnd().length];
    for (const context of start < end ? CONTEXTS : []) {
      const sought = text.slice(start - context, end + context);
      const hits = written.filter((part) => part.text.includes(sought));
      const [hit] = hits;
      if (!hit) break;
      const at = hit.text.indexOf(sought);
      if (hits.length === 1 && at === hit.text.lastIndexOf(sought))
        return { start: hit.start + at + context, end: hit.start + at + context + end - start };
    }
    return move(span);
  };
}

/** The marks of one draft. */
export class Marks<Belief> {
  /** The draft's size by the ruler. */
  readonly size: number;
  /** Each mark's start and end, so that a look-up passes quickly over those that lie elsewhere. */
  #bounds: Int32Array | undefined;

  private constructor(
    readonly ruler: Ruler,
    private readonly text: string,
    readonly all: readonly Mark<Belief>[],
  ) {
    this.size = ruler({ start: 0, end: text.length }).end;
  }

  static none<Belief>(draft: Draft): Marks<Belief> {
    return new Marks(rulerOf(draft), draft.text, []);
  }

  extentOf(spans: readonly Span[]): Extent {
    return extentOf(spans, this.ruler);
  }

  /** The marks that may reach into a measured span. */
  around({ start, end }: Span): Mark<Belief>[] {
    if (!this.#bounds) {
      const bounds = new Int32Array(2 * this.all.length);
      this.all.forEach(({ extent }, index) => {
        bounds[2 * index] = extent.start;
        bounds[2 * index + 1] = extent.end;
      });
      this.#bounds = bounds;
    }
    const [bounds, found]: [Int32Array, Mark<Belief>[]] = [this.#bounds, []];
    for (let at = 0; at < bounds.length; at += 2) {
      if ((bounds[at] as number) < end && (bounds[at + 1] as number) > start)
        found.push(this.all[at >> 1] as Mark<Belief>);
    }
    return found;
  }

  /** With one more mark. The belief of each earlier one that holds all of it goes through `revise`. */
  with(spans: readonly Span[], belief: Belief, revise: (outer: Belief) => Belief): Marks<Belief> {
    const extent = this.extentOf(spans);
    const earlier = this.all.map((old) =>
      sharedBy(extent, old.extent) === extent.length ? { ...old, belief: revise(old.belief) } : old,
    );
    return new Marks(this.ruler, this.text, [...earlier, { spans, extent, belief }]);
  }

  /**
   * The marks as they lie in `next`, which `merged` made, itself made of `edits`. `revise` is given each mark as it was
   * and how much is left of it, and says what is believed now, if anything.
   */
  after(
    edits: readonly Edit[],
    merged: Edit,
    next: Draft,
    revise: (mark: Mark<Belief>, lengthLeft: number) => Belief | undefined,
  ): Marks<Belief> {
    const [move, ruler] = [followerOf(edits, merged, this.text, next.text), rulerOf(next)];
    const moved: Mark<Belief>[] = [];
    for (const mark of this.all) {
      const left = mark.spans.map(move).filter(({ start, end }) => start < end);
      const spans = left.length > 1 ? outermost(left) : left;
      const extent = extentOf(spans, ruler);
      const belief = extent.length > 0 ? revise(mark, extent.length) : undefined;
      if (belief) moved.push({ spans, extent, belief });
    }
    return new Marks(ruler, next.text, moved);
  }
}
