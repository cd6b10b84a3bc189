// Frees an expression of the function that it stands in, so that it can be evaluated anywhere.
import type { Draft } from "../../src/syntax/draft.js";
import type { Declaration } from "../../src/syntax/names.js";
import { type Node, walk } from "../../src/syntax/tree.js";
import { replace, type Splice } from "../../src/text/edit.js";
import { seenOf } from "./observed.js";

/** Chooses the literal that takes the place of a node, from those of the values that it had. */
export type Choose = (node: Node, literals: readonly (string | undefined)[]) => string | undefined;

/** Puts values in place of the parts of an expression. Nothing, if it would still need a local variable. */
export function closing(
  expression: Node,
  choose: Choose,
  isLocal: (declaration: Declaration) => boolean,
  draft: Draft,
): Splice[] | undefined {
  const splices: Splice[] = [];
  let isClosed = true;
  walk(expression, (node) => {
    const literals = seenOf(node, draft)?.samples.map(({ literal }) => literal) ?? [];
    const literal = node === expression ? undefined : choose(node, literals);
    const declaration = /^(?:identifier|self)$/.test(node.type) ? draft.names.of(node)?.declarations[0] : undefined;
    if (literal !== undefined) splices.push(replace(node, literal.startsWith("-") ? `(${literal})` : literal));
    else if (node.type === "this" || (declaration && isLocal(declaration))) isClosed = false;
    return literal === undefined;
  });
  return isClosed ? splices : undefined;
}
