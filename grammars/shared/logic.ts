// The operators and statements that decide what else is evaluated.
import { inRole } from "../../src/syntax/roles.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";

export const isParenthesized = ofType("parenthesized_expression");
const isSequence = inRole("sequence");
export const isLoop = inRole("loop");
export const isConditional = inRole("conditional");

export const operatorOf = (node: Node | undefined): string => child(node, "operator")?.type ?? "";

export const isShortCircuit = (node: Node | undefined): boolean =>
  node?.type === "boolean_operator" ||
  (node?.type === "binary_expression" && ["&&", "||", "??"].includes(operatorOf(node)));

/** Whether an operand is evaluated only if another one says so. */
export const isGuarded = ({ parent, field }: Node): boolean =>
  isShortCircuit(parent)
    ? field === "right"
    : isConditional(parent) && /^(?:consequence|alternative)$/.test(field ?? "");

/** The expression inside any parentheses that enclose the whole of a node. */
export function withoutParentheses(node: Node): Node {
  let inner = node;
  while (isParenthesized(inner) && namedChildren(inner).length === 1) inner = namedChildren(inner)[0] as Node;
  return inner;
}

/** The outermost parentheses that enclose just this expression, or the expression itself if there are none. */
export function withParentheses(node: Node): Node {
  let outer = node;
  while (isParenthesized(outer.parent)) outer = outer.parent as Node;
  return outer;
}

/** Whether an expression is evaluated only for its effects: it is a statement, or comes before the last item of a sequence. */
export function isDiscarded(node: Node): boolean {
  const place = withParentheses(node);
  const { parent } = place;
  return parent?.type === "expression_statement" || (isSequence(parent) && namedChildren(parent).at(-1) !== place);
}
