// How a JavaScript result is laid out.
import type { Spacing } from "../../src/syntax/grammar.js";
import type { Node } from "../../src/syntax/tree.js";
import { bracedSpacing } from "../shared/braces.js";

const braced = bracedSpacing({
  blocks: [
    "program",
    "statement_block",
    "class_body",
    "switch_body",
    "switch_case",
    "switch_default",
    "interface_body",
  ],
  tight:
    `call_expression member_expression subscript_expression update_expression new_expression spread_element rest_pattern
    type_annotation type_arguments type_parameters generic_type array_type non_null_expression`.split(/\s+/),
});

export const spacing: Spacing = (left, right, text) => {
  const { type } = left.parent as Node;
  if (left.type === "hash_bang_line") return "\n";
  if (type === "unary_expression")
    return /\w/.test(left.type) || /^(?:--|\+\+)$/.test(left.type + text.charAt(right.start)) ? " " : "";
  if (right.type === "type_annotation" || (right.field === "parameters" && left.field === "name")) return "";
  if (right.type === ":" && type !== "ternary_expression") return "";
  return left.type === ":" && type === "type_annotation" ? " " : braced(left, right, text);
};
