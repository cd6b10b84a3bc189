import { type Edit, moverOf } from "../text/edit.js";
import { holds, type Span } from "../text/spans.js";

/** A value, and when it was first given. Times count the events of one execution. */
export interface Sample {
  /** As the language spells it. Undefined for a value that has no short literal. */
  readonly literal: string | undefined;
  readonly time: number;
}

/** What one statement or expression did. */
export interface Observation extends Span {
  readonly isStatement: boolean;
  /** How often it ran, rounded down to a power of two. Where only values are recorded, 1 stands for any number. */
  readonly hits: number;
  /** The times of its first and its last event. */
  readonly first: number;
  readonly last: number;
  /** Each value that differs from the one before, or where values are followed, each. Of a long row, the middle is missing. */
  readonly samples: readonly Sample[];
  /** The executions disagree on it, so it may carry the bug. */
  readonly isDisputed: boolean;
}

const keyOf = ({ start, end }: Span, isStatement: boolean): string => `${start}${isStatement ? ";" : " "}${end}`;

function moved(observations: readonly Observation[], edit: Edit): Observation[] {
  const move = moverOf(edit);
  return observations.flatMap((seen) => (holds(edit, seen) ? [] : { ...seen, ...move(seen) }));
}

/** What one instrumented run saw, by the spans of the text that it saw it at. After an edit it is only a good guess. */
export class Trace {
  #observations: readonly Observation[];
  /** Edits that the observations have yet to follow. Most drafts are rejected before anything reads their trace. */
  #pending: readonly Edit[];
  #bySpan: Map<string, Observation> | undefined;

  constructor(observations: readonly Observation[], pending: readonly Edit[] = []) {
    this.#observations = observations;
    this.#pending = pending;
  }

  /** In text order, the outer before the inner. */
  get observations(): readonly Observation[] {
    this.#observations = this.#pending.reduce(moved, this.#observations);
    this.#pending = [];
    return this.#observations;
  }

  /** The observations as they lie after an edit. */
  after(edit: Edit): Trace {
    return new Trace(this.#observations, [...this.#pending, edit]);
  }

  ofStatement(span: Span | undefined): Observation | undefined {
    return span && this.#find(keyOf(span, true));
  }

  ofExpression(span: Span | undefined): Observation | undefined {
    return span && this.#find(keyOf(span, false));
  }

  #find(key: string): Observation | undefined {
    this.#bySpan ??= new Map(this.observations.map((seen) => [keyOf(seen, seen.isStatement), seen]));
    return this.#bySpan.get(key);
  }
}

/** The literal of the one value that an expression always gave, in every execution. */
export const onlyLiteralOf = (seen: Observation | undefined): string | undefined =>
  seen?.samples.length === 1 && !seen.isDisputed ? seen.samples[0]?.literal : undefined;

/** The literal of the value that an expression had last given at some time, or else of its first. */
export const literalAt = (seen: Observation | undefined, time: number): string | undefined =>
  (seen?.samples.findLast((sample) => sample.time <= time) ?? seen?.samples[0])?.literal;
