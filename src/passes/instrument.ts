import type { Draft } from "../syntax/draft.js";
import type { Trace } from "../syntax/trace.js";
import type { Sources } from "../text/source.js";
import type { Registry } from "./definition.js";

/** Files that report what they do when they run. */
export interface Instrumented {
  readonly sources: Sources;
  /** The trace in a run's report, or nothing if the files did not run. */
  read(report: string): Trace | undefined;
}

/** The draft with probes, or nothing where there is nothing to trace. */
export const instrumented = (_draft: Draft, _registry: Registry): Instrumented | undefined => undefined;
