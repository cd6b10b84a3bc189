import { type GdbLog, gdbScript, readGdbLog } from "../../failures/formats/gdb.js";
import type { Run } from "../../failures/run.js";
import { programPath } from "../../inputs/paths.js";
import { sideFile } from "./launch.js";
import type { Program } from "./test-spec.js";

export const hasGdb = (): boolean => programPath("gdb") !== undefined;

/** gdb loads no script that lies beside the tool, and reads no symbols of libraries until there is a crash. */
const SETTINGS = ["auto-load off", "auto-solib-add off", "debug-file-directory", "logging redirect on"];
/** gdb starts the command through `$SHELL`, and would ask a server for symbols. */
const ENVIRONMENT = { SHELL: "/bin/sh", DEBUGINFOD_URLS: "" };
/** gdb itself cannot start a script. */
const STARTER = ["/bin/sh", "-c", 'exec "$@"', "sh"];
const [SCRIPT, LOG] = ["gdb-script", "gdb-log"];

export interface Debugged {
  /** The output is the command's own. */
  readonly run: Run;
  readonly log: GdbLog;
}

/** Runs a program under gdb, which follows it or, from 1 on, a child of it. */
export async function underGdb(
  program: Program,
  child: number,
  start: (program: Program) => Promise<Run>,
): Promise<Debugged> {
  const settings = [...SETTINGS, `logging file ${sideFile(LOG)}`, "logging enabled on"].flatMap((each) => [
    "-iex",
    `set ${each}`,
  ]);
  const run = await start({
    ...program,
    under: ["gdb", "-nx", "-batch", ...settings, "-x", sideFile(SCRIPT), "--args", ...STARTER],
    env: { ...program.env, ...ENVIRONMENT },
    sideFiles: { [SCRIPT]: gdbScript(child), [LOG]: "" },
  });
  const log = readGdbLog(run.sideFiles?.[LOG]?.toString() ?? "");
  return { run: { ...run, ...log.ending }, log };
}
