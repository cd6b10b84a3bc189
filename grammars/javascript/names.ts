import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import { type Binder, nearestScope, type Scope } from "../../src/syntax/scopes.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";

export const FUNCTIONS = [
  "function_declaration",
  "generator_function_declaration",
  "function_expression",
  "generator_function",
  "arrow_function",
  "method_definition",
];
export const isFunction = ofType(...FUNCTIONS);
const opensScope = ofType(
  ...FUNCTIONS,
  "statement_block",
  "for_statement",
  "for_in_statement",
  "catch_clause",
  "class",
  "switch_body",
);
const isVariable = ofType(
  "identifier",
  "type_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
);
const isProperty = ofType("property_identifier", "private_property_identifier");
const isNamedDeclaration = ofType(
  "class_declaration",
  "abstract_class_declaration",
  "interface_declaration",
  "type_alias_declaration",
  "enum_declaration",
);

/** Whether `node` is a part of its parent's pattern that takes a value. */
function isInPattern({ parent, field }: Node): boolean {
  if (parent?.type === "pair_pattern") return field === "value";
  if (parent?.type.endsWith("assignment_pattern")) return field === "left";
  return (
    parent?.type.endsWith("_pattern") === true || (parent?.type.endsWith("_parameter") === true && field === "pattern")
  );
}

/** A declarator's whole statement, where it is the only one. An exported declaration goes with its `export`. */
function wholeOf(node: Node): Node {
  const declaration =
    node.type === "variable_declarator" && namedChildren(node.parent).length === 1 ? (node.parent as Node) : node;
  return declaration.parent?.type === "export_statement" ? declaration.parent : declaration;
}

/** The scope that a name is declared in and what goes with it, or undefined for a use. */
function declared(name: Node, scope: Scope): { home: Scope; whole?: Node | undefined } | undefined {
  let target = name;
  while (isInPattern(target)) target = target.parent as Node;
  const [owner, { field }] = [target.parent as Node, target];
  const homeOf = (keyword: Node | undefined): Scope =>
    keyword?.type === "var" ? nearestScope(scope, isFunction) : scope;
  if (owner.type === "variable_declarator" && field === "name") {
    const part = name.parent?.type === "object_pattern" ? name : undefined;
    return { home: homeOf(owner.parent?.children[0]), whole: target === name ? wholeOf(owner) : part };
  }
  if (owner.type === "for_in_statement" && field === "left")
    return child(owner, "kind") && { home: homeOf(child(owner, "kind")) };
  if (owner.type === "formal_parameters" || field === "parameter") return { home: scope };
  if (field === "name" && owner.type.endsWith("function_declaration"))
    return { home: scope.parent ?? scope, whole: wholeOf(owner) };
  if (field === "name" && isNamedDeclaration(owner)) return { home: scope, whole: wholeOf(owner) };
  if (field === "name" && (isFunction(owner) || owner.type === "class")) return { home: scope };
  if (owner.type === "import_specifier")
    return (child(owner, "alias") ?? name) === name ? { home: scope, whole: owner } : undefined;
  return owner.type === "import_clause" || owner.type === "namespace_import" ? { home: scope } : undefined;
}

/** What gives a property its value, if `name` is the property there: a member of an object or a class, or an assignment. */
function propertyDefinitionOf(name: Node): Node | undefined {
  const parent = name.parent as Node;
  if (["pair", "method_definition", "field_definition", "public_field_definition"].includes(parent.type)) return parent;
  const statement = parent.parent?.parent;
  return parent.field === "left" &&
    parent.parent?.type === "assignment_expression" &&
    statement?.type === "expression_statement"
    ? statement
    : undefined;
}

function meet(node: Node, scope: Scope, binder: Binder): void {
  const name = binder.text.slice(node.start, node.end);
  if (isVariable(node)) {
    const site = declared(node, scope);
    if (site) binder.declare(site.home, name, "variable", { name: node, whole: site.whole });
    else binder.use(scope, name, "variable", node);
  } else if (isProperty(node)) {
    const whole = propertyDefinitionOf(node);
    if (whole) binder.declare(binder.global, `.${name}`, "property", { name: node, whole }, name === "constructor");
    else binder.use(scope, `.${name}`, "property", node);
  } else if (node.type === "statement_identifier") {
    if (node.parent?.type === "labeled_statement")
      binder.declare(scope, `:${name}`, "label", { name: node, whole: undefined });
    else binder.use(scope, `:${name}`, "label", node);
  }
}

/** Variables are resolved by scope. Properties are linked by name alone, so one of several that give a value may go. */
export const bind = ({ resolve }: BindContext): Binding[] =>
  resolve({ opensScope, meet }).map((binding) =>
    binding.kind === "property" && binding.declarations.length > 1
      ? { ...binding, declarations: binding.declarations.map((declaration) => ({ ...declaration, redundant: true })) }
      : binding,
  );
