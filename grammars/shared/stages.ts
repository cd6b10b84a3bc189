// Cuts a stage out of a chain of methods or of pipes.
import type { Pass } from "../../src/passes/pass.js";
import { child, type Node, namedChildren } from "../../src/syntax/tree.js";
import { remove } from "../../src/text/edit.js";
import { callOf, isCall, isSelection } from "./expressions.js";
import { operatorOf } from "./logic.js";

const isPipe = (node: Node | undefined): node is Node => node?.type === "binary_expression" && operatorOf(node) === "|";

/** What a stage works on, if `node` ends in one and another follows it. */
function inputOf(node: Node): Node | undefined {
  const { parent } = node;
  if (isPipe(node)) return isPipe(parent) && node.field === "left" ? child(node, "left") : undefined;
  const [callee] = isCall(node) ? namedChildren(node) : [];
  const isFollowed = parent && isSelection(parent) && namedChildren(parent)[0] === node && callOf(parent);
  return isFollowed && isSelection(callee) ? namedChildren(callee)[0] : undefined;
}

/**
 * `a.b(c).d()` → `a.d()`, and `a | b | c` → `a | c`. A stage's arguments mostly need each other, so it is no removal
 * that their failures count against.
 */
export const dropStages: Pass = {
  name: "drop-stages",
  on: ["call_expression", "binary_expression"],
  chance: 0.5,
  offers: (node) => {
    const input = inputOf(node);
    return input ? [{ edit: [remove({ start: input.end, end: node.end })] }] : [];
  },
};
