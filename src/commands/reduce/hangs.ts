// Each candidate that hangs would cost the whole time limit. So candidates are tried in haste, under a limit that is
// learned from the runs that end, and only now and then is one given the whole time. Only those become the result.
import { plainSteps } from "../../engine/detours.js";
import { mapStep } from "../../search/compose.js";
import type { Search, Strategy } from "../../search/search.js";
import { byteSize } from "../../text/source.js";
import type { Candidate } from "./candidate.js";

const PASS = "confirm-hang";
const CHANCE = 0.9;
/** A candidate is given the whole time once it is this many times smaller than the last that was. */
const CONFIRMED_AT = 8;
/** A run that was only slow makes the short limit longer. After this many such surprises, the haste is given up. */
const MOST_TURNS = 2;

export function hastily(strategy: Strategy<Candidate>, turn = 1): Strategy<Candidate> {
  function* confirming(
    candidate: Candidate,
    confirmed: Candidate,
    ifShows: () => Search<Candidate>,
  ): Search<Candidate> {
    yield { candidate, pass: PASS, chance: CHANCE, ifShows };
    yield* (turn < MOST_TURNS ? hastily(strategy, turn + 1) : strategy)(confirmed);
  }
  function* goOn(search: Search<Candidate>, confirmed: Candidate, last: Candidate): Search<Candidate> {
    for (const step of plainSteps(search)) {
      yield mapStep(
        step,
        (trial) => ({ ...trial, candidate: { ...trial.candidate, haste: turn }, isProvisional: true }),
        (next, { reached }) => {
          if (!reached || reached.isProvisional) return goOn(next, confirmed, last);
          const { candidate } = reached;
          return CONFIRMED_AT * byteSize(candidate.sources) <= byteSize(confirmed.sources)
            ? confirming(candidate, confirmed, () => goOn(next, candidate, candidate))
            : goOn(next, confirmed, candidate);
        },
      );
    }
    if (last !== confirmed) yield* confirming(last, confirmed, () => []);
  }
  return (from) => goOn(strategy(from), from, from);
}
