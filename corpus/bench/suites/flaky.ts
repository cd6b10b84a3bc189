// Whether a bug that shows only now and then ends as small as a steady one, and what that costs.
import { createHash } from "node:crypto";
import { pickCases, prepare } from "../cases.js";
import { median } from "../compare.js";
import { type Job, measure, showsBug, sizeOf } from "../measure.js";
import { CASES_HELP, suiteCommand, wholeNumber } from "../options.js";
import { COMMAND, runCoppice } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";

const PERCENTS = [90, 50, 30];
/** After this many runs, the tosses repeat. */
const TOSSES = 10_007;

/** The job with a test that misses the bug at random. The seed and the count of runs so far decide each toss. */
function flaky(job: Job, percent: number, seed: number): Job {
  const toss = (run: number): boolean =>
    createHash("md5").update(`${seed} ${run}`).digest().readUInt32BE() % 100 < percent;
  const tosses = Array.from({ length: TOSSES }, (_, run) => Number(toss(run))).join("");
  const start = `tosses=${tosses}; mapfile runs <"$NOTES"; echo >>"$NOTES"`;
  return { ...job, test: `${start}\n(( \${tosses:\${#runs[@]} % ${TOSSES}:1} )) || exit 1\n${job.test}` };
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("flaky", "Compares bugs that show on 90%, 50% and 30% of runs with the steady bug.")
    .argument("[case...]", CASES_HELP, ["c-tcc-pack"])
    .option("--trials <n>", "seeds for each rate", wholeNumber, 20)
    .option("--rate <percent>", "try this rate alone", wholeNumber)
    .parse(args, { from: "user" });
  const { trials, rate } = command.opts<{ trials: number; rate?: number }>();

  const rows: string[][] = [];
  for (const recipe of pickCases(command.processedArgs[0])) {
    const job = await prepare(recipe);
    const steady = await runCoppice(job);
    const size = sizeOf(steady.result);
    console.log(
      `${recipe.name}, steady: size ${size} in ${steady.runs} runs, ${steady.passes.checks?.runs} of them checks`,
    );
    for (const percent of rate ? [rate] : PERCENTS) {
      const ends: { size: number; runs: number; showsBug: boolean; noticed: boolean }[] = [];
      for (let seed = 1; seed <= trials; seed++) {
        const words = [COMMAND, "--in-place", "--json", "--jobs", "1"];
        const { result, runs, stdout } = await measure(process.execPath, words, flaky(job, percent, seed));
        ends.push({
          size: sizeOf(result),
          runs,
          showsBug: await showsBug(job, result),
          noticed: JSON.parse(stdout).flaky,
        });
        console.error(`${percent}%, seed ${seed}: size ${sizeOf(result)} in ${runs} runs`);
      }
      const kept = ends.filter((end) => end.showsBug);
      if (kept.length < trials) process.exitCode = 1;
      const runs = median(ends.map((end) => end.runs));
      const same = kept.filter((end) => end.size === size).length;
      const smaller = kept.filter((end) => end.size < size).length;
      const largest = Math.max(...ends.map((end) => end.size));
      const figures = [
        same,
        smaller,
        kept.length - same - smaller,
        trials - kept.length,
        largest,
        ends.filter((end) => end.noticed).length,
        runs,
        runs - steady.runs,
      ];
      rows.push([recipe.name, `${percent}%`, ...figures.map(count), factor(runs / steady.runs)]);
    }
  }
  const outcomes = ["same size", "smaller", "larger", "bug lost", "largest", "noticed"];
  console.log(`\n${markdownTable(["case", "rate", ...outcomes, "median runs", "extra", "of steady"], rows)}`);
}
