import type { Pass } from "../../src/passes/pass.js";
import { pruning, withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { freshNames, wholesOf } from "../../src/syntax/names.js";
import { child, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, callOf, enclosed, isWritten, textWith } from "../shared/expressions.js";
import type { FunctionDefinition, FunctionSyntax, Parameter } from "../shared/functions.js";
import { FUNCTIONS, isFunction } from "./names.js";

function parametersOf(node: Node): Parameter[] {
  const only = child(node, "parameter");
  return (only ? [only] : namedChildren(child(node, "parameters"))).map((parameter) => {
    const name = child(parameter, "left") ?? child(parameter, "pattern") ?? parameter;
    return {
      node: name.type === "identifier" && parameter.type === "assignment_pattern" ? name : parameter,
      name: name.type === "identifier" ? name : undefined,
    };
  });
}

/** The name that a function is called by: its own, or that of the variable or property that holds it. */
function calledNameOf(node: Node): Node | undefined {
  if (node.type.endsWith("_declaration") || node.type === "method_definition") return child(node, "name");
  const target = node.field === "value" || node.field === "right" ? node.parent?.children[0] : undefined;
  return target?.type === "member_expression" ? child(target, "property") : target;
}

function definitionOf(node: Node, draft: Draft): FunctionDefinition | undefined {
  const shape = { parameters: parametersOf(node), body: child(node, "body") as Node, prototypes: [] };
  let callee = node;
  while (callee.parent?.type === "parenthesized_expression") callee = callee.parent;
  const isBorrowed = callee.field === "object" && draft.textOf(child(callee.parent, "property")) === "call";
  const immediate = callOf(isBorrowed ? (callee.parent as Node) : callee);
  if (immediate) return { ...shape, calls: [immediate], wholes: [], receiverArguments: Number(isBorrowed) };
  const name = calledNameOf(node);
  const binding = draft.names.of(name);
  if (!binding || (binding.kind === "property" && binding.declarations.length > 1)) return undefined;
  // Inside a method, its own name more likely belongs to some other object than to a call of itself.
  const uses = binding.uses.filter((use) => use !== name && !(binding.kind === "property" && contains(node, use)));
  const calls = uses.flatMap((use) => callOf(binding.kind === "property" ? (use.parent as Node) : use) ?? []);
  const assigned =
    name && isWritten(name) && node.parent?.parent?.type === "expression_statement" ? [node.parent.parent] : [];
  const wholes = [...assigned, ...wholesOf(binding)];
  return { ...shape, calls, wholes: calls.length === uses.length && wholes.length > 0 ? wholes : undefined };
}

const functionNodesOf = (draft: Draft): Node[] =>
  findAll(draft.root, (node) => isFunction(node) && child(node, "body") !== undefined);

/** Each `this` in a body, but for those that an inner function binds anew. */
export const thisUsesIn = (body: Node): Node[] =>
  findOutermost(body, (node) => node.type === "this" || (isFunction(node) && node.type !== "arrow_function")).filter(
    ofType("this"),
  );

function bindThis({ body, wholes = [], receiverArguments }: FunctionDefinition, call: Node, draft: Draft): Splice[] {
  const receiver = receiverArguments ? argumentsOf(call)[0] : child(child(call, "function"), "object");
  if (!receiver || (contains(receiver, body) && wholes.length === 0)) return [];
  const text = textWith(receiver, pruning(wholes, draft), draft);
  return thisUsesIn(body).map((self) => replace(self, enclosed(text, receiver, self)));
}

export const JS_FUNCTIONS: FunctionSyntax = {
  bindThis,
  isFunction,
  definitionsOf: (draft) => functionNodesOf(draft).flatMap((node) => definitionOf(node, draft) ?? []),
  declare: (parameter, value) => `var ${parameter} = ${value};`,
};

export const functionBodies = (draft: Draft): Node[] =>
  functionNodesOf(draft)
    .flatMap((node) => child(node, "body") as Node)
    .filter(ofType("statement_block"));

export const isDirective = (node: Node): boolean =>
  node.type === "expression_statement" && node.children[0]?.type === "string";

/** The end of the directives that a script or a function starts with. Anything before them would undo them. */
export function directivesEnd(body: Node): number | undefined {
  const statements = namedChildren(body).filter(({ type }) => type !== "hash_bang_line");
  const count = statements.findIndex((statement) => !isDirective(statement));
  return (count < 0 ? statements.at(-1) : statements[count - 1])?.end;
}

/** `function f(a) { return a; }` → `f = a => a;` */
export const makeArrows: Pass = {
  name: "make-arrows",
  on: ["function_declaration", "function_expression", "arrow_function", "method_definition"],
  chance: 0.5,
  stage: "polish",
  offers: (node, draft) => {
    const [list, body] = [child(node, "parameters"), child(node, "body")];
    if (!list || !body || node.children.some(ofType("async", "get", "set", "static", "*"))) return [];
    const [first, ...others] = namedChildren(list);
    const head = !first
      ? freshNames(draft.text).next().value
      : draft.textOf(first.type === "identifier" && others.length === 0 ? first : list);
    const [only, ...more] = body.type === "statement_block" ? namedChildren(body) : [];
    const value =
      more.length === 0 && ofType("return_statement", "expression_statement")(only)
        ? namedChildren(only)[0]
        : undefined;
    const result = draft.textOf(value ?? body);
    const arrow = `${head} => ${value && /^\{/.test(result) ? `(${result})` : result}`;
    const name = draft.textOf(child(node, "name"));
    const texts: Record<string, string> = {
      function_declaration: `${name} = ${arrow};`,
      function_expression: enclosed(arrow, node, node),
      method_definition: node.parent?.type === "object" ? `${name}: ${arrow}` : `${name} = ${arrow};`,
    };
    return [{ edit: [replace(node, texts[node.type] ?? arrow)] }];
  },
};

/** `async function f() { await a; }` → `function f() { a; }`, and likewise a generator with its `yield`s. */
export const unwrapAsync: Pass = {
  name: "unwrap-async",
  on: FUNCTIONS,
  chance: 0.6,
  effect: "unwrapped",
  offers: (node, draft) =>
    node.children.filter(ofType("async", "*")).flatMap((mark) => {
      const keyword = mark.type === "async" ? "await" : "yield";
      const waits = findAll(node, (inner) => !inner.named && inner.type === keyword);
      const tokens = waits.flatMap((wait) => [wait, ...(wait.parent?.children.filter(ofType("*")) ?? [])]);
      const unmarked = remove(mark.type === "*" ? mark : withSpace(mark, draft));
      const plain = { edit: editOf([unmarked, ...tokens.map((token) => remove(withSpace(token, draft)))]) };
      const yielded = mark.type === "*" && waits.length === 1 ? waits[0]?.parent : undefined;
      if (!yielded) return [plain];
      const value = draft.textOf(namedChildren(yielded)[0]);
      const list = yielded.children.some(ofType("*")) ? value : `[${value}]`;
      return [plain, { edit: editOf([unmarked, replace(yielded, `return ${list}`)]), variant: "list" }];
    }),
};
