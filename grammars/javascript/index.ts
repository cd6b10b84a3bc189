import type { LanguageDefinition } from "../../src/passes/definition.js";
import type { Spacing } from "../../src/syntax/grammar.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { flattening } from "../modules/flatten.js";
import { modulePasses } from "../modules/passes.js";
import { emptyFunctions } from "../shared/bodies.js";
import { bracedSpacing } from "../shared/braces.js";
import { isBlock, isOperatedOn, isStatement, isTight } from "../shared/expressions.js";
import { IDIOMS } from "../shared/idioms.js";
import { inlineFunctions } from "../shared/inlining.js";
import { dropParameters } from "../shared/parameters.js";
import { retainersOf } from "../shared/retained.js";
import { moveCalls } from "../shared/sinks.js";
import { dropWithUses, inlineVariables, mergeVariables, propagateValues } from "../shared/variables.js";
import { carveFunctions } from "../traced/carve-functions.js";
import { TRACED_PASSES } from "../traced/index.js";
import { announceCalls } from "./announce.js";
import { carveCalls, carveOperations } from "./carve.js";
import { functionBodies, JS_FUNCTIONS, makeArrows, unwrapAsync } from "./functions.js";
import {
  callCallbacks,
  directCalls,
  plainKeys,
  plainParameters,
  unboxCollections,
  unrollLoops,
  unwrapCallbacks,
  unwrapPatterns,
} from "./indirection.js";
import { freeProperties, inlineProperties, mergeClasses, selectItems, unwrapClasses } from "./members.js";
import { skipBarrels } from "./modules/barrels.js";
import { JS_MODULES } from "./modules/index.js";
import { isImportOrExport } from "./modules/interface.js";
import { dropManifest } from "./modules/manifest.js";
import { bind, FUNCTIONS, isFunction } from "./names.js";
import { JS_PROBING } from "./probes.js";
import { dropSemicolons, flattenConditions, foldConstants, plainDeclarations, spellPatterns } from "./values.js";

const LOOPS = ["for_statement", "for_in_statement", "while_statement", "do_statement"];
/** What cannot start a statement that is an expression. */
const MISLEADING = /^(?:\{|(?:async\s+)?function\s*\*?\s*\(|class\s*(?:\{|extends\b))/;

const isExpressionType = (type: string): boolean =>
  /_expression$|_function$|^(?:identifier|number|string|template_string|regex|array|object|class|this|true|false|null|undefined)$/.test(
    type,
  );
const startOf = (node: Node, text: string): string => text.slice(node.start, node.start + 40);

/** Children that the rules call optional, though their parent needs them, and the other way round. */
function isOptional(node: Node): boolean | undefined {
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
function ifEmptied(list: Node): Node | undefined {
  const isNames = ofType("named_imports", "export_clause", "import_clause")(list);
  if (list.type === "named_imports" && namedChildren(list.parent).length > 1) return list;
  return isNames ? closest(list, isImportOrExport) : undefined;
}

function fits(place: Node, type: string): boolean | undefined {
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

function adapt(place: Node, node: Node, text: string): readonly [string, string] | undefined {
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
function isFault(node: Node, text: string): boolean {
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

const spacing: Spacing = (left, right, text) => {
  const { type } = left.parent as Node;
  if (left.type === "hash_bang_line") return "\n";
  if (type === "unary_expression")
    return /\w/.test(left.type) || /^(?:--|\+\+)$/.test(left.type + text.charAt(right.start)) ? " " : "";
  if (right.type === "type_annotation" || (right.field === "parameters" && left.field === "name")) return "";
  if (right.type === ":" && type !== "ternary_expression") return "";
  return left.type === ":" && type === "type_annotation" ? " " : braced(left, right, text);
};

export const JAVASCRIPT: LanguageDefinition = {
  name: "js",
  extensions: [".js", ".mjs", ".cjs", ".jsx"],
  parser: "javascript",
  blocks: ["program", "statement_block"],
  standIns: [
    ["number", "0"],
    ["identifier", "a"],
    ["number", "1"],
    ["array", "[]"],
    ["empty_statement", ";"],
    ["statement_block", "{}"],
  ],
  atoms: ["string", "template_string", "regex", "jsx_element", "jsx_self_closing_element"],
  prose: ["string_fragment", "regex_pattern", "regex_flags", "jsx_text"],
  confined: {
    return_statement: FUNCTIONS,
    yield_expression: FUNCTIONS,
    super: ["method_definition"],
    private_property_identifier: ["class_body"],
    break_statement: [...LOOPS, "switch_statement", "labeled_statement"],
    continue_statement: LOOPS,
  },
  opaque: /\/\*[\s\S]*?\*\/|(?<![:\\])\/\/.*|(?<!\\)".*?(?<!\\)(?:\\\\)*"|(?<!\\)'.*?(?<!\\)(?:\\\\)*'/,
  // V8's `%Native(…)` reads as the call of a function whose name starts with a dollar sign.
  disguise: (view) =>
    view.replace(/(?<![\w$\]] ?|\))%(?=_?[A-Z]\w*\()|(?<=\b(?:return|await|yield|typeof|else|do) )%(?=_?[A-Z])/g, "$"),
  isOptional,
  ifEmptied,
  fits,
  adapt,
  isFault,
  bind,
  spacing,
  retainers: retainersOf,
  probing: JS_PROBING,
  flatten: flattening(JS_MODULES),
  configuration:
    /^(?:package(?:-lock)?|[jt]sconfig(?:\.[\w-]+)*|deno)\.json$|\.config\.[cm]?[jt]s$|^\.\w+rc(?:\.\w+)?$/,
  passes: [
    ...modulePasses(JS_MODULES),
    skipBarrels(JS_MODULES),
    dropManifest,
    ...TRACED_PASSES,
    carveCalls,
    carveFunctions,
    carveOperations,
    emptyFunctions(functionBodies, "{}"),
    dropWithUses(["variable"]),
    inlineFunctions(JS_FUNCTIONS),
    dropParameters(JS_FUNCTIONS),
    inlineVariables,
    propagateValues,
    inlineProperties,
    selectItems,
    freeProperties,
    mergeVariables(
      () => "",
      (name) => closest(name, ofType("statement_block", ...FUNCTIONS)),
    ),
    foldConstants,
    spellPatterns,
    plainDeclarations,
    unwrapAsync,
    unwrapClasses,
    mergeClasses,
    unrollLoops,
    unwrapCallbacks,
    callCallbacks,
    unwrapPatterns,
    directCalls,
    plainKeys,
    plainParameters,
    unboxCollections,
    ...IDIOMS,
    makeArrows,
    flattenConditions,
    moveCalls,
    announceCalls,
    dropSemicolons,
  ],
};
