import type { Task } from "../engine/task.js";
import type { Runner } from "../executors/process/test-spec.js";
import type { Run } from "../failures/run.js";
import { UserError } from "../report/errors.js";
import { transcript } from "./explain-process.js";
import type { Lab } from "./lab.js";
import { learnTest, type Test } from "./process.js";
import type { Subject } from "./subject.js";

/** The end of a difference where the bug is meant to be gone. */
export interface PassingEnd<Candidate> {
  readonly candidate: Candidate;
  /** What messages call it. */
  readonly what: string;
  /** What to check, if it shows the bug. */
  readonly advice: string;
  /** Hears that the test cannot tell there. Without this, that is an error. */
  readonly ifUnknown?: () => void;
}

/** Learns the test on the failing end. Returns the parts of a task that judge candidates, and check the passing end. */
export async function learnBothEnds<Candidate>(
  lab: Lab,
  subject: Subject<Candidate>,
  { candidate: passing, what, advice, ifUnknown }: PassingEnd<Candidate>,
): Promise<
  Pick<Task<Candidate>, "oracle" | "empty" | "onBest"> & Pick<Test<Candidate>, "showsThrough" | "hastySeconds">
> {
  let passingRun: Run | undefined;
  const run: Runner<Candidate> = async (candidate, program, limits) => {
    const result = await subject.run(candidate, program, limits);
    if (candidate === passing) passingRun = result;
    return result;
  };
  const empty = { candidate: passing, refusal: `${what} shows the bug too, and it must pass. ${advice}` };
  const test = await learnTest(lab, { ...subject, run, empty });
  return {
    empty,
    onBest: test.onBest,
    showsThrough: test.showsThrough,
    hastySeconds: test.hastySeconds,
    async oracle(candidate, signal) {
      const outcome = await test.oracle(candidate, signal);
      if (candidate !== passing || outcome !== "unknown") return outcome;
      if (!ifUnknown) {
        const problem = `${what} must pass, but it fails in another way, or the test cannot tell.`;
        throw new UserError(`${problem}\n${transcript("The test", passingRun as Run)}`);
      }
      ifUnknown();
      return outcome;
    },
  };
}
