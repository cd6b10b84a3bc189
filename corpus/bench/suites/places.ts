// Coppice's own time for each run, on a megabyte of which 200 scattered places must stay.
import { sizeOf } from "../measure.js";
import { suiteCommand } from "../options.js";
import { generatedFunctions, realLibraries } from "../places.js";
import { runCoppice } from "../reducers.js";
import { count, markdownTable } from "../table.js";

const PLACES = 200;
/** As many functions as make a megabyte. */
const FUNCTIONS = 9200;
/** The first runs are the dearest: the file is at its largest, and they bear the first parse. */
const FIRST_RUNS = 500;

export async function run(args: readonly string[]): Promise<void> {
  suiteCommand("places", "Measures own time a run where much of a large input must stay.").parse(args, {
    from: "user",
  });
  const inputs = { generated: generatedFunctions(FUNCTIONS, PLACES), libraries: await realLibraries(PLACES) };
  const rows: string[][] = [];
  for (const [name, job] of Object.entries(inputs)) {
    const [first, whole] = [await runCoppice(job, ["--max-runs", `${FIRST_RUNS}`]), await runCoppice(job)];
    const each = [first, whole].map(({ ownSeconds, runs }) => ((1000 * ownSeconds) / runs).toFixed(1));
    rows.push([
      name,
      count(job.input.length),
      count(sizeOf(whole.result)),
      count(whole.runs),
      ...each,
      count(whole.peakMegabytes),
    ]);
  }
  const times = [`own ms a run, first ${FIRST_RUNS}`, "own ms a run, all"];
  console.log(markdownTable(["input", "bytes", "result", "runs", ...times, "peak memory (MB)"], rows));
}
