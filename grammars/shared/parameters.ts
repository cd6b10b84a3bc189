// Drops unused parameters with their arguments.
import { choiceOf, type Offer, type Pass, REWRITE_REACH } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Node, namedChildren } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { argumentFor, type FunctionDefinition, type FunctionSyntax, type Parameter } from "./functions.js";

interface UnusedParameter {
  readonly start: number;
  readonly end: number;
  readonly definition: FunctionDefinition;
  readonly index: number;
}

function withoutParameters(unused: readonly UnusedParameter[], filler: string, draft: Draft): Edit {
  const nodes = unused.flatMap(({ definition, index }) => [
    definition.parameters[index]?.node,
    ...definition.prototypes.map((list) => namedChildren(list)[index]),
    ...definition.calls.map((call) => argumentFor(definition, index, call, draft)),
  ]);
  const emptied = [...new Set(unused.map(({ definition }) => definition))]
    .filter(
      (definition) =>
        unused.filter((parameter) => parameter.definition === definition).length === definition.parameters.length,
    )
    .flatMap(({ parameters, prototypes }) => [parameters[0]?.node.parent as Node, ...prototypes]);
  return editOf([
    ...pruning(outermost(nodes.flatMap((node) => node ?? [])), draft),
    ...emptied.map((list) => insert(list.start + 1, filler)),
  ]);
}

/** In Go and Rust, `_` is no name and has no binding. */
function isUnused({ node, name }: Parameter, draft: Draft): boolean {
  const binding = draft.names.of(name);
  return binding ? binding.uses.length === 0 : /^_\b/.test(draft.textOf(node));
}

function parameterDrops(syntax: FunctionSyntax, draft: Draft): Offer[] {
  const unused = syntax
    .definitionsOf(draft)
    .flatMap((definition) =>
      definition.parameters.flatMap((parameter, index) =>
        isUnused(parameter, draft) && definition.calls.length + definition.prototypes.length > 0
          ? { start: parameter.node.start, end: parameter.node.end, definition, index }
          : [],
      ),
    );
  const dropping = (filler: string, boost: number): Offer[] =>
    choiceOf(outermost(unused), (parts) => withoutParameters(parts, filler, draft), { variant: filler, boost });
  return [...dropping("", 1), ...(syntax.noParameters ? dropping(syntax.noParameters, 0.8) : [])];
}

/** `f(a, b) { return b; } f(1, 2)` → `f(b) { return b; } f(2)` */
export const dropParameters = (syntax: FunctionSyntax): Pass => ({
  name: "drop-parameters",
  on: "root",
  chance: 0.8,
  // The bug may lie in an argument.
  effect: "unwrapped",
  offers: (_, draft) => [{ reach: REWRITE_REACH, offers: () => parameterDrops(syntax, draft) }],
});
