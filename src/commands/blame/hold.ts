// Holds a reduction to one miscompilation: the switch that turns off the pass to blame must go on curing it.
import type { Engine } from "../../engine/engine.js";
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { succeeded } from "../../failures/signature.js";
import { breakdownOf, comparedOutcome } from "../../oracles/comparison.js";
import type { Outcome } from "../../search/search.js";
import { digest } from "../../text/digest.js";
import { type Candidate, programFor } from "../reduce/candidate.js";
import { type Check, remembered } from "../reduce/guard/check.js";
import type { RunOf } from "../reduce/guard/outputs.js";
import { asking, withoutRemarks } from "./asking.js";
import type { Bench, Family } from "./compilers/family.js";
import { identify, KNOWN_COMPILER } from "./compilers/index.js";
import { byName, type Invocation, invocationIn } from "./invocation.js";

export interface Miscompiled {
  readonly call: TestSpec;
  readonly original: Candidate;
  readonly run: Runner<Candidate>;
  /** The test's time limit. */
  readonly seconds: number;
  /** The runs of the two commands. */
  readonly good: RunOf;
  readonly bad: RunOf;
}

/** A switch that only keeps the code from reaching the fault, as `-fno-inline` may, would keep it from shrinking too. */
async function cureOf(family: Family, bench: Bench): Promise<string | undefined> {
  if (family.passSwitches && (await bench.outcomeWith(family.passSwitches)) !== "gone") return undefined;
  const { culprit } = await family.blame(bench);
  for (const each of culprit ? await family.switchesFor(bench, culprit) : [])
    if ((await bench.outcomeWith([each])) === "gone") return each;
  return undefined;
}

/** The check that holds to the cure, if there is one. Where the compiler has no such switches, nothing is run. */
export async function cureChecks(
  engine: Engine,
  { call, original, run, seconds, good, bad }: Miscompiled,
): Promise<Check[]> {
  const { rival, maxMemory: memory } = call;
  // The runner puts a candidate's paths in for `{}`.
  const invocationOf = (candidate: Candidate): Invocation | undefined =>
    rival && invocationIn(programFor(call, rival, candidate), ["{}"], byName(KNOWN_COMPILER));
  const invocation = invocationOf(original);
  if (!invocation) return [];
  const { given: setting } = invocation;
  const ask = asking(engine, (program, limits) => run(original, program, limits));
  const { family } = await identify(setting.tool, ask);
  if (!family) return [];

  const runLine = async (candidate: Candidate, line: string, signal: AbortSignal): Promise<Run> =>
    withoutRemarks(await run(candidate, { kind: "shell", line }, { seconds, memory, signal }));
  const isRight = async (candidate: Candidate, seen: Run, signal: AbortSignal): Promise<boolean> =>
    succeeded(seen) && seen.stdout === (await good(candidate, signal)).stdout;
  const { signal } = engine;
  const outcomeOf = (line: string): Promise<Outcome> =>
    engine.once(`cure ${digest(line)}`, async () => {
      const seen = await runLine(original, line, signal);
      if (await isRight(original, seen, signal)) return "gone";
      const outcome = comparedOutcome(await good(original, signal), seen, breakdownOf(await bad(original, signal)));
      return outcome === "shows" ? outcome : "unknown";
    });
  const cure = await cureOf(family, {
    invocation,
    setting,
    crash: undefined,
    ask,
    outcomeOf,
    outcomeWith: (extra) => outcomeOf(invocation.lineFor(setting, extra)),
    outputOf: (line) => engine.once(`output of ${line}`, async () => (await runLine(original, line, signal)).stdout),
  });
  if (cure === undefined) return [];

  engine.say(`${cure} cures the input, so it must cure the result too.`);
  const check: Check = async (candidate, within) => {
    const own = invocationOf(candidate) ?? invocation;
    const isCured = await isRight(candidate, await runLine(candidate, own.lineFor(own.given, [cure]), within), within);
    return { kinds: isCured ? [] : [`wrong code that ${cure} does not cure`] };
  };
  return [remembered(engine, `cured by ${cure}`, check)];
}
