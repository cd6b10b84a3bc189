// Finds a shell line that shows the bug on the result, by running it.
import { basename } from "node:path";
import { CHECKS } from "../../engine/engine.js";
import { fileRunner, NO_INPUTS } from "../../executors/process/file-runner.js";
import type { Limits } from "../../executors/process/launch.js";
import { runTool } from "../../executors/process/process.js";
import type { Runner } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { isOneFile } from "../../inputs/files.js";
import type { Lab } from "../../oracles/lab.js";
import type { Test } from "../../oracles/process.js";
import type { Oracle } from "../../search/search.js";
import { type Ending, isInPlace, lineOf, type Steps, type Way, waysTo } from "./reproduce.js";

export interface Reproducer<Candidate> {
  /** For the run that confirms the result, which thus tries the line at no cost. */
  readonly lastOracle: Oracle<Candidate>;
  /** The line for the result that is on disk. */
  lineFor(best: Candidate): Promise<string | undefined>;
}

/** What a line that copies the project may take for that. */
const COPY_SECONDS = 60;
/** A flaky bug gets this many tries to show by a line. */
const FLAKY_TRIES = 16;
const NO_LINE = "The bug shows only with the result in the input's own place, so there is no line that reproduces it.";

/** The program takes the shell's place, so that its run ends as it does itself. */
const codeOf = ({ before, last }: Steps): string =>
  [...before, last.startsWith("(") ? last : `exec ${last}`].join(" && ");

/** The output as it would be with the result in the input's place. */
function asInPlace(run: Run, { copied }: Way, { layout, output }: Ending): Run {
  const [result, input] = [basename(output.path), basename(layout.roots[0] ?? "")];
  const moved = (text: string): string => {
    if (copied !== undefined) return text.replace(/\$TMPDIR\/tmp\.\w+/g, () => copied);
    return isOneFile(layout) ? text.replaceAll(result, () => input) : text;
  };
  return { ...run, stdout: moved(run.stdout), stderr: moved(run.stderr) };
}

/** Runs a way in the test's stead, among the user's files as they are now. */
function runnerOf<Candidate>({ site }: Lab, way: Way, ending: Ending, isHang: boolean): Runner<Candidate> {
  const { call, layout } = ending;
  // A line that reached the original, as through a link, would show the bug whatever the result is.
  const hidden = isInPlace(ending) ? [] : layout.paths;
  const programs = way.steps.map((steps) => ({ kind: "command", argv: ["/bin/sh", "-c", codeOf(steps)] }) as const);
  const [program = call.program, rival] = programs;
  const runFiles = fileRunner({ ...site, hidden }, NO_INPUTS, { program, rival, requirements: [] });
  /** A hang uses up all the time that it gets, so there the copy is timed by itself. */
  const copySeconds = async (limits: Limits): Promise<number> => {
    if (way.copied === undefined) return 0;
    if (!isHang) return COPY_SECONDS;
    const argv = ["/bin/sh", "-c", way.steps[0]?.before.join(" && ") ?? ""];
    return (await runFiles([], { kind: "command", argv }, { ...limits, seconds: COPY_SECONDS })).seconds;
  };
  return async (_, asked, limits) => {
    // A script's line makes the only folder that it needs.
    if (asked.kind === "script") {
      const launch = { argv: ["/bin/sh", "-c", lineOf(way)], cwd: process.cwd() };
      return runTool(site.scratch, launch, limits, site.writable);
    }
    const isRival = asked.kind === "shell" && call.rival?.kind === "shell" && asked.line === call.rival.line;
    const seconds = limits.seconds + (await copySeconds(limits));
    const run = await runFiles([], (isRival && rival) || program, { ...limits, seconds });
    return asInPlace(run, way, ending);
  };
}

/** Where no run may be made, the way that is likeliest to work, unless that would copy a project for one file. */
function untried(ending: Ending): string {
  const ways = waysTo(ending);
  return lineOf(((isOneFile(ending.layout) ? undefined : ways.find(({ copied }) => copied)) ?? ways[0]) as Way);
}

export function reproducer<Candidate>(
  lab: Lab,
  test: Pick<Test<Candidate>, "oracle" | "showsThrough" | "hastySeconds">,
  endingOf: (best: Candidate) => Ending,
): Reproducer<Candidate> {
  const { engine, site } = lab;
  let tried: { readonly best: Candidate; readonly line: string | undefined } | undefined;
  /** The first try is the caller's run, and each other counts as one more. */
  const search = async (best: Candidate, signal: AbortSignal): Promise<string | undefined> => {
    const ending = endingOf(best);
    const tries = waysTo(ending).flatMap((way) => Array<Way>(engine.isFlaky ? FLAKY_TRIES : 1).fill(way));
    for (const [index, way] of tries.entries()) {
      if (index > 0) engine.countRun(CHECKS);
      if (await test.showsThrough(runnerOf(lab, way, ending, test.hastySeconds !== undefined), best, signal))
        return lineOf(way);
    }
    return undefined;
  };
  return {
    async lastOracle(best, signal) {
      // The result is not on a worker's disk, and the test is not to run on this machine.
      if (site.workers) return test.oracle(best, signal);
      tried = { best, line: await search(best, signal) };
      if (tried.line !== undefined) return "shows";
      engine.countRun(CHECKS);
      return test.oracle(best, signal);
    },
    async lineFor(best) {
      const isSettled = (): boolean => tried?.best === best && (tried.line !== undefined || !engine.isFlaky);
      if (!isSettled() && !site.workers && engine.stopReason === undefined && engine.hasRunsLeft) {
        tried = await engine.untilStopped(async () => ({
          best,
          line: await engine.run((signal) => search(best, signal)),
        }));
      }
      if (tried?.best !== best) return untried(endingOf(best));
      if (tried.line === undefined) engine.say(NO_LINE);
      return tried.line;
    },
  };
}
