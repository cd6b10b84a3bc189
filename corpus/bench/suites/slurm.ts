// What workers under a real Slurm gain over one job, and lose against as many jobs on this machine.
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { shellLine } from "../../../src/report/text.js";
import { inScratch, type Job } from "../measure.js";
import { suiteCommand, wholeNumber } from "../options.js";
import { install } from "../packages.js";
import { generatedFunctions } from "../places.js";
import { COMMAND, type CoppiceRun, runCoppice } from "../reducers.js";
import { SLURM_PACKAGES, type Slurm, startSlurm } from "../slurm.js";
import { count, factor, markdownTable } from "../table.js";

const SLEEP_SECONDS = 2;
/** Of the workers, this share is cancelled in the last run. */
const CANCELLED_SHARE = 1 / 3;

/** Cancels running jobs at random moments within `seconds`. */
async function cancelSome(slurm: Slurm, amount: number, seconds: number): Promise<void> {
  const cancelOne = async (index: number): Promise<void> => {
    await sleep(1000 * seconds * Math.random());
    const running = await slurm.jobs("running");
    const job = running[index % running.length];
    if (job) await slurm.cancel(job);
  };
  await Promise.all(Array.from({ length: amount }, (_, index) => cancelOne(index)));
}

async function compare(slurm: Slurm, job: Job, via: string, workers: number, skipsOne: boolean): Promise<string[][]> {
  const rows: string[][] = [];
  const jobs = ["--jobs", `${workers}`];
  const one = skipsOne ? undefined : await runCoppice(job);
  const local = await runCoppice(job, jobs);
  const add = (name: string, { result, runs, seconds }: CoppiceRun): void => {
    const isSame = result.equals((one ?? local).result);
    if (!isSame) process.exitCode = 1;
    const ratios = [factor(one && one.seconds / seconds), factor(seconds / local.seconds)];
    rows.push([name, count(runs), seconds.toFixed(1), ...ratios, isSame ? "yes" : "NO"]);
  };
  if (one) add("1 job", one);
  add(`${workers} jobs`, local);
  add(`${workers} workers`, await runCoppice(job, [...jobs, "--via", via]));
  const cancelling = cancelSome(slurm, Math.ceil(CANCELLED_SHARE * workers), local.seconds);
  const disturbed = await runCoppice(job, [...jobs, "--via", via]);
  await cancelling;
  const lost = JSON.parse(disturbed.stdout).workers.filter(({ state }: { state: string }) => state !== "done");
  add(`${workers} workers, ${lost.length} cancelled`, disturbed);
  return rows;
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "slurm",
    `Compares workers under Slurm with jobs, on a test that sleeps ${SLEEP_SECONDS} s.`,
  )
    .option("--workers <n>", "how many", wholeNumber, 32)
    .option("--skip-one-job", "leave out the run with one job, which takes about 20 minutes")
    .parse(args, { from: "user" });
  const { workers, skipOneJob = false } = command.opts<{ workers: number; skipOneJob?: boolean }>();
  if (process.getuid?.() !== 0) throw new Error("Slurm's daemons need root.");
  await install({ apt: SLURM_PACKAGES });
  const quick = generatedFunctions(600, 30);
  const job = { ...quick, test: `sleep ${SLEEP_SECONDS}\n${quick.test}` };

  const slurm = await startSlurm(workers);
  try {
    const rows = await inScratch(async (bin) => {
      const script = `#!/bin/sh\nexec ${shellLine([process.execPath, COMMAND])} "$@"\n`;
      await writeFile(join(bin, "coppice"), script, { mode: 0o755 });
      const path = `PATH=${bin}${delimiter}${process.env.PATH}`;
      const via = shellLine(["env", path, `SLURM_CONF=${slurm.env.SLURM_CONF}`, "srun"]);
      return compare(slurm, job, via, workers, skipOneJob);
    });
    const header = ["", "runs", "time (s)", "sooner than 1 job", `time against ${workers} jobs`, "same bytes"];
    console.log(markdownTable(header, rows));
  } finally {
    await slurm.stop();
  }
}
