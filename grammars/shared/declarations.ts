// What the passes for functions need, for languages whose functions have a `name`, `parameters` and a `body`.

import type { Draft } from "../../src/syntax/draft.js";
import { wholesOf } from "../../src/syntax/names.js";
import { child, findAll, type Node, namedChildren } from "../../src/syntax/tree.js";
import type { Splice } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { callOf, enclosed, isCall, isSelection, substitute } from "./expressions.js";
import type { FunctionDefinition, FunctionSyntax, Parameter } from "./functions.js";

export interface FunctionTable
  extends Pick<FunctionSyntax, "isFunction" | "declare" | "terminator" | "hasBlockValues"> {
  /** The parameters that one item of a parameter list declares. An item may declare none, or several of one type. */
  readonly parametersIn: (item: Node) => readonly Parameter[];
  /** The name of a method's receiver, where it has one. */
  readonly receiverOf?: (method: Node) => Node | undefined;
  /** The name that a function is called by, where that is not its own: a variable's, or a class's. */
  readonly calledNameOf?: (node: Node, draft: Draft) => Node | undefined;
}

/** The call in which `use` names the function. The name may stand alone, be a member, or have type arguments. */
export function callThrough(use: Node): Node | undefined {
  if (isCall(use.parent) && /^(?:name|type)$/.test(use.field ?? "")) return use.parent;
  const isMember =
    (isSelection(use.parent) || use.parent?.type === "scoped_identifier") && use.parent?.children.at(-1) === use;
  const callee = isMember ? (use.parent as Node) : use;
  return callOf(callee.parent?.type === "generic_function" ? callee.parent : callee);
}

function definitionOf(node: Node, table: FunctionTable, draft: Draft): FunctionDefinition[] {
  const body = child(node, "body");
  if (!body) return [];
  const receiver = table.receiverOf?.(node);
  const items = namedChildren(child(node, "parameters")).filter((item) => !receiver || !contains(item, receiver));
  const shape = { parameters: items.flatMap(table.parametersIn), body, receiver, prototypes: [] };
  const immediate = callOf(node.parent?.type === "parenthesized_expression" ? node.parent : node);
  if (immediate) return [{ ...shape, calls: [immediate], wholes: [] }];
  const binding = draft.names.of(table.calledNameOf?.(node, draft) ?? child(node, "name"));
  if (!binding) return [];
  const calls = binding.uses.flatMap((use) => callThrough(use) ?? []);
  const wholes = wholesOf(binding);
  const isOnlyCalled = calls.length === binding.uses.length && wholes.length === 1 && binding.kind !== "type";
  return [{ ...shape, calls, wholes: isOnlyCalled ? wholes : undefined }];
}

function bindThis({ receiver }: FunctionDefinition, call: Node, draft: Draft): Splice[] {
  const callee = child(call, "function");
  const object = isSelection(callee) ? callee?.children[0] : undefined;
  const uses = draft.names.of(receiver)?.uses ?? [];
  return object ? uses.map((use) => substitute(use, enclosed(draft.textOf(object), object, use), draft)) : [];
}

export const functionsIn = (draft: Draft, language: string, isFunction: (node: Node) => boolean): Node[] =>
  draft.rootsOf(language).flatMap((root) => findAll(root, isFunction));

export const functionSyntaxOf = (language: string, table: FunctionTable): FunctionSyntax => ({
  ...table,
  bindThis,
  definitionsOf: (draft) =>
    functionsIn(draft, language, table.isFunction).flatMap((node) => definitionOf(node, table, draft)),
});
