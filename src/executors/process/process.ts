import type { Run } from "../../failures/run.js";
import type { Launch, Limits } from "./launch.js";
import type { Scratch } from "./scratch.js";

/** Runs a process in a session and a `TMPDIR` of its own. When it ends, so does what it started. */
export async function runProcess(scratch: Scratch, launch: Launch, { signal, ...limits }: Limits): Promise<Run> {
  signal.throwIfAborted();
  const argv = [...(launch.under ?? []), ...launch.argv];
  const env = { ...(launch.isEnvWhole ? { COPPICE_SCRATCH: scratch.path } : scratch.env), ...launch.env };
  const run = await scratch.supervisor.run({ ...launch, ...limits, argv, env }, signal);
  signal.throwIfAborted();
  if (run.status !== 0) scratch.checkRoom();
  return run;
}
