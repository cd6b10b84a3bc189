import { drive } from "../../engine/drive.js";
import { halve } from "../../search/halve.js";
import type { Case, Program } from "../graph/cases.js";
import { inOrder, type Line } from "../graph/lines.js";
import { type Observer, Run } from "../graph/run.js";

/** Pruning stops once its runs have read this many lines. Only a result of over a thousand rows gets that far. */
const MOST_LINES_READ = 1_500_000;

/** Says what some lines show, by running the program on them. Nothing else counts as evidence. */
export class Judge {
  runs = 0;

  constructor(
    readonly program: Program,
    readonly signal?: AbortSignal,
  ) {}

  run(lines: readonly Line[], observe?: Observer): Run {
    this.runs++;
    return new Run(this.program, inOrder(lines), observe);
  }

  /** Lines on which the program fails show nothing. */
  covered(lines: readonly Line[], observe?: Observer): Case[] {
    const { failure, thinned, witnesses } = this.run(lines, observe);
    return failure || thinned ? [] : [...witnesses.keys()];
  }

  shows(lines: readonly Line[], cases: readonly Case[]): boolean {
    const covered = new Set(this.covered(lines));
    return cases.every((item) => covered.has(item));
  }

  /** The `fixed` lines, with a 1-minimal part of the others that still shows the cases. Made-up lines go first. */
  async prune(lines: readonly Line[], cases: readonly Case[], fixed: readonly Line[] = []): Promise<Line[]> {
    const staying = new Set(fixed);
    const spent = new AbortController();
    let best: readonly Line[] = inOrder(lines).filter((line) => !staying.has(line));
    let linesRead = 0;
    const oracle = async (candidate: readonly Line[]): Promise<"shows" | "gone"> => {
      linesRead += fixed.length + candidate.length;
      if (linesRead > MOST_LINES_READ || this.signal?.aborted) spent.abort();
      return this.shows([...fixed, ...candidate], cases) ? "shows" : "gone";
    };
    await drive(halve(best, { pass: "drop rows" }), {
      jobs: () => 1,
      judge: ({ candidate }) => oracle(candidate),
      signal: spent.signal,
      onOutcome: ({ candidate }, outcome) => {
        if (outcome === "shows") best = candidate;
      },
    });
    return inOrder([...fixed, ...best]);
  }
}
