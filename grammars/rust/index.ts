import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Roles } from "../../src/syntax/roles.js";
import { child, type Node, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { bracedSpacing } from "../shared/braces.js";
import type { FunctionTable } from "../shared/declarations.js";
import { dropWithDependants } from "../shared/dependants.js";
import { isOperatedOn } from "../shared/expressions.js";
import { typeRewrites } from "../shared/generics.js";
import { localsToParameters } from "../shared/locals.js";
import { mergeNames } from "../shared/merging.js";
import { liftMethods } from "../shared/methods.js";
import { dissolveWrappers, dropMembers } from "../shared/records.js";
import { dropResults } from "../shared/results.js";
import { bodiesIn, sharedRewrites } from "../shared/rewrites.js";
import { dropStages } from "../shared/stages.js";
import { typedTracedPasses } from "../traced/typed.js";
import { withAttributes } from "./attributes.js";
import { useBuiltIns } from "./built-ins.js";
import { disguise } from "./disguise.js";
import { RUST_RECORDS, RUST_WRAPPERS, widenArms } from "./fields.js";
import { RUST_INSPECTION } from "./inspection.js";
import { liftingOf } from "./methods.js";
import { flattenMods, inlineUses, RUST_MODULES } from "./modules.js";
import { bind, FUNCTIONS } from "./names.js";
import { RUST_PROBING } from "./probes.js";

const FUNCTION_TABLE: FunctionTable = {
  isFunction: ofType(...FUNCTIONS),
  declare: (parameter, value) => `let ${parameter} = ${value};`,
  hasBlockValues: true,
  parametersIn: (node) => {
    const pattern = child(node, "pattern") ?? node;
    return [{ node, name: pattern.type === "identifier" ? pattern : undefined }];
  },
  receiverOf: (method) => child(method, "parameters")?.children.find(ofType("self_parameter"))?.children.at(-1),
  calledNameOf: ({ field, parent }) => (field === "value" ? child(parent, "pattern") : undefined),
};

const ANY_BODY = "{loop{}}";

/** The type of the stand-in `_`, which the parser has no named node for. */
const WILDCARD = "wildcard";

function fits(place: Node, type: string): boolean | undefined {
  const { parent, field } = place;
  if (type === WILDCARD) return field === "pattern" || (parent?.type.endsWith("_pattern") === true && !field);
  // The parser takes statements among items too.
  if (ofType("source_file", "declaration_list")(parent) && /^(?:expression_statement|let_declaration)$/.test(type))
    return false;
  const isStandIn = /^(?:(?:integer|boolean)_literal|(?:unit|loop)_expression)$/.test(type);
  return isStandIn &&
    (isOperatedOn(place) ||
      field === "left" ||
      field === "pattern" ||
      parent?.type.endsWith("_pattern") ||
      parent?.type === "token_tree")
    ? false
    : undefined;
}

const braced = bracedSpacing({
  blocks: "source_file block declaration_list field_declaration_list enum_variant_list match_block".split(" "),
  tight:
    `call_expression field_expression index_expression unary_expression reference_expression try_expression range_expression
    await_expression scoped_identifier scoped_type_identifier scoped_use_list use_list use_wildcard generic_type generic_function
    type_arguments type_parameters lifetime label macro_invocation attribute attribute_item inner_attribute_item closure_parameters
    tuple_struct_pattern reference_pattern reference_type self_parameter visibility_modifier`.split(/\s+/),
});

const spacing: Spacing = (left, right, text) => {
  const isAttached = /^(?:parameters|type_parameters|ordered_field_declaration_list|trait_bounds|:)$/.test(right.type);
  if (isAttached) return "";
  return left.type === "," && !/_list$|^match_block$/.test(left.parent?.type ?? "") ? " " : braced(left, right, text);
};

const ROLES: Roles = {
  block: "block",
  loop: "for_expression while_expression loop_expression",
  return: "return_expression",
  conditional: "if_expression",
  assignment: "assignment_expression compound_assignment_expr",
  call: "call_expression",
  member: "field_expression",
  indexing: "index_expression",
  primary:
    "call_expression char_literal string_literal macro_invocation parenthesized_expression scoped_identifier tuple_expression array_expression",
  holder: "arguments parenthesized_expression let_declaration block",
  entry: "field_initializer shorthand_field_initializer field_pattern",
  typeParameters: "type_parameters",
  typeArguments: "type_arguments",
};

export const RUST: LanguageDefinition = {
  name: "rust",
  extensions: [".rs"],
  parser: "rust",
  roles: ROLES,
  // The stand-ins that the grammar's rules would give seldom have the right type. An endless loop fits any type.
  standIns: [
    [WILDCARD, "_"],
    ["block", "{}"],
    ["integer_literal", "0"],
    ["loop_expression", "loop{}"],
    ["boolean_literal", "true"],
    ["block", "{loop{}}"],
    ["primitive_type", "u8"],
  ],
  atoms: ["string_literal", "raw_string_literal", "char_literal", "token_tree", "line_comment", "block_comment"],
  prose: ["string_content", "doc_comment"],
  ifEmptied: (list) =>
    list.type === "use_list" ? (list.parent?.field === "argument" ? list.parent.parent : list.parent) : undefined,
  disguise,
  fits,
  complete: withAttributes,
  probing: RUST_PROBING,
  builtIns: /^(?:_|Self|Sized|Option|Some|None|\w+!)$/,
  inspection: RUST_INSPECTION,
  bind,
  spacing,
  flatten: flattening(RUST_MODULES),
  configuration: /^Cargo\.(?:toml|lock)$|^rust-toolchain/,
  passes: [
    ...sharedRewrites("rust", FUNCTION_TABLE, ANY_BODY),
    ...typedTracedPasses(bodiesIn("rust", FUNCTION_TABLE), ANY_BODY, (value) => value),
    dropResults(FUNCTIONS, "return_type"),
    ...typeRewrites("u8"),
    localsToParameters(["function_item"], (name, type) => `${name}: ${type}`),
    inlineUses,
    dropStages,
    dropWithDependants,
    dropMembers(RUST_RECORDS),
    liftMethods("function_item", liftingOf),
    useBuiltIns,
    dissolveWrappers(RUST_WRAPPERS),
    mergeNames(["type"], ["function"], ["variant"], ["property"]),
    widenArms,
    flattenMods,
    ...modulePasses(RUST_MODULES),
  ],
};
