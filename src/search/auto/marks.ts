// What failed edits say about the text: that each took away something that the bug needs.

import type { Draft } from "../../syntax/draft.js";
import { type Ruler, rulerOf } from "../../syntax/ruler.js";
import type { Edit } from "../../text/edit.js";
import { moverOf } from "../../text/edit.js";
import { nonBlankLength } from "../../text/order.js";
import type { Span } from "../../text/spans.js";
import { firstEndingAfter, holds, indexHolding, outermost, sharedLength, totalLength } from "../../text/spans.js";

/** An edit, as much of it as is worth remembering. */
export interface Footprint {
  /** Marks tell only of edits in their own family. All that take something away are one family. */
  readonly family: string;
  /** The text that the edit changes. */
  readonly spans: readonly Span[];
  /** Tells apart edits that change the same text. */
  readonly signature: string;
}

/** Spans by the draft's ruler. */
interface Extent extends Span {
  readonly spans: readonly Span[];
  readonly length: number;
}

interface Failure {
  readonly footprint: Footprint;
  readonly extent: Extent;
  /** How sure it is that the spans hold something needed, and that the edit did not fail for another reason. */
  readonly strength: number;
  /** The share of that which no smaller failure inside this one accounts for. */
  readonly unexplained: number;
  /** Falls from 1 as the text around the edit changes. */
  readonly freshness: number;
  /** The edit was never run: it only failed to parse. */
  readonly refused: boolean;
}

export interface Verdict {
  /** Scales the chance of the edit. */
  readonly factor: number;
  /** Whether the same edit failed before, or one that took away no more than this one does. */
  readonly precedent: "same" | "inside" | undefined;
  /** How much has changed since the same edit failed, from 0 for nothing to 1 for an edit that was never run. */
  readonly novelty: number;
  readonly refused: boolean;
}

/** How likely a failed edit is to hold once everything around it has changed. */
const SECOND_CHANCE = 0.25;
/** Two things can be needed only by each other, so no amount of failures rules out an edit that was never tried. */
const LEAST_FACTOR = 0.01;
/** A change this near to a failed edit makes it worth another try, however small the change is. */
const NEAR = 2;
const FRESHNESS_AFTER_NEAR_CHANGE = 0.7;
/** A failure in many places is forgotten once smaller ones account for all but this share of it. */
const LEAST_UNEXPLAINED = 0.1;
/** A failure is forgotten once an edit has replaced all of its text but this much: it was not needed after all. */
const REMNANT = 2;

function extentOf(spans: readonly Span[], ruler: Ruler): Extent {
  const measured = spans.map(ruler).filter(({ start, end }) => start < end);
  return {
    spans: measured,
    length: totalLength(measured),
    start: measured[0]?.start ?? 0,
    end: measured.at(-1)?.end ?? 0,
  };
}

const sharedBy = (a: Extent, b: Extent): number =>
  a.start < b.end && b.start < a.end ? sharedLength(a.spans, b.spans) : 0;

/** One bit for each of 32 equal stretches of a draft, set where the extent reaches into it. */
function maskOf({ spans }: Extent, size: number): number {
  const scale = 32 / (size + 1);
  let mask = 0;
  for (const { start, end } of spans) mask |= (-1 << (start * scale)) & (-1 >>> (31 - Math.floor((end - 1) * scale)));
  return mask;
}

const retryOf = (freshness: number): number => SECOND_CHANCE * (1 - freshness);

function isNear({ spans }: Extent, change: Extent): boolean {
  return spans.some(({ start, end }) => {
    const first = change.spans[firstEndingAfter(change.spans, start - NEAR)];
    const last = change.spans[firstEndingAfter(change.spans, end)];
    return (first !== undefined && first.start < start) || (last !== undefined && last.start < end + NEAR);
  });
}

/** Text on either side of a span that is tried, in turn, to tell it from others like it. */
const CONTEXTS = [0, 3, 8];
const LONGEST_MOVE = 20_000;

/** Finds where a span lies after an edit, also when the edit has moved its text elsewhere. */
function followerOf(edit: Edit, text: string, nextText: string): (span: Span) => Span {
  const move = moverOf(edit);
  const written = edit
    .filter((splice) => splice.text.length > 1 && splice.text.length < LONGEST_MOVE)
    .map((splice) => {
      const start = move({ start: splice.start, end: splice.start }).start;
      const from = splice.start === splice.end ? start - splice.text.length : start;
      return { start: from, text: nextText.slice(from, from + splice.text.length) };
    });
  return (span) => {
    if (written.length === 0 || written.length > 8 || !holds(edit, span)) return move(span);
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

/** All failures are made here, so that they have one shape and the loops over them stay quick. */
const failureOf = (
  footprint: Footprint,
  extent: Extent,
  { strength, refused }: Pick<Failure, "strength" | "refused">,
  unexplained = 1,
  freshness = 1,
): Failure => ({ footprint, extent, strength, unexplained, freshness, refused });

/** The failed edits of one draft. They follow their text from draft to draft. */
export class Marks {
  /** The draft's size by the ruler. */
  readonly size: number;
  /** Lets `judge`, where a long search spends most of its time, pass over the failures that lie elsewhere. */
  #masks: Int32Array | undefined;

  private constructor(
    readonly ruler: Ruler,
    private readonly text: string,
    private readonly all: readonly Failure[],
  ) {
    this.size = ruler({ start: 0, end: text.length }).end;
  }

  /** Before any run, all that is known is that the input as a whole is needed. */
  static first(draft: Draft, family: string): Marks {
    return new Marks(rulerOf(draft), draft.text, []).with({ family, spans: draft.files, signature: "" }, 1);
  }

  judge({ family, spans, signature }: Footprint): Verdict {
    const extent = extentOf(spans, this.ruler);
    let factor = 1;
    let freshness = -1;
    let covers = false;
    let refused = false;
    const mask = maskOf(extent, this.size);
    this.#masks ??= Int32Array.from(this.all, (failure) => maskOf(failure.extent, this.size));
    for (let index = 0; index < this.all.length; index++) {
      if (((this.#masks[index] as number) & mask) === 0) continue;
      const failure = this.all[index] as Failure;
      const shared = sharedBy(extent, failure.extent);
      if (shared === 0 || failure.footprint.family !== family) continue;
      const strength = failure.strength * (1 - retryOf(failure.freshness));
      if (shared < failure.extent.length) {
        factor *= 1 - (strength * failure.unexplained * shared) / failure.extent.length;
        continue;
      }
      factor *= 1 - strength;
      covers ||= failure.strength > 0.5;
      if (shared !== extent.length || failure.footprint.signature !== signature) continue;
      if (failure.refused) refused = true;
      else freshness = Math.max(freshness, failure.freshness);
    }
    return freshness < 0
      ? { factor: Math.max(factor, LEAST_FACTOR), precedent: covers ? "inside" : undefined, novelty: 1, refused }
      : { factor: Math.min(factor, retryOf(freshness)), precedent: "same", novelty: 1 - freshness, refused };
  }

  /** Of parts in text order, those that hold all of a failure. */
  neededAmong<Part extends Span>(parts: readonly Part[], family: string): Set<Part> {
    const measured = parts.map(this.ruler);
    const [start, end] = [measured[0]?.start ?? 0, measured.at(-1)?.end ?? 0];
    const needed = new Set<Part>();
    for (const { extent, footprint, strength } of this.all) {
      if (extent.end <= start || extent.start >= end || footprint.family !== family || strength < 0.5) continue;
      // A part's separator goes with it, so a failure may reach a little past the part.
      const slack = extent.length > 2 ? 1 : 0;
      const part = parts[indexHolding(measured, { start: extent.start + slack, end: extent.end - slack })];
      if (part) needed.add(part);
    }
    return needed;
  }

  /** With one more failure. A strength of 0 remembers the edit, and concludes nothing. */
  with(footprint: Footprint, strength: number, refused = false): Marks {
    const extent = extentOf(footprint.spans, this.ruler);
    const explained = (old: Failure): Failure =>
      sharedBy(extent, old.extent) === extent.length && old.footprint.family === footprint.family
        ? failureOf(old.footprint, old.extent, old, old.unexplained * (1 - strength), old.freshness)
        : old;
    const earlier = strength > 0 ? this.all.map(explained) : this.all;
    return new Marks(this.ruler, this.text, [...earlier, failureOf(footprint, extent, { strength, refused })]);
  }

  /** The failures as they lie in `next`, which `edit` made. A `neutral` edit gives no reason to try anything again. */
  after(edit: Edit, next: Draft, neutral: boolean): Marks {
    const [move, ruler] = [followerOf(edit, this.text, next.text), rulerOf(next)];
    const change = extentOf(edit, this.ruler);
    const replaced = extentOf(neutral ? [] : edit.filter(({ text }) => text.trim() !== ""), this.ruler);
    const shrinkage = Math.max(
      1,
      edit.reduce((left, { text }) => left - nonBlankLength(text), change.length),
    );
    const moved: Failure[] = [];
    for (const failure of this.all) {
      const {
        footprint: { family, spans, signature },
        extent,
        unexplained,
      } = failure;
      const [inside, near] = [sharedBy(change, extent), isNear(extent, change)];
      if (failure.refused ? near || inside > 0 : spans.length > 2 && unexplained < LEAST_UNEXPLAINED) continue;
      const share = Math.min(shrinkage, change.length - inside) / Math.max(1, this.size - extent.length);
      const kept = neutral ? 1 : Math.max(0, 1 - share) * (near ? FRESHNESS_AFTER_NEAR_CHANGE : 1);
      const left = spans.map(move).filter(({ start, end }) => start < end);
      const footprint = { family, spans: left.length > 1 ? outermost(left) : left, signature };
      const now = extentOf(footprint.spans, ruler);
      if (now.length === 0 || (now.length <= REMNANT && sharedBy(replaced, extent) > 0)) continue;
      moved.push(failureOf(footprint, now, failure, unexplained, failure.freshness * kept));
    }
    return new Marks(ruler, next.text, moved);
  }
}
