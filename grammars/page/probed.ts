// A page's files with the probes that any script gets.

import { instrumented } from "../../src/passes/instrument.js";
import type { Probe } from "../../src/passes/probes.js";
import type { Draft } from "../../src/syntax/draft.js";
import { replace, type Splice } from "../../src/text/edit.js";
import type { Source } from "../../src/text/source.js";
import { JAVASCRIPT } from "../javascript/index.js";
import type { Script } from "./code.js";

export interface ProbedScripts {
  readonly probesIn: (file: Source) => Splice[];
  /** The draft with what a run has reported, if that is anything. */
  readonly tracedBy: (events: string) => Draft;
}

/** `draft` is that of the `scripts`. Nothing, if no probe is wanted. */
export function probedScripts(
  scripts: readonly Script[],
  draft: Draft,
  isWanted: (probe: Probe) => boolean,
): ProbedScripts | undefined {
  const probed = instrumented(draft, [JAVASCRIPT], isWanted);
  return (
    probed && {
      probesIn: (file) =>
        scripts.flatMap((script, index) =>
          script.host === file ? replace(script, probed.sources[index]?.text ?? "") : [],
        ),
      tracedBy(events) {
        const trace = probed.read(events);
        return trace ? draft.withTrace(trace) : draft;
      },
    }
  );
}
