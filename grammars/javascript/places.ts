// What may stand where in JavaScript, beyond what the parser's rules say.
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { isBlock, isOperatedOn, isStatement, isTight } from "../shared/expressions.js";
import { isImportOrExport } from "./modules/interface.js";
import { isFunction } from "./names.js";

export const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
/** What cannot start a statement that is an expression. */
const MISLEADING = /^(?:\{|(?:async\s+)?function\s*\*?\s*\(|class\s*(?:\{|extends\b))/;

const isExpressionType = (type: string): boolean =>
  /_expression$|_function$|^(?:identifier|number|string|template_string|regex|array|object|class|this|true|false|null|undefined)$/.test(
    type,
  );
const startOf = (node: Node, text: string): string => text.slice(node.start, node.start + 40);

/** Children that the rules call optional, though their parent needs them, and the other way round. */
export function isOptional(node: Node): boolean | undefined {
  const parent = node.parent as Node;
  if (node.type === "optional_chain") return false;
  switch (parent.type) {
    case "catch_clause":
    case "export_statement":
    case "import_statement":
    case "jsx_expression":
    case "jsx_closing_element":
      return false;
    case "jsx_self_closing_element":
      return node.field === "attribute";
    case "try_statement":
      return node.field !== "body" && namedChildren(parent).length > 2;
    case "for_statement":
      return node.field !== "body" && !isStatement(node);
    case "variable_declarator":
      return node.field === "value"
        ? parent.parent?.children[0]?.type !== "const" && parent.children[0]?.type === "identifier"
        : undefined;
    case "formal_parameters":
      return !parent.parent?.children.some(ofType("set"));
    default:
      return undefined;
  }
}

/** An import or an export of nothing is of no use. */
export function ifEmptied(list: Node): Node | undefined {
  const isNames = ofType("named_imports", "export_clause", "import_clause")(list);
  if (list.type === "named_imports" && namedChildren(list.parent).length > 1) return list;
  return isNames ? closest(list, isImportOrExport) : undefined;
}

export function fits(place: Node, type: string): boolean | undefined {
  const parent = place.parent as Node;
  if (parent.type === "export_statement" && place.field === "declaration") return type.endsWith("_declaration");
  if (parent.type === "for_statement" && place.field !== "body")
    return isStatement(place) ? type === "empty_statement" : isExpressionType(type);
  if (/^(?:lexical|class)_declaration$/.test(type) && !isBlock(parent)) return false;
  if (type === "array" && parent.type === "update_expression") return false;
  if (type === "number" && (isOperatedOn(place) || place.field === "key" || place.field === "name")) return false;
  if (place.field === "key" || place.field === "property" || (parent.type.startsWith("jsx_") && place.field === "name"))
    return false;
  // `f(a, b)` → `(a, b)`
  if (type === "arguments" && place.field !== "arguments")
    return isExpressionType(place.type) && place.field !== "left" && !isOperatedOn(place);
  if (type === "sequence_expression" && parent.type === "arguments") return true;
  return undefined;
}

/** Whether a statement that ends where `place` does would need a semicolon. */
const needsSemicolon = (place: Node, text: string): boolean =>
  !/^[ \t]*(?:[\r\n}]|<\/|$)/.test(text.slice(place.end, place.end + 40));

export function adapt(place: Node, node: Node, text: string): readonly [string, string] | undefined {
  const isValue = isExpressionType(node.type) && node.field !== "name" && node.field !== "left";
  const misleads = isValue && MISLEADING.test(startOf(node, text));
  if (
    isStatement(place) &&
    place.field !== "declaration" &&
    place.field !== "initializer" &&
    !(place.field === "body" && !LOOPS.includes(place.parent?.type ?? "") && !isBlock(place.parent))
  ) {
    const end = needsSemicolon(place, text) ? ";" : "";
    if (isStatement(node)) return end !== "" && !/[;}]/.test(text.charAt(node.end - 1)) ? ["", end] : undefined;
    if (
      !isValue ||
      node.children.length === 0 ||
      node.parent?.type === "expression_statement" ||
      place.type === "expression_statement"
    )
      return undefined;
    return misleads ? ["(", `)${end}`] : ["", end];
  }
  if (
    !isValue ||
    !isExpressionType(place.type) ||
    place.field === "left" ||
    (place.field === "condition" && place.parent?.type !== "ternary_expression")
  )
    return undefined;
  const opensStatement =
    closest(place, (outer) => outer.start < place.start || outer.type === "expression_statement")?.start ===
    place.start;
  const breaksUp = isOperatedOn(place) && !isTight(node) && isFunction(node);
  return (misleads && (opensStatement || place.parent?.type === "arrow_function")) || breaksUp ? ["(", ")"] : undefined;
}

/** The errors that the parser lets through and that edits often make. */
export function isFault(node: Node, text: string): boolean {
  switch (node.type) {
    case "expression_statement":
      return MISLEADING.test(startOf(node, text));
    case "variable_declarator":
      return (
        !child(node, "value") && (node.parent?.children[0]?.type === "const" || node.children[0]?.type !== "identifier")
      );
    case "try_statement":
      return namedChildren(node).length < 2;
    case "update_expression":
      return !/^(?:identifier|(?:member|subscript|parenthesized|non_null)_expression)$/.test(
        child(node, "argument")?.type ?? "",
      );
    case "identifier":
      return /^(?:function|class|var|const|if|else|for|while|do|return|new|try|catch|finally|switch|case|in|instanceof|typeof|throw)$/.test(
        text.slice(node.start, node.end),
      );
    default:
      return false;
  }
}
