import type { Engine } from "../../engine/engine.js";
import type { Program, Runner, TestSpec } from "../../executors/process/test-spec.js";
import type { Run } from "../../failures/run.js";
import { endingOf, succeeded } from "../../failures/signature.js";
import type { Detail } from "../../report/summary.js";
import { plainOutput } from "../../report/text.js";

/** Of a longer output, the lines from just before the first that differs are shown. */
const SHOWN = { lines: 20, before: 3, characters: 2000 };

function excerptsOf(outputs: readonly string[]): string[] {
  const [first = [], second = []] = outputs.map((output) => plainOutput(output).replace(/\n$/, "").split("\n"));
  const differing = first.findIndex((line, index) => line !== second[index]);
  const isLong = Math.max(first.length, second.length) > SHOWN.lines;
  const start = isLong ? Math.max(0, (differing < 0 ? first.length : differing) - SHOWN.before) : 0;
  return [first, second].map((lines) => {
    const text = lines.slice(start, start + SHOWN.lines).join("\n");
    const isCut = lines.length > start + SHOWN.lines || text.length > SHOWN.characters;
    return (
      `${start > 0 ? `[from line ${start + 1}]\n` : ""}${text.slice(0, SHOWN.characters)}${isCut ? "\n[…]" : ""}` ||
      "[nothing]"
    );
  });
}

/** What the two commands of `--compare` print for the result. It takes one more run. */
export async function comparedOutputs<Candidate>(
  engine: Engine,
  { program, rival, maxMemory }: TestSpec,
  run: Runner<Candidate>,
  best: Candidate,
  seconds: number,
): Promise<Detail[]> {
  if (!rival || engine.signal.aborted || !engine.hasRunsLeft) return [];
  const runs = await engine.run(async (signal) => {
    const runOf = (each: Program): Promise<Run> => run(best, each, { seconds, memory: maxMemory, signal });
    return [await runOf(program), await runOf(rival)];
  });
  const texts = excerptsOf(runs.map(({ stdout }) => stdout));
  return runs.map((each, index) => ({
    title: `The ${index === 0 ? "first" : "second"} command ${succeeded(each) ? "" : `ends with ${endingOf(each)}, and `}prints`,
    text: texts[index] as string,
  }));
}
