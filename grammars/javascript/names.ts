import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding, Declaration } from "../../src/syntax/names.js";
import { type Binder, nearestScope, type Scope } from "../../src/syntax/scopes.js";
import { child, closest, FILE, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { moduleBindings, projectAround } from "../modules/project.js";
import { withMarkupUses } from "./modules/components.js";
import { JS_MODULES } from "./modules/index.js";
import { isImportOrExport } from "./modules/interface.js";
import { linked } from "./modules/link.js";

export const FUNCTIONS = [
  "function_declaration",
  "generator_function_declaration",
  "function_expression",
  "generator_function",
  "arrow_function",
  "method_definition",
];
export const isFunction = ofType(...FUNCTIONS);
/** Its name belongs to the scope around it, and its parameters to its own. */
const isNamedDeclaration = ofType(
  "function_declaration",
  "generator_function_declaration",
  "function_signature",
  "class_declaration",
  "abstract_class_declaration",
  "interface_declaration",
  "type_alias_declaration",
  "enum_declaration",
  "internal_module",
);
const SCOPES = new Set([
  ...FUNCTIONS,
  ...`statement_block for_statement for_in_statement catch_clause class switch_body function_type constructor_type call_signature
    construct_signature method_signature abstract_method_signature index_signature conditional_type`.split(/\s+/),
]);

/** A module has a scope of its own, where scripts share one. */
function isModule({ type, children, parent, start, end }: Node, text: string): boolean {
  if (type !== "program") return false;
  return (
    children.some(isImportOrExport) || (parent?.type === FILE && /\brequire\(|\bexports\b/.test(text.slice(start, end)))
  );
}

const opensScope = (node: Node, text: string): boolean =>
  SCOPES.has(node.type) || isNamedDeclaration(node) || isModule(node, text);
const isVariable = ofType(
  "identifier",
  "type_identifier",
  "shorthand_property_identifier",
  "shorthand_property_identifier_pattern",
);
const isProperty = ofType("property_identifier", "private_property_identifier");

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
  const declared = declaration.parent?.type === "ambient_declaration" ? declaration.parent : declaration;
  return declared.parent?.type === "export_statement" ? declared.parent : declared;
}

interface Site {
  readonly home: Scope;
  readonly kind?: string;
  readonly whole?: Node | undefined;
  readonly value?: Node | undefined;
}

/** An import goes with its statement where it is the only one. */
function importedAt(item: Node, home: Scope): Site {
  const statement = closest(item, ofType("import_statement"));
  const isAlone = (node: Node): boolean =>
    node === statement ||
    node.parent === statement ||
    (namedChildren(node.parent).length === 1 && isAlone(node.parent as Node));
  return { home, kind: "import", whole: isAlone(item) ? statement : item };
}

/** The type that an alias or an interface stands for. */
const typeValueOf = (owner: Node): Node | undefined =>
  owner.children.some(ofType("extends_type_clause")) ? undefined : (child(owner, "value") ?? child(owner, "body"));

/** The scope that a name is declared in and what goes with it, or undefined for a use. */
function declared(name: Node, scope: Scope): Site | undefined {
  let target = name;
  while (isInPattern(target)) target = target.parent as Node;
  const [owner, { field }] = [target.parent as Node, target];
  const homeOf = (keyword: Node | undefined): Scope =>
    keyword?.type === "var" ? nearestScope(scope, (node) => isFunction(node) || node.type === "program") : scope;
  if (owner.type === "variable_declarator" && field === "name") {
    const part = name.parent?.type === "object_pattern" ? name : undefined;
    return { home: homeOf(owner.parent?.children[0]), whole: target === name ? wholeOf(owner) : part };
  }
  if (owner.type === "for_in_statement" && field === "left")
    return child(owner, "kind") && { home: homeOf(child(owner, "kind")) };
  if (owner.type === "formal_parameters" || field === "parameter") return { home: scope };
  if (field === "name" && isNamedDeclaration(owner)) {
    const site = { home: scope.parent ?? scope, whole: wholeOf(owner) };
    return /^(?:interface|type_alias)_/.test(owner.type) ? { ...site, kind: "type", value: typeValueOf(owner) } : site;
  }
  if (field === "name" && (isFunction(owner) || owner.type === "class")) return { home: scope };
  if (
    ofType("type_parameter", "mapped_type_clause", "index_signature")(owner)
      ? field === "name"
      : owner.type === "infer_type" && owner.children[1] === name
  )
    return {
      home: owner.type === "infer_type" ? nearestScope(scope, ofType("conditional_type")) : scope,
      kind: "parameter",
    };
  if (ofType("import_specifier", "namespace_import")(owner)) return importedAt(owner, scope);
  return ofType("import_clause", "import_require_clause")(owner) ? importedAt(name, scope) : undefined;
}

/** Whether an identifier is only what another module calls something. */
function isForeign({ parent, field }: Node): boolean {
  if (parent?.type === "import_specifier") return field === "name" && child(parent, "alias") !== undefined;
  if (parent?.type === "export_specifier")
    return field === "alias" || child(parent.parent?.parent, "source") !== undefined;
  return parent?.type === "namespace_export" || (parent?.type === "nested_type_identifier" && field === "name");
}

/** In JSX, a name that starts with a small letter is an element's, and any other a variable's. */
const isTagName = ({ parent, field }: Node): boolean => field === "name" && parent?.type.startsWith("jsx_") === true;

const withComponentName = (binding: Binding): Binding =>
  binding.uses.some(isTagName) ? { ...binding, keepsName: true } : binding;

/** What gives a property its value, if `name` is the property there: a member of an object or a class, or an assignment. */
function propertyDefinitionOf(name: Node): Node | undefined {
  const parent = name.parent as Node;
  if (
    [
      "pair",
      "method_definition",
      "field_definition",
      "public_field_definition",
      "property_signature",
      "method_signature",
    ].includes(parent.type)
  )
    return parent;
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
    if (isForeign(node) || (isTagName(node) && /^[a-z]/.test(name))) return;
    const site = declared(node, scope);
    if (site)
      binder.declare(site.home, name, site.kind ?? "variable", { name: node, whole: site.whole, value: site.value });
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

/** Properties are linked by name alone, so one of several that give a value may go. So may an overload's signature. */
function withRedundancy(binding: Binding): Binding {
  if (binding.declarations.length < 2) return binding;
  const isRedundant = ({ name }: Declaration): boolean =>
    binding.kind === "property" || name.parent?.type === "function_signature";
  return { ...binding, declarations: binding.declarations.map((each) => ({ ...each, redundant: isRedundant(each) })) };
}

/** Variables are resolved by scope, and followed through imports. */
export function bind(context: BindContext): Binding[] {
  const [bindings, [first]] = [
    context.resolve({ opensScope, meet }).map(withRedundancy).map(withComponentName),
    context.roots,
  ];
  if (!first) return bindings;
  const project = projectAround(first, JS_MODULES, context);
  return [...withMarkupUses(linked(bindings, project), project), ...moduleBindings(JS_MODULES, context)];
}
