import * as fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startSlurm } from "../../../corpus/bench/slurm.js";
import { has, scratch, until } from "../../support/cli.js";
import { filler, script } from "../../support/needle.js";
import { stillRunning } from "../../support/processes.js";
import { IS_ROOT, pathWithCoppice } from "../../support/workers.js";

const PATH = pathWithCoppice();
const CPUS = 3;
const CALL = ["--lang", "lines", "--json", "--timeout", "1000", "./t", "in.txt"];
const INPUT = filler(40);
const KEPT = "line 3\nline 17\nline 31\n";
/** From the run that `$STALL` gives, a test does not end until its job does. */
const TEST =
  script(`[ $n -ge \${STALL:-9999} ] && [ ! -e "$NOTES/go" ] && { echo $SLURM_JOB_ID >>"$NOTES/jobs"; echo $$ >>"$NOTES/ids"; sleep 1000; }
[ $(grep -cxE 'line (3|17|31)' "$1") = 3 ]`);

describe.skipIf(!IS_ROOT || !has("slurmctld"))("under Slurm", () => {
  let slurm;
  beforeAll(async () => {
    slurm = await startSlurm(CPUS);
  });
  afterAll(() => slurm?.stop());
  const emptyQueue = async () => {
    while ((await slurm.jobs()).length > 0) await sleep(100);
  };

  test("work starts while others wait in the queue, and a job that is cancelled loses nothing", async () => {
    const { start, read, note, notes, tmp } = scratch({ "in.txt": INPUT, t: TEST });
    const { ended } = start([...CALL, "--via", "srun", "-j", `${CPUS + 2}`], { PATH, STALL: "15", ...slurm.env });
    await until(() => note("jobs").split("\n").length > CPUS);
    expect(await slurm.jobs("pending")).toHaveLength(2);
    fs.writeFileSync(`${notes}/go`, "");
    for (const job of note("jobs").trim().split("\n")) await slurm.cancel(job);
    const { workers, flaky } = JSON.parse((await ended).stdout);
    expect(read("in.reduced.txt")).toBe(KEPT);
    expect(flaky).toBe(false);
    // The search needs only one of the stalled runs, and may be over before the last job is cancelled.
    expect(workers.filter(({ state }) => state === "lost").length).toBeOneOf([1, 2, CPUS]);
    await emptyQueue();
    expect(fs.readdirSync(tmp)).toEqual([]);
  });

  test("Ctrl-C and kill -9 leave no job and no test, and --resume goes on", async () => {
    const { start, run, read, note } = scratch({ "in.txt": INPUT, t: TEST });
    const call = [...CALL, "--resume", "--via", "srun", "-j", `${CPUS + 1}`];
    for (const signal of ["SIGINT", "SIGKILL"] as const) {
      const [stalled, STALL] = [note("ids"), `${note("runs").length + 12}`];
      const { child, ended } = start(call, { PATH, STALL, ...slurm.env });
      await until(() => note("ids") !== stalled);
      child.kill(signal);
      expect((await ended).status).toBe(signal === "SIGINT" ? 130 : signal);
      await emptyQueue();
      expect(stillRunning(note("ids"))).toEqual([]);
    }
    const { stdout } = await run(call, { PATH, ...slurm.env });
    expect(JSON.parse(stdout).earlierRuns).toBeGreaterThan(0);
    expect(read("in.reduced.txt")).toBe(KEPT);
  });

  test("a limit leaves no job, also with several tasks in each and labels on their lines", async () => {
    const { run, note } = scratch({ "in.txt": INPUT, t: TEST });
    const call = [...CALL, "--via", "srun --label -n 2", "-j", "2", "--max-runs", "10"];
    const { stdout, stderr } = await run(call, { PATH, ...slurm.env });
    expect(JSON.parse(stdout)).toMatchObject({ stopReason: "max-runs", runs: 10 });
    expect(note("runs").length).toBe(10);
    expect(stderr).toContain("only one is used");
    await emptyQueue();
  });
});
