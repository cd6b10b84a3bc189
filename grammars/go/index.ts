import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Roles } from "../../src/syntax/roles.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { bracedSpacing } from "../shared/braces.js";
import type { FunctionTable } from "../shared/declarations.js";
import { dropWithDependants } from "../shared/dependants.js";
import { isOperatedOn, isStatement } from "../shared/expressions.js";
import { typeRewrites } from "../shared/generics.js";
import { localsToParameters } from "../shared/locals.js";
import { mergeNames } from "../shared/merging.js";
import { liftMethods } from "../shared/methods.js";
import { dropPairs } from "../shared/pairs.js";
import { dissolveWrappers, dropMembers } from "../shared/records.js";
import { dropResults } from "../shared/results.js";
import { bodiesIn, sharedRewrites } from "../shared/rewrites.js";
import { typedTracedPasses } from "../traced/typed.js";
import { carveInstantiations } from "./instances.js";
import { liftingOf } from "./methods.js";
import { GO_MODULES } from "./modules.js";
import { bind, FUNCTIONS } from "./names.js";
import { GO_PROBING } from "./probes.js";
import { RECORDS, WRAPPERS } from "./records.js";
import { isAtTop, withoutUnused } from "./unused.js";

const FUNCTION_TABLE: FunctionTable = {
  isFunction: ofType(...FUNCTIONS),
  declare: (parameter, value) => `var ${parameter} = ${value}`,
  terminator: "",
  parametersIn: (item) => {
    const names = namedChildren(item).filter(({ field }) => field === "name");
    return names.length > 1 ? names.map((name) => ({ node: name, name })) : [{ node: item, name: names[0] }];
  },
  receiverOf: (method) => child(namedChildren(child(method, "receiver"))[0], "name"),
};

const ANY_BODY = "{for{}}";

/** A spec that is alone in its declaration can go too, and takes the declaration along. */
function isOptional({ type, parent }: Node): boolean | undefined {
  if (type === "package_clause" || parent?.parent?.type === "import_spec") return false;
  return type.endsWith("_spec") || undefined;
}

/** The parser takes any statement at the top of a file, and any expression as a statement. */
function fits(place: Node, type: string): boolean | undefined {
  if (isAtTop(place)) return /^(?:function|method|type|var|const)_declaration$/.test(type);
  if (place.parent?.type === "import_spec") return false;
  if (/^(?:expression|defer|go)_statement$/.test(place.parent?.type ?? "")) return type === "call_expression";
  const isLiteral = /_literal$|^nil$|^true$/.test(type) && type !== "composite_literal" && type !== "func_literal";
  return isLiteral && (isOperatedOn(place) || place.parent?.field === "left") ? false : undefined;
}

function adapt(place: Node, node: Node): readonly [string, string] | undefined {
  const isValue = /_expression$|^(?:composite|func)_literal$|^identifier$/.test(node.type);
  if (!isStatement(place) || !isValue || /^(?:name|function)$/.test(node.field ?? "") || node.parent?.field === "left")
    return undefined;
  if (isAtTop(place)) return node.type === "identifier" ? undefined : ["var _ = ", ""];
  if (node.parent?.type === "expression_statement") return undefined;
  return node.type === "call_expression" ? ["", ""] : ["_ = ", ""];
}

const braced = bracedSpacing({
  blocks: "source_file block statement_list field_declaration_list import_spec_list var_spec_list".split(" "),
  tight:
    `call_expression selector_expression index_expression slice_expression unary_expression composite_literal literal_value
    type_conversion_expression type_assertion_expression type_instantiation_expression generic_type pointer_type slice_type array_type
    map_type qualified_type inc_statement dec_statement variadic_argument`.split(/\s+/),
});

const spacing: Spacing = (left, right, text) => {
  const isList = /^(?:parameters|type_parameters)$/.test(right.field ?? "");
  if (isList || right.type === ":" || left.type === "...") return "";
  // A line break ends a statement, a spec or a case.
  if (
    /^(?:const|type)_declaration$|_(?:switch|select)_statement$|_case$|^(?:interface_type|select_statement)$/.test(
      left.parent?.type ?? "",
    )
  )
    return undefined;
  return left.type === "," ? " " : braced(left, right, text);
};

const ROLES: Roles = {
  block: "block statement_list",
  loop: "for_statement",
  return: "return_statement",
  branch: "if_statement",
  assignment: "assignment_statement",
  update: "inc_statement dec_statement",
  call: "call_expression",
  member: "selector_expression",
  indexing: "index_expression",
  primary: "call_expression composite_literal interpreted_string_literal parenthesized_expression",
  holder: "argument_list parenthesized_expression return_statement expression_list literal_element block",
  entry: "keyed_element",
  typeParameters: "type_parameter_list",
  typeArguments: "type_arguments",
};

export const GO: LanguageDefinition = {
  name: "go",
  extensions: [".go"],
  parser: "go",
  roles: ROLES,
  // The stand-ins that the grammar's rules would give seldom have the right type.
  standIns: [
    ["int_literal", "0"],
    ["nil", "nil"],
    ["interpreted_string_literal", '""'],
    ["true", "true"],
    ["type_identifier", "int"],
    ["type_identifier", "any"],
    ["block", "{}"],
  ],
  atoms: ["interpreted_string_literal", "raw_string_literal", "rune_literal"],
  prose: ["interpreted_string_literal_content", "raw_string_literal_content"],
  isOptional,
  ifEmptied: (list) =>
    list.type.endsWith("_spec_list")
      ? list.parent
      : /^(?:const|type|var|import)_declaration$/.test(list.type)
        ? list
        : undefined,
  fits,
  adapt,
  builtIns: /^(?:_|any|bool|byte|rune|string|error|u?int\d*|float\d+|panic|print|println|len|new|make)$/,
  bind,
  spacing,
  complete: withoutUnused,
  probing: GO_PROBING,
  flatten: flattening(GO_MODULES),
  configuration: /^go\.(?:mod|sum|work)$/,
  passes: [
    ...sharedRewrites("go", FUNCTION_TABLE, ANY_BODY),
    ...typedTracedPasses(bodiesIn("go", FUNCTION_TABLE), ANY_BODY, (value) => `_ = ${value}`),
    dropResults(FUNCTIONS, "result"),
    liftMethods("method_declaration", liftingOf),
    carveInstantiations,
    dissolveWrappers(WRAPPERS),
    mergeNames(["type"], ["function"], ["property"]),
    dropWithDependants,
    dropMembers(RECORDS),
    localsToParameters(["function_declaration", "method_declaration"], (name, type) => `${name} ${type}`),
    ...typeRewrites("int"),
    dropPairs,
    ...modulePasses(GO_MODULES),
  ],
};
