import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { removable } from "../shared/bindings.js";
import { callOf } from "../shared/expressions.js";
import type { FunctionDefinition, FunctionSyntax } from "../shared/functions.js";
import { nameIn } from "./declarators.js";

const isFunction = ofType("function_definition");

const parameterListOf = (name: Node | undefined): Node | undefined => child(name?.parent, "parameters");

function definitionsOf(draft: Draft): FunctionDefinition[] {
  return draft.names.bindings.flatMap(({ kind, declarations, uses, external }) => {
    const definition = kind === "function" ? declarations.find(({ whole }) => isFunction(whole)) : undefined;
    const body = child(definition?.whole, "body");
    if (!definition || !body) return [];
    const calls = uses.flatMap((use) => callOf(use) ?? []);
    return {
      parameters: namedChildren(parameterListOf(definition.name))
        .filter((node) => draft.textOf(node) !== "void")
        .map((node) => ({ node, name: nameIn(node) })),
      body,
      calls,
      prototypes: declarations.flatMap((other) => (other !== definition && parameterListOf(other.name)) || []),
      wholes: external || calls.length < uses.length ? undefined : declarations.flatMap(({ whole }) => whole ?? []),
    };
  });
}

export const C_FUNCTIONS: FunctionSyntax = {
  isFunction,
  definitionsOf,
  declare: (parameter, value) => `${/^\w+$/.test(parameter) ? "int " : ""}${parameter} = ${value};`,
  noParameters: "void",
};

export const functionBodies = (draft: Draft): Node[] =>
  findOutermost(draft.root, isFunction).flatMap((node) => child(node, "body") ?? []);

/** `int a; f() { g(a); }` → `f(int a) { g(a); }`, for a function that nothing calls. */
export const makeParameters: Pass = {
  name: "make-parameters",
  on: "root",
  chance: 0.5,
  stage: "polish",
  offers: (_, draft) =>
    removable(draft, ["variable"]).flatMap(({ declarations, uses }) => {
      const whole = declarations[0]?.whole as Node;
      const host = closest(uses[0], isFunction);
      const name = nameIn(host);
      const list = parameterListOf(name);
      const isPlain =
        whole.type === "declaration" &&
        findAll(whole, ofType("init_declarator", "storage_class_specifier")).length === 0;
      if (!host || !list || !isPlain || draft.names.of(name)?.uses.length || !uses.every((use) => contains(host, use)))
        return [];
      const others = namedChildren(list);
      const declared = draft.textOf(whole).slice(0, -1);
      const text = others[0]?.type === "identifier" ? declared.replace(/^int\s+/, "") : declared;
      return {
        edit: editOf([...pruning([whole], draft), insert(list.end - 1, (others.length > 0 ? "," : "") + text)]),
      };
    }),
};
