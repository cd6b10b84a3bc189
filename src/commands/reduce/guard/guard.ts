// Holds a reduction to programs that behave: none may have a kind of flaw that tools do not find in its base.
import type { Engine } from "../../../engine/engine.js";
import type { Program, Runner } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import { withBases } from "../../../search/compose.js";
import type { Search, Strategy, Trial } from "../../../search/search.js";
import { byteSize } from "../../../text/source.js";
import { cureChecks } from "../../blame/hold.js";
import { type Candidate, programFor } from "../candidate.js";
import { PREPROCESS } from "../preprocess.js";
import { STAND_ALONE } from "../stand-alone.js";
import { buildIn, isWatched } from "./build.js";
import { addsFlaw, type Check, remembered } from "./check.js";
import { type Control, controlCheck } from "./control.js";
import { inspectingLater } from "./defer.js";
import { type Execution, type Tested, unitsOf } from "./execution.js";
import { appointInspectors, type Inspected, OTHER_OUTPUT } from "./inspect.js";
import { inspectionNotices, remainingFlaws, UNSTEADY } from "./notices.js";
import { errorCodes, type RunOf, readability, steadiness } from "./outputs.js";

export interface Guard {
  /** Takes the place of the test's runner, so that the checks can read the test's own runs. */
  readonly run: Runner<Candidate>;
  /** Chooses the checks, and tells the user of them. `seconds` is the test's time limit. */
  readonly study: (seconds: number) => Promise<void>;
  readonly over: (strategy: Strategy<Candidate>, isHasty: boolean) => Strategy<Candidate>;
  /** Tells of the flaws that a result has kept from the input. */
  readonly review: (best: Candidate) => Promise<void>;
}

export interface Guarded extends Tested {
  readonly execution: Execution | undefined;
  readonly control: Control | undefined;
}

export const unguarded = (run: Runner<Candidate>): Guard => ({
  run,
  study: async () => {},
  over: (strategy) => strategy,
  review: async () => {},
});

/** The flaws of a header are the input's own, though compilers keep quiet about them until it is pasted in. */
const pastesHeaders = ({ pass }: Trial<Candidate>): boolean => pass === PREPROCESS || pass === STAND_ALONE;

/** The same search, in which each candidate that shows the bug must pass the checks before the search goes on from it. */
function vetoing(search: Search<Candidate>, from: Candidate, checks: readonly Check[]): Search<Candidate> {
  if (checks.length === 0) return search;
  return withBases(search, from, (trial, base, isInRound) => {
    if (pastesHeaders(trial)) return trial;
    if (trial.candidate.sources === base.sources && trial.candidate.argv === base.argv) return trial;
    // What a round goes on from is attempted again, so one check serves for all of its candidates that hold.
    if (isInRound) return { ...trial, isProvisional: true };
    const veto = async (signal: AbortSignal): Promise<boolean> =>
      (await trial.veto?.(signal)) || addsFlaw(checks, trial.candidate, base, signal);
    return { ...trial, veto };
  });
}

export function guardOf(engine: Engine, { call, inputs, original, execution, control, run }: Guarded): Guard {
  const checks: Check[] = [];
  /** These build the candidate again, so they may wait. */
  const builds: Check[] = [];
  const reviewed: Check[] = [];
  const seen = new Map([call.program, call.rival].map((program) => [program, new WeakMap<Candidate, Run>()]));
  const runWithin: Inspected["run"] = (candidate, program, seconds, signal) =>
    run(candidate, program, { seconds, memory: call.maxMemory, signal });

  async function study(seconds: number): Promise<void> {
    const anew =
      (program: Program): RunOf =>
      (candidate, signal) =>
        runWithin(candidate, program, seconds, signal);
    const asSeen =
      (program: Program): RunOf =>
      async (candidate, signal) =>
        seen.get(program)?.get(candidate) ?? anew(program)(candidate, signal);
    const good = asSeen(call.program);
    const executionFor = (candidate: Candidate, whole: Execution): Execution =>
      candidate.argv === original.argv || isWatched(whole.build)
        ? whole
        : { ...whole, build: buildIn(programFor(call, call.program, candidate), whole.inspection) ?? whole.build };
    const appointed = !execution
      ? []
      : await appointInspectors({
          engine,
          original,
          inspection: execution.inspection,
          buildOf: (candidate) => executionFor(candidate, execution).build,
          unitsOf: (candidate) => unitsOf(candidate, execution, inputs),
          run: runWithin,
          rightOutput: call.rival && (async (candidate, signal) => (await good(candidate, signal)).stdout),
          command: (candidate) => programFor(call, call.program, candidate),
        });
    for (const notice of inspectionNotices(appointed)) engine.say(notice);
    if (execution && call.rival)
      builds.push(
        ...(await cureChecks(engine, { call, original, run, seconds, good, bad: asSeen(call.rival) })),
        remembered(engine, "steadily wrong", steadiness(asSeen(call.rival), anew(call.rival))),
      );
    if (call.rival) checks.push(remembered(engine, "readable", readability(good, asSeen(call.rival))));
    const codes = remembered(
      engine,
      "error codes",
      errorCodes((candidate) => seen.get(call.program)?.get(candidate)),
    );
    if ((await codes(original, engine.signal)).kinds.length > 0) checks.push(codes);
    if (control)
      checks.push(
        controlCheck(
          engine,
          control,
          original,
          (program) => (candidate, signal) =>
            runWithin(candidate, program, seconds * (control.isRepeated ? 2 : 1), signal),
        ),
      );
    builds.push(...appointed.flatMap((each) => each?.check ?? []));
    reviewed.push(...appointed.flatMap((each) => (each && !each.inspector.mayErr ? each.check : [])));
    // A build with sanitizers runs later and lays memory out otherwise, so to agree with it is to be steady.
    const isCovered = appointed.some(
      (each) => each && !each.inspector.isStatic && !each.onInput.isBlind && !each.onInput.kinds.includes(OTHER_OUTPUT),
    );
    if (!call.rival || isCovered) return;
    const steady = remembered(engine, "steady", steadiness(good, anew(call.program)));
    if ((await steady(original, engine.signal)).kinds.length > 0) engine.say(UNSTEADY);
    (execution ? builds : checks).push(steady);
  }

  return {
    study,
    async run(candidate, program, limits) {
      const result = await run(candidate, program, limits);
      seen.get(program)?.set(candidate, result);
      return result;
    },
    over: (strategy, isHasty) => (from) => {
      // A search in haste has its own candidates to go back to.
      if (isHasty || builds.length === 0) return vetoing(strategy(from), from, [...checks, ...builds]);
      return inspectingLater(vetoing(strategy(from), from, checks), from, {
        addsFlaw: (candidate, base, signal) => addsFlaw(builds, candidate, base, signal),
        isExempt: pastesHeaders,
        sizeOf: ({ sources }) => byteSize(sources),
      });
    },
    async review(best) {
      if (engine.signal.aborted) return;
      const notice = remainingFlaws(await Promise.all(reviewed.map((check) => check(best, engine.signal))));
      if (notice) engine.say(notice);
    },
  };
}
