import type { Run } from "../../failures/run.js";
import type { Launch, Limits } from "./launch.js";
import type { Scratch } from "./scratch.js";
import { planView } from "./view/plan.js";

const unconfinedWarning = (why: string): string =>
  `Runs are not confined, since ${why}. Each works in a copy or a folder of its own. What it writes elsewhere reaches ` +
  "your files: in your home folder, by an absolute path, or through a link that leads out of the project.";

/** Runs something on this machine that needs no candidate in its place. What it writes among the user's files is lost. */
export async function runTool(
  scratch: Scratch,
  launch: Launch,
  limits: Limits,
  writable: readonly string[] = [],
): Promise<Run> {
  const view = await planView(scratch, { around: [process.cwd()], writable });
  return runProcess(scratch, { ...launch, view }, limits);
}

/** Runs a process in a session and a `TMPDIR` of its own. When it ends, so does what it started. */
export async function runProcess(scratch: Scratch, launch: Launch, { signal, ...limits }: Limits): Promise<Run> {
  signal.throwIfAborted();
  const argv = [...(launch.under ?? []), ...launch.argv];
  const env = { ...(launch.isEnvWhole ? { COPPICE_SCRATCH: scratch.path } : scratch.env), ...launch.env };
  const run = await scratch.supervisor.run({ ...launch, ...limits, argv, env }, signal);
  signal.throwIfAborted();
  const ability = await scratch.supervisor.ability;
  return ability.confinement ? run : { ...run, warnings: [unconfinedWarning(ability.why)] };
}
