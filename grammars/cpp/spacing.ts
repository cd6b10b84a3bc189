// How C++ is laid out, where that is not as C is.
import type { Spacing } from "../../src/syntax/grammar.js";
import { isComment, type Node } from "../../src/syntax/tree.js";
import { C } from "../c/index.js";

/** Node types whose children have no space between them. */
const TIGHT =
  /^(?:qualified_identifier|template_(?:type|function|method)|destructor_name|(?:abstract_)?reference_declarator|variadic_declarator|parameter_pack_expansion|decltype|noexcept|field_initializer|compound_literal_expression|lambda_(?:capture_specifier|default_capture)|subscript_argument_list|structured_binding_declarator)$/;

export const spacing: Spacing = (left, right, text) => {
  const { type } = left.parent as Node;
  const isWordy = /[\w$]/.test(text.charAt(left.end - 1)) && /[\w$]/.test(text.charAt(right.start));
  if (isComment(left) || isComment(right)) return undefined;
  if (left.type === "," || isWordy)
    return type.endsWith("declaration_list") || type === "compound_statement" ? "\n" : " ";
  if (type === "namespace_definition" && right.field !== "body") return "";
  if (type === "static_assert_declaration" && right.type === "(") return "";
  if (type === "operator_cast" || (right.type === "..." && type === "base_class_clause")) return "";
  if (right.type === "initializer_list" && left.field === "declarator") return "";
  if (type.startsWith("template_") && type.endsWith("_list")) return "";
  if (type === "variadic_type_parameter_declaration") return right.type === "..." ? "" : " ";
  if (/^(?:abstract_)?function_declarator$/.test(type)) return right.type === "parameter_list" ? "" : " ";
  if (type === "lambda_expression") return right.field === "body" || right.field === "constraint" ? " " : "";
  if (type === "init_declarator" && left.field === "declarator" && right.field === "value") return "";
  if (right.type === "argument_list" || (type === "variadic_parameter_declaration" && right.children.length === 1))
    return "";
  return TIGHT.test(type) ? "" : C.spacing?.(left, right, text);
};
