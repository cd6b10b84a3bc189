// What `kill -9` at a random moment leaves, and what `--resume` makes of it.
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { pickCases, prepare } from "../cases.js";
import { ENVIRONMENT, inScratch, type Job, showsBug } from "../measure.js";
import { CASES_HELP, suiteCommand, wholeNumber } from "../options.js";
import { COMMAND } from "../reducers.js";
import { count, markdownTable } from "../table.js";

interface Trial {
  readonly wasKilled: boolean;
  /** The file as the first call left it. */
  readonly left: Buffer;
  readonly result: Buffer;
  /** Of both calls. */
  readonly runs: number;
  /** Whether TMPDIR is empty at the end, and the original is in its backup. */
  readonly isTidy: boolean;
  readonly firstCallMs: number;
}

/** How long the clean-up after a kill is given. */
const SETTLE_MS = 300;

/** Reduces in place, kills the call after `killMs` (0 for never), and resumes it. */
function trial(job: Job, killMs: number): Promise<Trial> {
  return inScratch(async (cwd) => {
    const [file, log, tmp] = [join(cwd, job.file), join(cwd, "runs.log"), join(cwd, "tmp")];
    await writeFile(join(cwd, "test.sh"), `#!/bin/bash\necho >>"$RUNS"\n${job.test}\n`, { mode: 0o755 });
    await Promise.all([writeFile(file, job.input), mkdir(tmp)]);
    const words = [COMMAND, "--in-place", "--jobs", "1", "./test.sh", job.file];
    const options = {
      cwd,
      env: { ...ENVIRONMENT, RUNS: log, COPPICE_WRITABLE: log, TMPDIR: tmp },
      stdin: "ignore",
    } as const;

    const first = await execa(process.execPath, words, {
      ...options,
      timeout: killMs,
      killSignal: "SIGKILL",
      reject: false,
    });
    const wasKilled = first.signal === "SIGKILL";
    if (first.failed && !first.timedOut) throw new Error(first.message);
    await sleep(SETTLE_MS);
    const left = await readFile(file);
    if (wasKilled) await execa(process.execPath, [...words, "--resume"], options);
    return {
      wasKilled,
      left,
      result: await readFile(file),
      runs: (await readFile(log)).length,
      isTidy: (await readdir(tmp)).length === 0 && job.input.equals(await readFile(`${file}.orig`)),
      firstCallMs: first.durationMs,
    };
  });
}

const fraction = (seed: number): number => createHash("sha256").update(`${seed}`).digest().readUInt32BE() / 2 ** 32;

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("kill", "Kills reductions with SIGKILL at random moments, and resumes them.")
    .argument("[case...]", CASES_HELP, ["c-pcc-sizeof"])
    .option("--trials <n>", "how many kills", wholeNumber, 20)
    .parse(args, { from: "user" });
  const { trials } = command.opts<{ trials: number }>();

  const rows: string[][] = [];
  for (const recipe of pickCases(command.processedArgs[0])) {
    const job = await prepare(recipe);
    const whole = await trial(job, 0);
    const kills: Trial[] = [];
    // A call that ends before its moment is no trial, so another is drawn.
    for (let seed = 1; kills.length < trials; seed++) {
      const each = await trial(job, Math.ceil(fraction(seed) * whole.firstCallMs));
      if (each.wasKilled) kills.push(each);
    }
    let showing = 0;
    for (const { left } of kills) showing += Number(await showsBug(job, left));
    const same = kills.filter(({ result }) => result.equals(whole.result)).length;
    const tidy = kills.filter(({ isTidy }) => isTidy).length;
    if (Math.min(showing, same, tidy) < trials) process.exitCode = 1;
    const repeated = Math.max(...kills.map(({ runs }) => runs - whole.runs));
    rows.push([recipe.name, ...[trials, showing, same, tidy, whole.runs, repeated].map(count)]);
  }
  const header = ["case", "kills", "left the bug", "same result", "no litter", "runs, unbroken", "most runs repeated"];
  console.log(markdownTable(header, rows));
}
