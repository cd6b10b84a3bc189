// Acorn's syntax tree, with links upwards, and the questions that are asked of it in several places.
import type { AnyNode } from "acorn";
import type { Span } from "../../text/spans.js";

declare module "acorn" {
  interface Node {
    parent: AnyNode | undefined;
    /** The key under which its parent holds it. */
    field: string;
    children: AnyNode[];
    /** Its span with any parentheses around it. */
    outer: Span;
  }
}

export type Node = AnyNode;
export type Of<Type extends Node["type"]> = Extract<Node, { type: Type }>;
export type Code = Of<"FunctionDeclaration" | "FunctionExpression" | "ArrowFunctionExpression">;
export type Access = Of<"MemberExpression">;
export type Call = Of<"CallExpression">;
type Maybe = Node | null | undefined;

export const is = <Type extends Node["type"]>(node: Maybe, ...types: readonly Type[]): node is Of<Type> =>
  types.includes(node?.type as Type);
export const isFunction = (node: Maybe): node is Code =>
  is(node, "FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression");
export const isClass = (node: Maybe): node is Of<"ClassDeclaration" | "ClassExpression"> =>
  is(node, "ClassDeclaration", "ClassExpression");
export const isMethod = ({ parent }: Node): boolean =>
  is(parent, "MethodDefinition") || (is(parent, "Property") && (parent.method || parent.kind !== "init"));
export const isExpression = ({ type }: Node): boolean => type.endsWith("Expression");
export const returnsDirectly = (code: Code): boolean => !code.async && !code.generator;
export const operatorOf = (node: Maybe): string => (node && "operator" in node ? node.operator : "");

/** A node and all below it, each before its children. */
export function nodesIn(root: Node, entered = (_: Node): boolean => true): Node[] {
  const nodes = [root];
  for (const node of nodes) if (entered(node)) for (const child of node.children) nodes.push(child);
  return nodes;
}

/** Whether an operand has code that may hand an object to a query. */
export const isActive = (operand: Node): boolean =>
  nodesIn(operand).some(({ type }) => /^(Call|TaggedTemplate|New|Assignment|Await|Yield)Expression$/.test(type));

/** The nearest node at or above `node` that matches. */
export const closest = (node: Node | undefined, matches: (node: Node) => boolean): Node | undefined =>
  !node || matches(node) ? node : closest(node.parent, matches);
export const functionAround = (node: Node): Code | undefined => closest(node.parent, isFunction) as Code | undefined;

/** The name that a key spells out. A private one has its `#`. */
export function keyName(key: Maybe, isComputed = false): string | undefined {
  if (is(key, "Literal")) return typeof key.value === "string" ? key.value : undefined;
  if (is(key, "PrivateIdentifier")) return `#${key.name}`;
  return is(key, "Identifier") && !isComputed ? key.name : undefined;
}

/** The name in `o.name` or `o["name"]`. An index in quotes is no name. */
export function propertyOf(node: Maybe): string | undefined {
  const name = is(node, "MemberExpression") ? keyName(node.property, node.computed) : undefined;
  return name && !(node as Access).computed ? name : name?.match(/^[a-z_$][\w$]*$/i)?.[0];
}

/** The name that a function or class has, or is given by what it is assigned to. */
export function nameOf(code: Node): string | undefined {
  if ("id" in code && code.id) return keyName(code.id);
  const giver = ["value", "right", "init"].includes(code.field) ? code.parent : undefined;
  const name = giver?.children.find(({ field }) => ["id", "key", "left"].includes(field));
  return propertyOf(name) ?? keyName(name);
}

/** The nearest step of a chain, at or before `node`, that has `?.`. Parentheses end a chain. */
export function optionalStep(node: Node): Access | Call | undefined {
  if (!is(node, "MemberExpression", "CallExpression")) return undefined;
  const head = is(node, "MemberExpression") ? node.object : node.callee;
  return node.optional ? node : head.outer.start === head.start ? optionalStep(head) : undefined;
}

/** The construct that writes to `target`: an assignment, `++`, `delete`, a pattern or the head of a loop. */
export function writerOf({ parent, field }: Node): Node | undefined {
  if (is(parent, "AssignmentExpression", "AssignmentPattern", "ForInStatement", "ForOfStatement"))
    return field === "left" ? parent : undefined;
  if (is(parent?.parent, "ObjectPattern") && field === "value") return parent?.parent;
  const writes = is(parent, "UpdateExpression", "ArrayPattern", "RestElement") || operatorOf(parent) === "delete";
  return writes ? parent : undefined;
}
