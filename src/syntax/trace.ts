import { type Edit, moverOf } from "../text/edit.js";
import type { Span } from "../text/spans.js";

/** What one instrumented run saw, by the spans of the text that it saw it at. */
export class Trace {
  constructor(readonly observations: readonly Span[]) {}

  /** The observations as they lie after an edit. */
  after(edit: Edit): Trace {
    return new Trace(this.observations.map(moverOf(edit)).filter(({ start, end }) => start < end));
  }
}
