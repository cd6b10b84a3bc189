// What more jobs gain where the test waits, and that they change no byte of the result.
import { pickCases, prepare } from "../cases.js";
import type { Job } from "../measure.js";
import { CASES_HELP, suiteCommand, wholeNumber } from "../options.js";
import { generatedFunctions } from "../places.js";
import { runCoppice } from "../reducers.js";
import { count, factor, markdownTable } from "../table.js";

const SLEEP_SECONDS = 0.5;
/** An input of which much must stay: 600 functions, of which 30 hold a string that the test wants. */
const SCATTERED = "functions";

async function inputsFor(word: string): Promise<(readonly [name: string, job: Job, jobs: number])[]> {
  if (word === SCATTERED) return [[word, generatedFunctions(600, 30), 32]];
  const inputs: [string, Job, number][] = [];
  for (const recipe of pickCases([word])) inputs.push([recipe.name, await prepare(recipe), 8]);
  return inputs;
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "jobs",
    `Compares several jobs with one, on tests that first sleep for ${SLEEP_SECONDS} s.`,
  )
    // Their tests take little CPU time, so the count of cores hardly matters.
    .argument("[case...]", `${SCATTERED}, or ${CASES_HELP}`, ["c-pcc-sizeof", "js-mujs-backref", SCATTERED])
    .option("--jobs <n>", `how many to compare with one (default: 8, and 32 for ${SCATTERED})`, wholeNumber)
    .parse(args, { from: "user" });

  const rows: string[][] = [];
  for (const word of command.processedArgs[0]) {
    for (const [name, quick, usual] of await inputsFor(word)) {
      const jobs = command.opts<{ jobs?: number }>().jobs ?? usual;
      const job = { ...quick, test: `sleep ${SLEEP_SECONDS}\n${quick.test}` };
      const one = await runCoppice(job);
      const many = await runCoppice(job, ["--jobs", `${jobs}`]);
      const same = one.result.equals(many.result);
      if (!same) process.exitCode = 1;
      const [alone, together] = [one, many].map(({ runs, seconds }) => [count(runs), seconds.toFixed(1)]) as [
        string[],
        string[],
      ];
      rows.push([name, ...alone, count(jobs), ...together, factor(one.seconds / many.seconds), same ? "yes" : "NO"]);
    }
  }
  console.log(
    markdownTable(["input", "runs, 1 job", "time (s)", "jobs", "runs", "time (s)", "sooner", "same bytes"], rows),
  );
}
