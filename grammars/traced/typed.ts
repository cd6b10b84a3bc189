// The passes that read a trace, for languages whose compilers refuse a function that does not return its value.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Node } from "../../src/syntax/tree.js";
import { emptyFunctions } from "../shared/bodies.js";
import { takeBranches } from "./branches.js";
import { carveFailure } from "./carve-failure.js";
import { liveWithin, tracedPass } from "./observed.js";
import { cutAtValues, foldValues, foldVariables } from "./values.js";

/** `f() { a(); } g() { b(); }` → `f() { loop {} } g() { b(); }`, for all functions that never ran. */
function emptyDeadFunctions(bodiesOf: (draft: Draft) => Node[], anyBody: string): Pass {
  const { offers } = emptyFunctions(
    (draft) => bodiesOf(draft).filter((body) => liveWithin(body, draft).length === 0),
    anyBody,
  );
  return tracedPass({ name: "empty-dead-functions", chance: 0.9 }, (draft) => offers(draft.root, draft));
}

export const typedTracedPasses = (
  bodiesOf: (draft: Draft) => Node[],
  anyBody: string,
  discarding: (value: string) => string,
): Pass[] => [
  emptyDeadFunctions(bodiesOf, anyBody),
  takeBranches,
  foldValues,
  foldVariables,
  cutAtValues,
  carveFailure(discarding),
];
