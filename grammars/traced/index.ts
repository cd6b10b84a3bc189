import type { Pass } from "../../src/passes/pass.js";
import { takeBranches } from "./branches.js";
import { bypassCalls } from "./calls.js";
import { dropDeadCode } from "./dead-code.js";
import { pickTurns } from "./loops.js";
import { returnEarly } from "./returns.js";
import { cutAtValues, foldValues, foldVariables } from "./values.js";

/** The passes that read a trace, for C and JavaScript. */
export const TRACED_PASSES: readonly Pass[] = [
  dropDeadCode,
  takeBranches,
  pickTurns,
  foldValues,
  foldVariables,
  cutAtValues,
  bypassCalls,
  returnEarly,
];
