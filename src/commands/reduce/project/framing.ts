// What a reduction of several files does around the cutting of their text.
import type { Informant } from "../../../engine/task.js";
import type { Runner } from "../../../executors/process/test-spec.js";
import type { Inputs } from "../../../inputs/files.js";
import type { Test } from "../../../oracles/process.js";
import type { Summary } from "../../../report/summary.js";
import type { Strategy } from "../../../search/search.js";
import type { Plan } from "../../../search/strategies.js";
import type { OutputFile } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import type { Control } from "../guard/control.js";

/** What a result is proven with. */
export type Provable = Pick<Test<Candidate>, "failure" | "showsThrough">;

export interface Framing {
  /** With what has been taken in from installed packages. */
  readonly inputs: Inputs;
  readonly plan?: Partial<Plan>;
  readonly control?: Control | undefined;
  /** The whole search, given the one that cuts the text. A slice keeps the names of its files. */
  readonly around: (cut: Strategy<Candidate>, isSlice: boolean) => Strategy<Candidate>;
  readonly informants?: (run: Runner<Candidate>, seconds: number) => Readonly<Record<string, Informant<Candidate>>>;
  /** Where the result is a project of its own, and more than the candidate's files. */
  readonly result?: {
    /** `howToSee` tells the reader what to do once the command runs. */
    readonly files: (candidate: Candidate, failure: string, howToSee?: string) => OutputFile[];
    /** What a run is not to see, since the result would lack it. */
    readonly hides: (candidate: Candidate) => string[];
    /** Proves it, and says what its sender should know. */
    readonly conclude: (best: Candidate, test: Provable, isSlice: boolean) => Promise<Summary>;
  };
}

export type ProjectFraming = Framing & Required<Pick<Framing, "plan" | "informants" | "result">>;
