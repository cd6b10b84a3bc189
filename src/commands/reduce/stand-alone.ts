// Takes a result that still includes a library through the preprocessor, and reduces it again, so that it stands alone.

import { includesForeignHeaders, includesHeaders, includesLibraryCode } from "../../../grammars/c/headers.js";
import { preprocessorOf } from "../../../grammars/index.js";
import { plainSteps } from "../../engine/detours.js";
import { count } from "../../report/text.js";
import { mapSearch, mapStep } from "../../search/compose.js";
import type { Search, Strategy, Trial } from "../../search/search.js";
import { question, topicOf } from "../../search/topics.js";
import { isProtected } from "../../text/protected.js";
import { byteSize, type Source, type Sources } from "../../text/source.js";
import type { Candidate } from "./candidate.js";

export const STAND_ALONE = "stand-alone";

/** About a screenful: what one would paste into a bug report. A larger result is worse than a short one with includes. */
const PASTE_BYTES = 2000;
/** A library that is still too large to paste after this many candidates is not going to come apart. */
const MOST_TRIALS = 5000;

export const standAloneNotice = (expanded: Sources): string =>
  `The result includes headers. Reducing it with them, from ${count(byteSize(expanded), "byte")}, so that it stands alone.\n` +
  "It is replaced only by a file that is small enough to paste. To do without this step, give --keep-includes.";

/**
 * The search, with no candidate of over `limit` bytes as a result. Once there is a result, it is left alone. Its own detours
 * are spelled out first, so that they still pay by their own measure.
 */
function* untilWithin(search: Search<Sources>, limit: number): Search<Sources> {
  const isHeldBack = ({ isProvisional, candidate }: Trial<Sources>): boolean =>
    isProvisional || byteSize(candidate) > limit;
  for (const step of plainSteps(search)) {
    yield mapStep(
      step,
      // The candidate that a round goes on from is attempted again, and counts then.
      (trial, isInRound) => ({ ...trial, isProvisional: isInRound || isHeldBack(trial) }),
      (next, { reached }) => (reached && !isHeldBack(reached) ? next : untilWithin(next, limit)),
    );
  }
}

/** The command less each `-include FILE`, whose text the preprocessor has put into the file. */
function withoutForcedIncludes(argv: readonly string[]): readonly string[] {
  const isForcing = (at: number): boolean => argv[at] === "-include" && argv[at - 1] !== "-Xclang";
  return argv.filter((_, at) => !isForcing(at) && !isForcing(at - 1));
}

/** Whom the result is for, which says what it may still include. */
export type Purpose = "crash" | "crash in a build" | "wrong code";

const NEEDS_HEADERS: Readonly<Record<Purpose, (file: Source, all: Sources) => boolean>> = {
  crash: includesLibraryCode,
  // It goes to a compiler's makers, who have none of the user's headers.
  "crash in a build": includesHeaders,
  // It is a standard program that any compiler builds.
  "wrong code": includesForeignHeaders,
};

/**
 * The detour from a reduced file through its preprocessed text. The short result stays until one that stands alone is
 * small enough to paste.
 */
export function* standAlone(short: Candidate, strategy: Strategy<Sources>, purpose: Purpose): Search<Candidate> {
  const argv = purpose === "crash in a build" ? withoutForcedIncludes(short.argv) : short.argv;
  function* detour(candidate: Sources): Search<Sources> {
    const limit = Math.max(PASTE_BYTES, byteSize(short.sources));
    // The text may be small enough as it is, and then need not shrink to be the result.
    const ifShows = (): Search<Sources> =>
      untilWithin([{ candidate, pass: "headers", chance: 1, ifShows: () => strategy(candidate) }], limit);
    yield { kind: "detour", candidate, pass: STAND_ALONE, chance: 0.9, budget: MOST_TRIALS, ifShows };
  }
  const ifAnswered = (expanded: Sources | undefined): Search<Candidate> =>
    expanded ? mapSearch(detour(expanded), (sources) => ({ ...short, sources, argv })) : [];

  const files = short.sources.filter(({ language }) => preprocessorOf(language));
  const needsHeaders = files.some((file) => NEEDS_HEADERS[purpose](file, files)) || argv.length < short.argv.length;
  if (needsHeaders && !short.sources.some(isProtected)) {
    yield question(topicOf<Sources>(STAND_ALONE), short, ifAnswered);
  }
}
