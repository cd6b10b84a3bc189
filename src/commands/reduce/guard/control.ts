// Keeps a build script or a tool's configuration in working order. A crash hides whatever would go wrong after it, so a
// script that has lost too much still shows the bug, and then fails on the release that mends it.
import { CHECKS, type Engine } from "../../../engine/engine.js";
import type { Program } from "../../../executors/process/test-spec.js";
import { succeeded } from "../../../failures/signature.js";
import { hashOf } from "../../../text/digest.js";
import type { Candidate } from "../candidate.js";
import type { Check } from "./check.js";
import type { RunOf } from "./outputs.js";

/** A run of the test with nothing to work on. */
export interface Control {
  /** The user's scripts and settings that drive a tool. They and JSON files keep their text, and all other files are emptied. */
  readonly drivers: readonly string[];
  /** The test as a shell line. */
  readonly line: string;
  /** The test leaves files behind, so it must also work a second time in the same folder. */
  readonly isRepeated: boolean;
}

export function controlCheck(
  engine: Engine,
  { drivers, line, isRepeated }: Control,
  original: Candidate,
  runnerFor: (program: Program) => RunOf,
): Check {
  const run = runnerFor({ kind: "shell", line: isRepeated ? `(${line}) && (${line})` : line });
  const keyOf = ({ sources }: Candidate): string => hashOf(sources.filter(({ path }) => drivers.includes(path)));
  const works = (candidate: Candidate, signal: AbortSignal): Promise<boolean> =>
    engine.once(`control on ${keyOf(candidate)}`, async () => {
      const sources = candidate.sources.map((source) =>
        drivers.includes(source.path) || source.path.endsWith(".json") ? source : { ...source, text: "" },
      );
      if (isRepeated) engine.countRun(CHECKS);
      return succeeded(await engine.run((within) => run({ ...candidate, sources }, within), CHECKS, signal));
    });
  return async (candidate, signal) => {
    const isBroken =
      keyOf(candidate) !== keyOf(original) && (await works(original, signal)) && !(await works(candidate, signal));
    return { kinds: isBroken ? ["a command that fails without the bug"] : [] };
  };
}
