import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Roles } from "../../src/syntax/roles.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { bracedSpacing } from "../shared/braces.js";
import type { FunctionTable } from "../shared/declarations.js";
import { isOperatedOn } from "../shared/expressions.js";
import { mergeNames } from "../shared/merging.js";
import { dropPairs } from "../shared/pairs.js";
import { retainersOf } from "../shared/retained.js";
import { sharedRewrites } from "../shared/rewrites.js";
import { dropWithUses } from "../shared/variables.js";
import { bypassCalls } from "../traced/calls.js";
import { carveFunctions } from "../traced/carve-functions.js";
import { dropDeadCode } from "../traced/dead-code.js";
import { cutAtValues, foldValues } from "../traced/values.js";
import { dissolveClasses } from "./classes.js";
import { isImport } from "./imports.js";
import { PYTHON_MODULES } from "./modules.js";
import { bind, FUNCTIONS } from "./names.js";
import { PYTHON_PROBING } from "./probes.js";
import { plainKeys, selectItems } from "./selections.js";
import { dropDocstrings } from "./statements.js";

const LOOPS = ["for_statement", "while_statement"];

const classOf = (method: Node): Node | undefined => {
  const owner = closest(method.parent, ({ type }) => type !== "block" && type !== "decorated_definition");
  return owner?.type === "class_definition" ? owner : undefined;
};

const nameIn = (parameter: Node | undefined): Node | undefined =>
  [parameter, parameter?.children[0]].find(ofType("identifier"));

const FUNCTION_TABLE: FunctionTable = {
  isFunction: ofType(...FUNCTIONS),
  declare: (parameter, value) => `${parameter.replace(/[:=][\s\S]*/, "")} = ${value}`,
  terminator: "",
  parametersIn: (node) =>
    node.type.endsWith("_separator") ? [] : [{ node, name: nameIn(node), fallback: child(node, "value") }],
  receiverOf: (method) => classOf(method) && nameIn(namedChildren(child(method, "parameters"))[0]),
  calledNameOf: (node, draft) => {
    if (draft.textOf(child(node, "name")) === "__init__") return child(classOf(node), "name");
    return node.field === "right" ? child(node.parent, "left") : undefined;
  },
};

/** The parser lets a block be empty, and a `try` stand alone. */
function isOptional(node: Node): boolean | undefined {
  const parent = node.parent as Node;
  if (parent.type === "try_statement" && node.field !== "body" && node.type !== "else_clause")
    return parent.children.filter(ofType("except_clause", "finally_clause")).length > 1;
  return parent.type === "dotted_name" ? false : undefined;
}

const braced = bracedSpacing({
  blocks: [],
  tight:
    `call attribute subscript slice unary_operator keyword_argument default_parameter list_splat dictionary_splat dotted_name
    list_splat_pattern dictionary_splat_pattern relative_import import_prefix decorator generic_type`.split(/\s+/),
});

const spacing: Spacing = (left, right, text) =>
  left.type === "{" || /^[:}]$|^(?:parameters|argument_list|type_parameter)$/.test(right.type)
    ? ""
    : braced(left, right, text);

const ROLES: Roles = {
  block: "block module",
  loop: "for_statement while_statement",
  return: "return_statement",
  branch: "if_statement",
  conditional: "conditional_expression",
  assignment: "augmented_assignment",
  call: "call",
  member: "attribute",
  indexing: "subscript",
  primary: "call dictionary list parenthesized_expression string tuple",
  holder:
    "argument_list parenthesized_expression return_statement pair expression_list keyword_argument assignment block",
};

export const PYTHON: LanguageDefinition = {
  name: "python",
  extensions: [".py", ".pyi", ".pyw"],
  parser: "python",
  roles: ROLES,
  // A block needs a statement, which the rules do not say.
  standIns: [
    ["integer", "0"],
    ["identifier", "a"],
    ["integer", "1"],
    ["list", "[]"],
    ["expression_statement", "0"],
  ],
  isIndented: true,
  atoms: ["string"],
  prose: ["string_content"],
  confined: {
    return_statement: FUNCTIONS,
    yield: FUNCTIONS,
    nonlocal_statement: FUNCTIONS,
    break_statement: LOOPS,
    continue_statement: LOOPS,
  },
  isOptional,
  ifEmptied: (list) => (list.type === "block" || isImport(list) ? list : undefined),
  fits: (place, type) => (type === "integer" && isOperatedOn(place) ? false : undefined),
  isFault: (node) => node.type === "block" && namedChildren(node).length === 0,
  builtIns:
    /^(?:object|type|int|float|str|bytes|bool|list|tuple|dict|set|frozenset|range|print|len|(?:Base)?Exception)$/,
  bind,
  spacing,
  retainers: retainersOf,
  probing: PYTHON_PROBING,
  flatten: flattening(PYTHON_MODULES),
  configuration: /^(?:pyproject\.toml|setup\.cfg|(?:mypy|pytest|tox)\.ini)$/,
  passes: [
    ...sharedRewrites("python", FUNCTION_TABLE, "0"),
    dropWithUses(["variable", "function"]),
    dropDeadCode,
    foldValues,
    cutAtValues,
    bypassCalls,
    carveFunctions,
    dissolveClasses,
    mergeNames(["function"], ["type"]),
    plainKeys,
    selectItems,
    dropDocstrings,
    dropPairs,
    ...modulePasses(PYTHON_MODULES),
  ],
};
