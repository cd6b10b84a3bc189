// What many workers would gain on a slow test. The clock is simulated.
import { GRAMMARS, languagesOf } from "../../../grammars/index.js";
import type { Task } from "../../../src/engine/task.js";
import { duration } from "../../../src/report/text.js";
import { loadStrategy } from "../../../src/search/strategies.js";
import { hashOf } from "../../../src/text/digest.js";
import { byteSize, bytesOf, type Sources, sourceOf } from "../../../src/text/source.js";
import { pickCases, prepare } from "../cases.js";
import { type Job, showsBug } from "../measure.js";
import { CASES_HELP, suiteCommand } from "../options.js";
import { generatedFunctions } from "../places.js";
import { record, replay } from "../replay.js";
import { count, markdownTable } from "../table.js";

const TEST_SECONDS = 60;
const WORKERS = [8, 64, 512];
/** The runs before the search: the first, and then the two of a worker's proof. */
const OPENING_TICKS = { oneJob: 1, workers: 3 };
/** For each function with a string that must stay, an input has this many. */
const FUNCTIONS_PER_PLACE = 20;

async function inputsFor(word: string): Promise<(readonly [name: string, job: Job])[]> {
  const places = Number(word);
  if (places > 0) return [[`${places} places must stay`, generatedFunctions(FUNCTIONS_PER_PLACE * places, places)]];
  const inputs: [string, Job][] = [];
  for (const recipe of pickCases([word])) inputs.push([recipe.name, await prepare(recipe)]);
  return inputs;
}

async function taskOf(job: Job): Promise<Task<Sources>> {
  const original = [sourceOf(job.file, job.input, languagesOf([job.file])[0])];
  return {
    original,
    search: await loadStrategy(original, { strategy: "auto", keepNames: false }, GRAMMARS),
    oracle: async (sources) => ((await showsBug(job, Buffer.concat(sources.map(bytesOf)))) ? "shows" : "gone"),
    hash: hashOf,
    size: byteSize,
  };
}

async function rowOf(name: string, job: Job): Promise<string[]> {
  const recording = await record(await taskOf(job));
  const one = await replay(recording, 1);
  const alone = one.ticks + OPENING_TICKS.oneJob;
  const cells = [name, count(one.runs), duration(TEST_SECONDS * alone)];
  for (const workers of WORKERS) {
    console.error(`${name}: ${workers} workers`);
    const many = await replay(recording, workers);
    if (many.result !== recording.result) throw new Error(`${workers} workers gave another result for ${name}`);
    const ticks = many.ticks + OPENING_TICKS.workers;
    const share = Math.round((100 * one.runs) / (workers * ticks));
    cells.push(`x${(alone / ticks).toFixed(1)} (${share}%)`);
  }
  return cells;
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "workers",
    `Replays reductions under a simulated clock, for a test of ${TEST_SECONDS} s.`,
  )
    .argument("[input...]", `a number of places that must stay, or ${CASES_HELP}`, ["c-pcc-sizeof", "30", "200"])
    .parse(args, { from: "user" });
  const rows: string[][] = [];
  for (const word of command.processedArgs[0]) {
    for (const [name, job] of await inputsFor(word)) rows.push(await rowOf(name, job));
  }
  console.log(
    `Simulated, for a test of ${TEST_SECONDS} s: how much sooner than one job, and the share of the workers' time that was needed.\n`,
  );
  console.log(markdownTable(["input", "runs", "1 job", ...WORKERS.map((workers) => `${workers} workers`)], rows));
}
