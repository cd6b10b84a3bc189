// Whether a reduction of files makes a slice, and what it then does in place of the usual search.
import { SLICED_LANGUAGES } from "../../../grammars/slice/roles.js";
import type { Engine } from "../../engine/engine.js";
import type { Informant } from "../../engine/task.js";
import type { Inputs } from "../../inputs/files.js";
import type { Test } from "../../oracles/process.js";
import { SLICE_NOTICE, smallestNotice, withSlice } from "../../report/slice.js";
import type { Summary } from "../../report/summary.js";
import { TRACE } from "../../search/auto/tracing.js";
import { mapSearch } from "../../search/compose.js";
import type { Strategy } from "../../search/search.js";
import type { Plan } from "../../search/strategies.js";
import type { Candidate } from "./candidate.js";
import type { Job } from "./job.js";
import { isManifest } from "./project/manifests.js";

export interface Slicing {
  readonly strategy: Strategy<Candidate>;
  /** Adds to a summary where the result's lines were, and where the bad value was made. */
  readonly explain: (summary: Summary, best: Candidate, trace: Informant<Candidate>) => Promise<Summary>;
}

/** Why the call asks for the smallest input, if it does. */
function reasonInCall({ call, options }: Job): string | undefined {
  if (options.smallest) return "--smallest is given";
  if (options.strategy !== "auto") return `--strategy ${options.strategy} is given`;
  if (options.preprocess) return "--preprocess is given";
  if (call.program.kind === "script") return "a script is the test";
  if (call.match || call.rival) return `${call.match ? "--match" : "--compare"} says what the bug is`;
  return undefined;
}

export const allowsSlice = (job: Job): boolean => reasonInCall(job) === undefined;

/** Says which kind of result is made. Gives nothing where that is the smallest input. */
export async function slicingFor(
  engine: Engine,
  job: Job,
  { sources, registry }: Inputs,
  test: Test<Candidate>,
  { entries }: Plan,
): Promise<Slicing | undefined> {
  const hasCode = sources.some(({ language = "" }) => language === "html" || SLICED_LANGUAGES.includes(language));
  if (job.isPart || !hasCode) return undefined;
  // A resumed call goes on with the kind that it began.
  const { reason } = await engine.once("kind", async () => ({
    reason: reasonInCall(job) ?? (test.raised ? undefined : "your own code does not raise this failure"),
  }));
  engine.say(reason ? smallestNotice(reason) : SLICE_NOTICE);
  if (reason) return undefined;

  const [{ loadSlicer }, { sliceStrategy }, { explain }] = await Promise.all([
    import("../../slice/program.js"),
    import("../../slice/search.js"),
    import("../../slice/explain.js"),
  ]);
  const fixedFiles = job.isProject ? sources.filter(isManifest).map(({ path }) => path) : [];
  const criterion = { failure: test.failure, isAssertion: test.raised === "assertion", fixedFiles, entries };
  const slicer = await loadSlicer(sources, criterion, registry);
  return {
    strategy: (from) => mapSearch(sliceStrategy(slicer)(from.sources), (next) => ({ ...from, sources: next })),
    async explain(summary, best, trace) {
      const explanation = await explain(
        slicer,
        { originals: sources, result: best.sources },
        {
          trace: (probed) => engine.runIfAllowed((signal) => trace.answer({ ...best, sources: probed }, signal), TRACE),
          judge: (switched) => engine.runIfAllowed((signal) => test.oracle({ ...best, sources: switched }, signal)),
        },
      );
      return withSlice(summary, explanation);
    },
  };
}
