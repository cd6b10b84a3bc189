import type { LanguageDefinition } from "../../src/passes/definition.js";
import { dropKeywords } from "../../src/passes/keywords.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import { child, closest, type Node, ofType } from "../../src/syntax/tree.js";
import { TS_DISGUISES } from "../javascript/disguise.js";
import { JAVASCRIPT } from "../javascript/index.js";
import { disguising } from "../shared/disguises.js";
import { typeRewrites } from "../shared/generics.js";
import { mergeNames } from "../shared/merging.js";
import { TS_PROBING } from "./probes.js";
import { dropSignatureParameters } from "./signatures.js";
import { stripTypes } from "./strip.js";

/** The rules let `A | B` become `| B`. */
const isOptional = (node: Node, text: string): boolean | undefined =>
  ofType("union_type", "intersection_type")(node.parent) ? false : JAVASCRIPT.isOptional?.(node, text);

const isTight = ofType(
  "lookup_type",
  "tuple_type",
  "nested_type_identifier",
  "nested_identifier",
  "decorator",
  "instantiation_expression",
  "type_assertion",
  "optional_type",
  "rest_type",
);
const isSigned = ofType(
  "call_signature",
  "method_signature",
  "function_declaration",
  "function_signature",
  "method_definition",
  "function_type",
  "arrow_function",
  "function_expression",
);

const spacing: Spacing = (left, right, text) => {
  const parent = left.parent as Node;
  if (left.type === "," && !ofType("interface_body")(parent)) return " ";
  const isMark =
    (right.type === "?" && parent.type !== "conditional_type" && parent.type !== "ternary_expression") ||
    (right.type === "!" && left.named);
  const isAttached =
    (/^type_(?:parameters|arguments)$/.test(right.type) && left.named) || right.type.endsWith("_annotation");
  if (
    isMark ||
    isAttached ||
    isTight(parent) ||
    (isSigned(parent) && right.field === "parameters" && (left.named || left.type === "?"))
  )
    return "";
  if (parent.type === "conditional_type" || (parent.type.endsWith("_annotation") && left.type.endsWith(":")))
    return " ";
  return JAVASCRIPT.spacing?.(left, right, text);
};

const isAmbient = ofType("ambient_declaration");

/** A signature with no body needs `declare` around it, or else the implementation after it. */
function lacksBody(node: Node, text: string): boolean {
  const isMethod = node.type === "method_signature" && node.parent?.type === "class_body";
  if ((!isMethod && node.type !== "function_signature") || closest(node, isAmbient)) return false;
  const item = node.parent?.type === "export_statement" ? node.parent : node;
  const next = item.parent?.children.find(({ named, start }) => named && start >= item.end);
  const nameOf = (of: Node | undefined): string => {
    const name = child(child(of, "declaration") ?? of, "name");
    return name ? text.slice(name.start, name.end) : "";
  };
  return !node.children.some(ofType("?")) && nameOf(next) !== nameOf(node);
}

export const TYPESCRIPT: LanguageDefinition = {
  ...JAVASCRIPT,
  name: "ts",
  extensions: [".ts", ".mts", ".cts"],
  parser: "typescript",
  roles: { ...JAVASCRIPT.roles, typeParameters: "type_parameters", typeArguments: "type_arguments" },
  standIns: [...(JAVASCRIPT.standIns ?? []), ["literal_type", "0"], ["object_type", "{}"], ["predefined_type", "any"]],
  isOptional,
  isFault: (node, text) => lacksBody(node, text) || JAVASCRIPT.isFault?.(node, text) === true,
  disguise: disguising(TS_DISGUISES),
  flawsIn: undefined,
  spacing,
  probing: TS_PROBING,
  passes: [
    ...(JAVASCRIPT.passes ?? []),
    stripTypes,
    dropKeywords,
    dropSignatureParameters,
    mergeNames(["type"]),
    ...typeRewrites("any"),
  ],
};

export const TSX: LanguageDefinition = { ...TYPESCRIPT, name: "tsx", extensions: [".tsx"], parser: "tsx" };
