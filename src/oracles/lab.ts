import type { Engine } from "../engine/engine.js";
import type { Site } from "../executors/site.js";
import type { OutputFile } from "../text/source.js";

/** Hears what an oracle finds out, besides each candidate's outcome. */
export interface Listener {
  /** The failure that will be kept, in words. */
  learned(failure: string): void;
  /** A run was ended at a limit, and so counts as "cannot tell". */
  cutShort(): void;
  /** A candidate crashed in another way than the original. */
  metCrash(signature: string, files: readonly OutputFile[]): void;
}

/** What an oracle works with: the engine that counts its runs, the site that makes them, and who hears of its findings. */
export interface Lab {
  readonly engine: Engine;
  readonly site: Site;
  readonly findings: Listener;
}
