// Expressions and statements that the languages have in common, by the roles that their nodes play.
import type { Draft } from "../../src/syntax/draft.js";
import { inRole } from "../../src/syntax/roles.js";
import { child, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { editOf, replace, type Splice } from "../../src/text/edit.js";
import type { Span } from "../../src/text/spans.js";

export const isBlock = inRole("block");
const isComma = inRole("sequence");
export const isAssignment = inRole("assignment");
export const isCall = inRole("call");
export const isSelection = inRole("member", "indexing");
export const isUpdate = inRole("update");
export const isReturn = inRole("return");
const isPrimary = inRole("primary", "member", "indexing");
const takesAnyExpression = inRole("holder");

/** Statements need no role, since all the parsers name their node types in the same way. */
export const isStatement = ({ type }: Node): boolean => /(?:statement|^(?!parameter|field)\w*declaration)$/.test(type);

/** The call that has `node` as the thing that it calls. */
export const callOf = (node: Node): Node | undefined =>
  isCall(node.parent) && namedChildren(node.parent)[0] === node ? node.parent : undefined;

export const argumentsOf = (call: Node): Node[] => namedChildren(child(call, "arguments"));

/** Whether a node is assigned to, counted up or down, or has its address taken. */
export function isWritten(node: Node): boolean {
  const { parent, field } = node.parent?.type === "expression_list" ? node.parent : node;
  if (isAssignment(parent)) return field === "left";
  return isUpdate(parent) || (parent?.type === "pointer_expression" && parent.children[0]?.type === "&");
}

/** Whether a node is called, counted up or down or dereferenced, or has a field or an item selected from it. */
export function isOperatedOn(node: Node): boolean {
  const { parent } = node;
  if (parent?.type === "pointer_expression" || isUpdate(parent)) return true;
  return (isSelection(parent) || isCall(parent)) && namedChildren(parent)[0] === node;
}

export const hasEffects = (node: Node): boolean =>
  findOutermost(node, (inner) => isCall(inner) || isAssignment(inner) || isUpdate(inner)).length > 0;

/** Whether an expression holds together next to any operator. */
export const isTight = (node: Node): boolean => node.children.length === 0 || isPrimary(node);

/** The text of a value, ready to be called or selected from. */
export const operand = (value: Node, draft: Draft): string =>
  isTight(value) ? draft.textOf(value) : `(${draft.textOf(value)})`;

const isShorthand = ({ type, parent }: Node): boolean =>
  type.startsWith("shorthand_") || parent?.type === "shorthand_field_initializer";

/** Puts text in the place of a variable's use. In `{ a }` the name is also a key, which stays. */
export const substitute = (use: Node, text: string, draft: Draft): Splice =>
  replace(use, isShorthand(use) ? `${draft.textOf(use)}: ${text}` : text);

/** The text of `value`, in parentheses if it needs them where `place` is. */
export function enclosed(text: string, value: Node, place: Node): string {
  const { parent, field } = place;
  const opensStatement = parent?.type === "expression_statement";
  const isLoose = takesAnyExpression(parent) || isShorthand(place) || (isAssignment(parent) && field === "right");
  const holds = opensStatement ? !/^(?:\{|function|class)/.test(text) : isLoose ? !isComma(value) : isTight(value);
  return holds && !(/^\d+$/.test(text) && parent?.type === "member_expression") ? text : `(${text})`;
}

/** The text of a span, with those of the splices that lie in it. */
export const textWith = (span: Span, splices: readonly Splice[], draft: Draft): string =>
  draft.printed(editOf(splices.filter(({ start, end }) => start >= span.start && end <= span.end)), span);

/** The expression in a list of one, or any other node itself. */
export const onlyItemOf = (node: Node | undefined): Node | undefined =>
  node?.type === "expression_list" && node.children.length === 1 ? node.children[0] : node;
