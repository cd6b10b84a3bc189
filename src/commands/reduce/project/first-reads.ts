// Sees what the test does with a project as it is, before anything is parsed.
import { dirname } from "node:path";
import { fileRunner, NO_INPUTS } from "../../../executors/process/file-runner.js";
import { isWithin } from "../../../inputs/paths.js";
import type { Lab } from "../../../oracles/lab.js";
import { FIRST_RUN_SECONDS } from "../../../oracles/subject.js";
import type { Job } from "../job.js";
import { READS, type Reads, readsOf } from "./reads.js";

/** Whether the failure lies in a file that the run has made. */
export const failsInBuilt = ({ written, stack: [failing = "/"] }: Reads): boolean =>
  written.some((path) => isWithin(path, failing));

export function firstReads(
  { engine, site }: Lab,
  { call, inputs: { layout, sources } }: Job,
  watched: readonly string[],
): Promise<Reads | undefined> {
  const run = fileRunner(site, { ...NO_INPUTS, roots: layout.roots, leavings: layout.leavings }, call);
  const limits = { seconds: engine.timeout ?? FIRST_RUN_SECONDS, memory: call.maxMemory };
  const names = sources.map(({ path }) => path);
  const observe = (hides: readonly string[]): Promise<Reads | undefined> =>
    engine.run(
      (signal) =>
        readsOf(
          call,
          (program, within) => run([], { ...program, hides }, within),
          watched,
          { ...limits, signal },
          names,
        ),
      READS,
    );
  return engine.once("reads", async () => {
    const reads = await observe([]);
    const failing = reads?.stack[0] ?? "";
    if (!layout.paths.includes(failing) || !engine.hasRunsLeft) return reads;
    // What an earlier build has left would fail without the tool. It is known by being made again when it is missing.
    const again = await observe([dirname(failing) === layout.base ? failing : dirname(failing)]);
    return again?.stack[0] === failing && failsInBuilt(again) ? again : reads;
  });
}
