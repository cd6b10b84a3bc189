/** The rest of a search, which any number of branches can go through, each from the start. */
export class Replayable<Step> implements Iterable<Step> {
  #split: { readonly step: Step; readonly later: Replayable<Step> } | "ended" | undefined;

  constructor(private readonly rest: Iterator<Step>) {}

  /** The first step, and those after it. Nothing at the end. */
  split(): { readonly step: Step; readonly later: Replayable<Step> } | undefined {
    if (!this.#split) {
      const next = this.rest.next();
      this.#split = next.done ? "ended" : { step: next.value, later: new Replayable(this.rest) };
    }
    return this.#split === "ended" ? undefined : this.#split;
  }

  *[Symbol.iterator](): Iterator<Step> {
    for (let next = this.split(); next; next = next.later.split()) yield next.step;
  }
}
