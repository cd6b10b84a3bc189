/** Checks of the test that run beside a search, so that spare jobs need not wait for them. */
export class SideChecks {
  readonly #halt = new AbortController();
  readonly #checks: Promise<boolean>[] = [];

  get isHalted(): boolean {
    return this.#halt.signal.aborted;
  }

  halt(): void {
    this.#halt.abort();
  }

  /** The search is halted if the check comes out true, or fails. */
  add(objects: Promise<boolean>): void {
    this.#checks.push(objects);
    objects.then(
      (isObjection) => isObjection && this.halt(),
      () => this.halt(),
    );
  }

  /** Runs the search, and settles when it and every check have ended. An objection outweighs the search's own error. */
  async beside(search: (halted: AbortSignal) => Promise<void>): Promise<void> {
    const searching = search(this.#halt.signal);
    await Promise.allSettled([searching]);
    await Promise.allSettled(this.#checks);
    if (!(await Promise.all(this.#checks)).includes(true)) await searching;
  }
}
