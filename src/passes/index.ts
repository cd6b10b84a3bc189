import { hoist } from "./hoist.js";
import type { Pass } from "./pass.js";
import { prune, standIn } from "./prune.js";
import { shortenNames, shortenWords } from "./rename.js";
import { cutBytes, cutLines, cutTokens, cutUnits, shrinkText, slideWindows, trimTokens } from "./text.js";
import { dropComments, dropUnused } from "./unused.js";

/** The passes that serve every language. Each grammar adds its own. */
export const COMMON_PASSES: readonly Pass[] = [
  dropComments,
  dropUnused,
  prune,
  hoist,
  standIn,
  shrinkText,
  cutUnits,
  cutLines,
  cutTokens,
  slideWindows,
  shortenNames,
  shortenWords,
  cutBytes,
  trimTokens,
];

/** Cuts through tokens and across nodes all but never leave a standard program, and each costs a run. */
export const COMMON_PASSES_IF_EXECUTED: readonly Pass[] = COMMON_PASSES.filter(
  (pass) => pass !== slideWindows && pass !== cutBytes,
);
