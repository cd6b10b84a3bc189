import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import type { Binder, Scope } from "../../src/syntax/scopes.js";
import { child, closest, type Node, ofType } from "../../src/syntax/tree.js";
import { withAlternatives } from "../shared/members.js";

export const FUNCTIONS = ["method_declaration", "constructor_declaration", "lambda_expression"];
const isType = ofType(
  "class_declaration",
  "interface_declaration",
  "enum_declaration",
  "record_declaration",
  "annotation_type_declaration",
);
const isScope = ofType(
  ...FUNCTIONS,
  "block",
  "for_statement",
  "enhanced_for_statement",
  "catch_clause",
  "switch_block",
  "try_with_resources_statement",
);
const isParameter = ({ field, parent }: Node): boolean =>
  ofType("inferred_parameters", "type_parameter", "type_pattern", "record_pattern_component")(parent) ||
  field === "parameters" ||
  (field === "name" &&
    /parameter$|^(?:enhanced_for_statement|resource|instanceof_expression)$/.test(parent?.type ?? ""));

/** Types and members are linked by name alone. A field is in reach with no object before it, and so has no key of its own. */
function meet(node: Node, scope: Scope, binder: Binder): void {
  if (!node.type.endsWith("identifier")) return;
  const [name, parent] = [binder.text.slice(node.start, node.end), node.parent as Node];
  const statement = closest(parent, (outer) => outer.type !== "scoped_identifier") as Node;
  const declare = (home: Scope, key: string, kind: string, whole?: Node, value?: Node, external = false): void =>
    binder.declare(home, key, kind, { name: node, whole, value }, external);
  if (ofType("import_declaration", "package_declaration")(statement)) {
    if (statement.children.at(-2) === parent && node.field === "name" && statement.type === "import_declaration")
      declare(binder.global, name, "import", statement);
  } else if (isParameter(node) && !(parent.type === "type_pattern" && node.type === "type_identifier"))
    declare(
      parent.parent?.parent?.type === "record_declaration" && node.type === "identifier" ? binder.global : scope,
      name,
      "parameter",
    );
  else if (node.field === "name" && isType(parent)) declare(binder.global, name, "type", parent);
  else if (node.field === "name" && parent.type.endsWith("constructor_declaration"))
    declare(binder.global, name, "type", parent);
  else if (node.field === "name" && parent.type === "method_declaration") {
    const overrides = /@Override\b/.test(binder.text.slice(parent.start, node.start));
    declare(binder.global, `${name}(`, "property", parent, undefined, name === "main" || overrides);
  } else if (node.field === "name" && parent.type === "enum_constant") declare(binder.global, name, "constant", parent);
  else if (node.field === "name" && parent.type === "variable_declarator") {
    const declaration = parent.parent as Node;
    const isAlone = declaration.children.filter(ofType(parent.type)).length === 1;
    const isField = /^(?:field|constant)_declaration$/.test(declaration.type);
    declare(isField ? binder.global : scope, name, "variable", isAlone ? declaration : parent, child(parent, "value"));
  } else if (
    (node.field === "name" && parent.type === "method_invocation") ||
    (parent.type === "method_reference" && node !== parent.children[0])
  )
    binder.use(scope, `${name}(`, "property", node);
  else
    binder.use(
      node.field === "field" ? binder.global : scope,
      name,
      node.type === "type_identifier" ? "type" : "variable",
      node,
    );
}

function settled(binding: Binding): Binding {
  const { kind, declarations, external } = binding;
  if (kind !== "type") return { ...withAlternatives(binding), keepsName: external || kind === "import" };
  // A constructor counts as a further declaration of its class, and so goes with it.
  return { ...binding, declarations: declarations.map((each) => ({ ...each, redundant: !isType(each.whole) })) };
}

export const bind = ({ resolve }: BindContext): Binding[] =>
  resolve({ opensScope: (node) => isScope(node) || isType(node), meet }).map(settled);
