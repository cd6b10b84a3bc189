// Under `--compare`, Coppice starts the second command when the first has ended, and must not be busy at that moment.
import type { Runner, TestSpec } from "../../executors/process/test-spec.js";

export interface Handover<Candidate> {
  readonly run: Runner<Candidate>;
  /** Settles when no run of the first command is under way. */
  readonly done: () => Promise<unknown>;
}

export function handoverOf<Candidate>(
  { program: first, rival }: TestSpec,
  run: Runner<Candidate>,
): Handover<Candidate> {
  const underWay = new Set<Promise<unknown>>();
  return {
    run(candidate, program, limits) {
      const running = run(candidate, program, limits);
      if (!rival || program !== first) return running;
      underWay.add(running);
      return running.finally(() => underWay.delete(running));
    },
    done: () => Promise.allSettled(underWay),
  };
}
