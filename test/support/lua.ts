// All that a new language needs for the shared rewrites.
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { derivedDefinition } from "../../grammars/derived/definition.js";
import { sharedRewrites } from "../../grammars/shared/rewrites.js";
import { dropWithUses } from "../../grammars/shared/variables.js";
import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Scoping } from "../../src/syntax/scopes.js";
import { closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";

const PACKAGE = dirname(createRequire(import.meta.url).resolve("@tree-sitter-grammars/tree-sitter-lua/package.json"));
const PARSER = {
  wasm: join(PACKAGE, "tree-sitter-lua.wasm"),
  nodeTypes: join(PACKAGE, "src/node-types.json"),
  rules: join(PACKAGE, "src/grammar.json"),
};

const isFunction = ofType("function_declaration", "function_definition");

const scoping: Scoping = {
  opensScope: (node) => isFunction(node) || node.type === "block",
  meet(name, scope, binder) {
    if (name.type !== "identifier") return;
    const [key, parent] = [binder.text.slice(name.start, name.end), name.parent as Node];
    const local =
      parent.type === "variable_list"
        ? closest(parent.parent, ({ type }) => type !== "assignment_statement")
        : undefined;
    if (parent.type === "parameters") binder.declare(scope, key, "parameter", { name, whole: undefined });
    else if (isFunction(parent)) binder.declare(scope.parent ?? scope, key, "function", { name, whole: parent });
    else if (local?.type === "variable_declaration") {
      const [whole, value] = parent.children.length === 1 ? [local, namedChildren(parent.parent?.children[2])[0]] : [];
      binder.declare(scope, key, "variable", { name, whole, value });
    } else if (name.field !== "field" && name.field !== "method") binder.use(scope, key, "variable", name);
  },
};

export const LUA: LanguageDefinition = {
  ...derivedDefinition("lua", [".lua"], PARSER),
  roles: {
    block: "chunk block",
    loop: "for_statement while_statement repeat_statement",
    return: "return_statement",
    branch: "if_statement",
    call: "function_call",
    member: "dot_index_expression method_index_expression",
    indexing: "bracket_index_expression",
    primary: "function_call parenthesized_expression",
    holder: "arguments expression_list parenthesized_expression",
  },
  bind: ({ resolve }) => resolve(scoping),
  passes: [
    ...sharedRewrites(
      "lua",
      {
        isFunction,
        declare: (parameter, value) => `local ${parameter} = ${value}`,
        terminator: "",
        parametersIn: (node) => [{ node, name: node }],
      },
      "",
    ),
    dropWithUses(["variable", "function"]),
  ],
};
