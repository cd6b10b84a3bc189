import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Roles } from "../../src/syntax/roles.js";
import { child, type Node, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { emptyFunctions } from "../shared/bodies.js";
import { bracedSpacing } from "../shared/braces.js";
import { isOperatedOn, isStatement } from "../shared/expressions.js";
import { IDIOMS } from "../shared/idioms.js";
import { inlineFunctions } from "../shared/inlining.js";
import { mergeVariables } from "../shared/merging.js";
import { dropParameters } from "../shared/parameters.js";
import { moveCalls } from "../shared/sinks.js";
import { dropWithUses, inlineVariables, propagateValues } from "../shared/variables.js";
import { TRACED_PASSES } from "../traced/index.js";
import { carveMain } from "./carve-main.js";
import { declaratorsOf, isAtFileLevel, isRecord, nameIn, typeOf } from "./declarators.js";
import { C_FUNCTIONS, functionBodies, makeParameters } from "./functions.js";
import { C_MODULES, inlineIncludes } from "./includes.js";
import { C_INSPECTION } from "./inspection.js";
import { dropHeaders } from "./library.js";
import { bind } from "./names.js";
import { expandMacros, resolveConditions } from "./preprocessor.js";
import { printArguments } from "./printing.js";
import { C_PROBING } from "./probes.js";
import { PROGRAM_PASSES } from "./programs.js";
import { disguise, implied, OPAQUE, refine } from "./reading.js";
import {
  dissolveFields,
  dropFields,
  dropIndirection,
  implyInt,
  inlineRecords,
  inlineTypedefs,
  nameRecords,
  plainTypes,
} from "./types.js";
import { scopeOf, typedConstants } from "./values.js";

const LOOPS = ["for_statement", "while_statement", "do_statement", "for_range_loop"];
const isExpression = ({ type }: Node): boolean => /_expression$|^identifier$|_literal$/.test(type);
const isCode = (type: string): boolean => type.endsWith("_statement");
const isStatementExpression = (node: Node): boolean =>
  node.type === "compound_statement" && node.parent?.type === "parenthesized_expression";

/** The parser takes it for a call. */
const isStaticAssertion = ({ start }: Node, text: string): boolean =>
  ["static_assert", "_Static_assert"].some((word) => text.startsWith(word, start));

/** Children that the rules call optional, though their parent needs them, and the other way round. */
function isOptional(node: Node): boolean | undefined {
  const parent = node.parent as Node;
  switch (parent.type) {
    case "preproc_arg":
    case "conditional_expression":
    case "expression_statement":
    case "char_literal":
      return false;
    case "for_statement":
      // A declaration holds the loop's first semicolon, so it becomes an empty statement.
      return node.type === "declaration" ? false : undefined;
    case "declaration":
      return node.field === "declarator" && child(child(parent, "type"), "body") ? true : undefined;
    case "field_declaration":
      return node.field === "declarator"
        ? declaratorsOf(parent).length > 1 || parent.children.some(ofType("bitfield_clause"))
        : undefined;
    default:
      return isRecord(parent) && node.field
        ? child(parent, "name") !== undefined && child(parent, "body") !== undefined
        : undefined;
  }
}

function fits(place: Node, type: string): boolean | undefined {
  if (
    place.parent?.type === "preproc_arg" ||
    (place.parent?.type === "init_declarator" && place.field === "declarator" && type === "init_declarator")
  )
    return false;
  if (isCode(type) && isAtFileLevel(place)) return false;
  if (place.type === "declaration" && place.parent?.type === "for_statement") return type === "expression_statement";
  // The only name that fits a declarator is the one inside it.
  if (place.field === "declarator" && type.endsWith("identifier")) return false;
  if (type === "primitive_type" && place.field !== "type") return false;
  // A block is a value only inside its parentheses, where it has to stay a block.
  if (isStatementExpression(place)) return type === "compound_statement";
  if (type === "compound_statement" && isExpression(place)) return false;
  if (type === "number_literal" && isOperatedOn(place)) return false;
  if (place.type === "parenthesized_expression" && place.field === "condition" && type === place.type) return false;
  return type === "case_statement" && place.type !== type ? false : undefined;
}

function adapt(place: Node, node: Node): readonly [string, string] | undefined {
  if (place.field === "declarator" && node === nameIn(place))
    return place.parent?.type === "function_definition" ? undefined : ["", ""];
  // `f(a, b)` → `(a, b)`
  if (node.type === "argument_list" && node.parent === place && node.children.length > 3) return ["", ""];
  if (
    !isStatement(place) ||
    isAtFileLevel(place) ||
    (place.field === "body" && place.parent?.type === "function_definition")
  )
    return undefined;
  const isWholeExpression =
    isExpression(node) && node.field !== "declarator" && node.parent?.type !== "expression_statement";
  return isWholeExpression &&
    place.type !== "expression_statement" &&
    !isStatementExpression(place) &&
    node.children.length > 0
    ? ["", ";"]
    : undefined;
}

const braced = bracedSpacing({
  blocks: ["translation_unit", "compound_statement", "field_declaration_list", "declaration_list", "case_statement"],
  tight:
    `call_expression field_expression subscript_expression unary_expression update_expression pointer_expression cast_expression
    sizeof_expression function_declarator array_declarator pointer_declarator abstract_pointer_declarator abstract_array_declarator
    initializer_list field_designator bitfield_clause compound_literal_expression attribute_specifier`.split(/\s+/),
});

const spacing: Spacing = (left, right, text) => {
  const isDirective = (node: Node | undefined): boolean => node?.type.startsWith("preproc_") === true;
  if (isDirective(left.parent)) return undefined;
  if (isDirective(left) || isDirective(right)) return "\n";
  return left.type === "," ? " " : braced(left, right, text);
};

const ROLES: Roles = {
  block: "compound_statement case_statement",
  loop: "for_statement while_statement do_statement",
  return: "return_statement",
  branch: "if_statement",
  conditional: "conditional_expression",
  assignment: "assignment_expression",
  update: "update_expression",
  call: "call_expression",
  member: "field_expression",
  indexing: "subscript_expression",
  sequence: "comma_expression",
  primary: "call_expression char_literal string_literal parenthesized_expression",
  holder: "argument_list parenthesized_expression return_statement init_declarator initializer_list",
};

export const C: LanguageDefinition = {
  name: "c",
  extensions: [".c", ".h", ".i"],
  parser: "c",
  roles: ROLES,
  standIns: [
    ["number_literal", "0"],
    ["number_literal", "1"],
    ["expression_statement", ";"],
    ["compound_statement", "{}"],
    ["primitive_type", "int"],
  ],
  blocks: ["translation_unit", "declaration_list"],
  atoms: ["string_literal", "char_literal", "preproc_arg"],
  prose: ["string_content", "preproc_arg"],
  confined: {
    break_statement: [...LOOPS, "switch_statement"],
    continue_statement: LOOPS,
    case_statement: ["switch_statement"],
  },
  opaque: OPAQUE,
  preprocessor: ["cc", "-E", "-P", "-x", "c"],
  disguise,
  implied,
  refine,
  isOptional,
  fits,
  adapt,
  isFault: (node, text) =>
    isCode(node.type) && node.children.length > 1 && isAtFileLevel(node) && !isStaticAssertion(node, text),
  builtIns: /^(?:__\w+|_[A-Z]\w*|int|char|float|double|void)$/,
  bind,
  spacing,
  inspection: C_INSPECTION,
  probing: C_PROBING,
  flatten: flattening(C_MODULES),
  passesIfExecuted: (usual) => [...usual.filter((pass) => pass !== implyInt), ...PROGRAM_PASSES],
  passes: [
    ...TRACED_PASSES,
    carveMain,
    printArguments,
    emptyFunctions(functionBodies, "{}"),
    dropWithUses(["function", "variable", "field"]),
    resolveConditions,
    expandMacros,
    ...modulePasses(C_MODULES),
    inlineIncludes,
    inlineFunctions(C_FUNCTIONS),
    dropParameters(C_FUNCTIONS),
    inlineVariables,
    mergeVariables(typeOf, scopeOf),
    propagateValues,
    moveCalls,
    typedConstants,
    plainTypes,
    inlineTypedefs,
    inlineRecords,
    dropFields,
    dissolveFields,
    dropIndirection,
    makeParameters,
    nameRecords,
    implyInt,
    dropHeaders,
    ...IDIOMS,
  ],
};
