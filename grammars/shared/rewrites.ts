// The rewrites that any language gets once it has a table of its functions and can bind its names.
import { dropKeywords } from "../../src/passes/keywords.js";
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node } from "../../src/syntax/tree.js";
import { emptyFunctions } from "./bodies.js";
import { type FunctionTable, functionSyntaxOf, functionsIn } from "./declarations.js";
import { isBlock } from "./expressions.js";
import { inlineFunctions } from "./inlining.js";
import { dropParameters } from "./parameters.js";
import { inlineVariables } from "./variables.js";

export const bodiesIn =
  (language: string, { isFunction }: FunctionTable) =>
  (draft: Draft): Node[] =>
    functionsIn(draft, language, isFunction)
      .flatMap((node) => child(node, "body") ?? [])
      .filter(isBlock);

/** `anyBody` is a short body that suits a function of any type. */
export function sharedRewrites(language: string, table: FunctionTable, anyBody: string): Pass[] {
  const syntax = functionSyntaxOf(language, table);
  return [
    emptyFunctions(bodiesIn(language, table), anyBody),
    inlineFunctions(syntax),
    dropParameters(syntax),
    inlineVariables,
    dropKeywords,
  ];
}
