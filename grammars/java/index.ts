import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Roles } from "../../src/syntax/roles.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { bracedSpacing } from "../shared/braces.js";
import type { FunctionTable } from "../shared/declarations.js";
import { dropWithDependants } from "../shared/dependants.js";
import { argumentsOf, isOperatedOn, isStatement } from "../shared/expressions.js";
import { dropTypeParameters, replaceTypes } from "../shared/generics.js";
import { localsToParameters } from "../shared/locals.js";
import { mergeNames } from "../shared/merging.js";
import { dropMembers, type RecordTable } from "../shared/records.js";
import { dropResults } from "../shared/results.js";
import { bodiesIn, sharedRewrites } from "../shared/rewrites.js";
import { typedTracedPasses } from "../traced/typed.js";
import { bind, FUNCTIONS } from "./names.js";
import { JAVA_PROBING } from "./probes.js";

const FUNCTION_TABLE: FunctionTable = {
  isFunction: ofType(...FUNCTIONS),
  declare: (parameter, value) => `${parameter} = ${value};`,
  parametersIn: (node) => [{ node, name: node.type === "identifier" ? node : child(node, "name") }],
};

const RECORDS: RecordTable = {
  lists: ["record_declaration"],
  fieldsIn: (record) => namedChildren(child(record, "parameters")),
  ownerOf: (record) => record,
  valuesAfter: ({ parent }) => (parent?.type === "object_creation_expression" ? [argumentsOf(parent)] : []),
};

const ANY_BODY = "{for(;;);}";

/** The only expressions that Java takes as statements. */
const ACTIONS = ["method_invocation", "object_creation_expression", "assignment_expression", "update_expression"];

function fits(place: Node, type: string): boolean | undefined {
  const { parent, field } = place;
  // The parser takes statements and methods outside a class.
  if (parent?.type === "program") return /^(?:class|interface|enum|record)_declaration$/.test(type);
  if (parent?.type === "expression_statement") return ACTIONS.includes(type) || type === "switch_expression";
  return /_literal$|^true$/.test(type) && (isOperatedOn(place) || field === "object") ? false : undefined;
}

function adapt(place: Node, node: Node): readonly [string, string] | undefined {
  if (
    !isStatement(place) ||
    !ofType("block", "constructor_body")(place.parent) ||
    node.parent?.type === "expression_statement"
  )
    return undefined;
  if (ACTIONS.includes(node.type)) return ["", ";"];
  return node.type.endsWith("_expression") && node.type !== "parenthesized_expression" ? ["var a = ", ";"] : undefined;
}

const braced = bracedSpacing({
  blocks: "program block class_body interface_body constructor_body switch_block".split(" "),
  tight:
    `method_invocation field_access array_access unary_expression update_expression method_reference scoped_identifier
    scoped_type_identifier generic_type type_arguments type_parameters array_type dimensions annotation marker_annotation
    class_literal array_creation_expression`.split(/\s+/),
});

const spacing: Spacing = (left, right, text) =>
  right.type === "argument_list" || (left.field === "name" && /^(?:formal|type)_parameters$/.test(right.type))
    ? ""
    : left.type === ","
      ? " "
      : braced(left, right, text);

const ROLES: Roles = {
  block: "program block constructor_body",
  loop: "for_statement enhanced_for_statement while_statement do_statement",
  return: "return_statement",
  branch: "if_statement",
  conditional: "ternary_expression",
  assignment: "assignment_expression",
  update: "update_expression",
  call: "method_invocation object_creation_expression",
  member: "field_access",
  indexing: "array_access",
  primary: "method_invocation parenthesized_expression scoped_identifier string_literal",
  holder: "argument_list parenthesized_expression return_statement variable_declarator block",
  typeParameters: "type_parameters",
  typeArguments: "type_arguments",
};

export const JAVA: LanguageDefinition = {
  name: "java",
  extensions: [".java"],
  parser: "java",
  roles: ROLES,
  // The stand-ins that the grammar's rules would give seldom have the right type.
  standIns: [
    ["decimal_integer_literal", "0"],
    ["null_literal", "null"],
    ["true", "true"],
    ["block", "{}"],
    ["integral_type", "int"],
    ["type_identifier", "Object"],
  ],
  atoms: ["string_literal", "character_literal"],
  prose: ["string_fragment", "multiline_string_fragment"],
  ifEmptied: (list) => (list.type === "type_arguments" ? list : undefined),
  isOptional: ({ type }) => type === "type_arguments" || undefined,
  fits,
  adapt,
  builtIns: /^(?:Object|String|System|var)$/,
  bind,
  spacing,
  probing: JAVA_PROBING,
  configuration: /^pom\.xml$|\.gradle(?:\.kts)?$/,
  passes: [
    ...sharedRewrites("java", FUNCTION_TABLE, ANY_BODY),
    ...typedTracedPasses(bodiesIn("java", FUNCTION_TABLE), ANY_BODY, (value) => `var a = ${value}`),
    dropResults(["method_declaration", "lambda_expression"], "type", "void"),
    localsToParameters(["method_declaration"], (name, type) => `${type} ${name}`),
    dropWithDependants,
    dropMembers(RECORDS),
    mergeNames(["type"], ["property"]),
    dropTypeParameters("Object"),
    ...replaceTypes("Object"),
  ],
};
