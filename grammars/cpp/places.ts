// What C++ allows in a node's place, where its node types and C's rules do not say.
import { child, type Node, ofType } from "../../src/syntax/tree.js";
import { C } from "../c/index.js";

export function isOptional(node: Node, text: string): boolean | undefined {
  const parent = node.parent as Node;
  if (node.type === "access_specifier") return true;
  if (node.field === "type" && /(?:declaration|definition|for_range_loop)$/.test(parent.type)) return false;
  switch (parent.type) {
    case "base_class_clause":
      return parent.children.some(ofType(","));
    case "class_specifier":
    case "struct_specifier":
      return node.field === "body"
        ? !parent.children.some(ofType("base_class_clause"))
        : node.field === "name"
          ? false
          : undefined;
    case "template_declaration":
      return node.type === "requires_clause";
    case "template_parameter_list":
      return parent.children.some(ofType(","));
    case "field_initializer":
    case "qualified_identifier":
    case "lambda_capture_initializer":
    case "using_declaration":
    case "dependent_type":
    case "decltype":
    case "sizeof_expression":
    case "labeled_statement":
      return false;
    case "case_statement":
      return node.field !== "value";
    case "function_definition":
      return node.field === "body" ? false : undefined;
    case "parameter_declaration":
      return node.field === "declarator" ? true : undefined;
    case "string_literal":
      return true;
    case "new_expression":
      return node.field === "type" ? false : undefined;
    default:
      return C.isOptional?.(node, text);
  }
}

const declaresFunction = (declaration: Node): boolean => {
  let declarator = child(declaration, "declarator");
  while (declarator && declarator.type !== "function_declarator")
    declarator =
      child(declarator, "declarator") ??
      (declarator.type === "reference_declarator" ? declarator.children[1] : undefined);
  return declarator !== undefined;
};

/** The parser also takes `int f { g(); }`, and a compiler may crash in that body before it objects. */
export const isFault = (node: Node, text: string): boolean =>
  (node.type === "function_definition" && child(node, "declarator")?.type === "identifier") ||
  C.isFault?.(node, text) === true;

const returnsValue = ({ start, end }: Node, text: string): boolean => /\breturn\s*[^;\s]/.test(text.slice(start, end));

const isScope = ofType("translation_unit", "declaration_list", "field_declaration_list", "template_declaration");

const DECLARES =
  /(?:declaration|definition|instantiation|(?:class|struct|union|enum)_specifier|specification)$|^preproc_/;

/** Its operands must be of type `bool` already. */
const isConstraint = ofType(
  "concept_definition",
  "requires_clause",
  "constraint_conjunction",
  "constraint_disjunction",
);

const isCompoundName = ofType("qualified_identifier", "template_type");
/** A name seldom does without its qualifier or its arguments, and that frees nothing. So only a small file tries it. */
const NAMES_CUT_UP_TO = 1000;

export function fits(place: Node, type: string, text: string): boolean | undefined {
  const parent = place.parent as Node;
  const isDeclaredType = place.field === "type" && /(?:declaration|definition|for_range_loop)$/.test(parent.type);
  // A class that is defined here has its own passes.
  if (isDeclaredType && child(place, "body") && !child(parent, "declarator")) return false;
  // Empty braces make a value of any type, where that is not deduced.
  if (type === EMPTY) return ofType("argument_list", "return_statement")(parent) && place.children.length > 0;
  // A function that gives no value must not be made to promise one.
  if (
    type === "primitive_type" &&
    isDeclaredType &&
    parent.type === "function_definition" &&
    !returnsValue(parent, text)
  )
    return false;
  if (type === VOID) return isDeclaredType && declaresFunction(parent);
  if (type === "placeholder_type_specifier") {
    const hasValue = parent.type === "function_definition" || child(parent, "declarator")?.type === "init_declarator";
    return (
      isDeclaredType &&
      (hasValue || parent.type === "for_range_loop" || parent.parent?.parent?.type === "abstract_function_declarator")
    );
  }
  // What a template's parameter takes is known to `plain-arguments`.
  if (parent.type === "template_argument_list" && (type === "number_literal" || type === INT)) return false;
  if (type === INT) return place.type === "type_descriptor";
  if (isScope(parent) && !DECLARES.test(type)) return false;
  if (type === "number_literal" && isConstraint(parent)) return false;
  if (text.length > NAMES_CUT_UP_TO && isCompoundName(place) && /identifier$|^template_/.test(type)) return false;
  if (parent.type === "qualified_identifier" || (place.field === "name" && parent.type.startsWith("template_")))
    return false;
  if (type === "type_descriptor" && place.field === "type" && place.type !== type) return false;
  return C.fits?.(place, type, text);
}

export function adapt(place: Node, node: Node, text: string): readonly [string, string] | undefined {
  // `vector<T> a;` → `T a;`
  if (node.type === "type_descriptor" && place.field === "type") return ["", ""];
  // The semicolon after a class is its template's.
  if (place.type === "template_declaration" && node.parent === place && node.type.endsWith("_specifier"))
    return ["", ";"];
  // `requires a<decltype(f())>` → `requires (f())`
  if (isConstraint(place.parent) && node.type === "call_expression") return ["(", ")"];
  return isScope(place.parent) ? undefined : C.adapt?.(place, node, text);
}

/** Stand-ins that share a node type with others, but fit other places. */
export const VOID = "void type";
export const INT = "int descriptor";
export const EMPTY = "empty braces";
