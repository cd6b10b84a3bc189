import type { Listener } from "../oracles/lab.js";
import type { Results } from "../store/results.js";
import type { OutputFile } from "../text/source.js";

/** What the oracles of a call have found out, kept for its summary. */
export class Findings implements Listener {
  #failure: string | undefined;
  #runsCutShort = 0;

  constructor(private readonly results: Results) {}

  get failure(): string | undefined {
    return this.#failure;
  }

  get runsCutShort(): number {
    return this.#runsCutShort;
  }

  learned(failure: string): void {
    this.#failure = failure;
  }

  cutShort(): void {
    this.#runsCutShort++;
  }

  metCrash(signature: string, files: readonly OutputFile[]): void {
    this.results.saveAside(signature, files);
  }
}
