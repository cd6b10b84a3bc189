// Questions to a compiler about itself.
import type { Engine } from "../../engine/engine.js";
import type { Limits } from "../../executors/process/launch.js";
import type { Program } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import type { Bench } from "./compilers/family.js";

/** A compiler that has not been started for long may first have to be read from a slow disk. */
const SECONDS = 60;
/** What gcc and LLVM print for each pass that they are told to count or to skip. */
const REMARK = /^(?:BISECT: |\S+: note: disable pass ).*\n/gm;

export const withoutRemarks = (run: Run): Run => ({ ...run, stderr: run.stderr.replace(REMARK, "") });

/** Gives all that a shell line prints, in English. It is asked where runs are made, and once. */
export const asking =
  (engine: Engine, run: (program: Program, limits: Limits) => Promise<Run>): Bench["ask"] =>
  (line) =>
    engine.once(`ask ${line}`, async () => {
      const { stdout, stderr } = await run(
        { kind: "shell", line, env: { LC_ALL: "C" } },
        { seconds: SECONDS, signal: engine.signal },
      );
      return stdout + stderr;
    });
