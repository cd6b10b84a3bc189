import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import type { Binder, Scope } from "../../src/syntax/scopes.js";
import { child, closest, type Node, ofType } from "../../src/syntax/tree.js";
import { moduleBindings } from "../modules/project.js";
import { withAlternatives } from "../shared/members.js";
import { RUST_MODULES } from "./modules.js";

export const FUNCTIONS = ["function_item", "closure_expression"];
const isTypeItem = ofType("struct_item", "enum_item", "union_item", "trait_item", "type_item");
const isScope = ofType(
  ...FUNCTIONS,
  "function_signature_item",
  "impl_item",
  "block",
  "match_arm",
  "for_expression",
  "if_expression",
  "while_expression",
);
const isPath = ofType("scoped_identifier", "scoped_type_identifier");
const isCapitalised = (name: string): boolean => /^[A-Z]/.test(name);

/** The pattern that a name is bound by, if it is a part of one that takes a value. */
function patternOf(name: Node): Node | undefined {
  let pattern = name;
  while (
    pattern.parent?.type.endsWith("_pattern") &&
    !/^(?:type|condition)$/.test(pattern.field ?? "") &&
    pattern.parent.type !== "token_tree_pattern"
  )
    pattern = pattern.parent;
  return pattern.field === "pattern" || pattern.parent?.type === "closure_parameters" ? pattern : undefined;
}

/** The `impl` that a name is the type of. */
function implOf(name: Node): Node | undefined {
  const type = name.parent?.type === "generic_type" ? name.parent : name;
  return type.field === "type" && type.parent?.type === "impl_item" ? type.parent : undefined;
}

/** Items are linked by name alone, whatever their module. */
function meetItem(node: Node, name: string, scope: Scope, binder: Binder): void {
  const item = node.parent as Node;
  const host = item.parent?.parent;
  const declare = (key: string, kind: string, value?: Node, external = false): void =>
    binder.declare(binder.global, key, kind, { name: node, whole: item, value }, external);
  if (item.type.endsWith("_parameter")) binder.declare(scope, name, "parameter", { name: node, whole: undefined });
  else if (item.type === "field_declaration") declare(`.${name}`, "property");
  else if (ofType("impl_item", "trait_item")(host))
    declare(isCapitalised(name) ? name : `.${name}`, "property", undefined, child(host, "trait") !== undefined);
  else if (isTypeItem(item)) declare(name, "type", child(item, "type"));
  else if (ofType("const_item", "static_item")(item)) declare(name, "variable", child(item, "value"));
  else
    declare(
      name,
      item.type === "enum_variant" ? "variant" : item.type === "mod_item" ? "module" : "function",
      undefined,
      name === "main",
    );
}

/** The item of a `use` that brings in a name. */
function importOf(name: Node): Node | undefined {
  const path = name.field === "alias" || (name.field === "name" && isPath(name.parent)) ? (name.parent as Node) : name;
  return path.parent?.type === "use_list" ? path : path.field === "argument" ? path.parent : undefined;
}

function meet(node: Node, scope: Scope, binder: Binder): void {
  if (!node.type.endsWith("identifier") && node.type !== "self") return;
  const [name, parent] = [binder.text.slice(node.start, node.end), node.parent as Node];
  const [pattern, impl, imported] = [isCapitalised(name) ? undefined : patternOf(node), implOf(node), importOf(node)];
  const path = node.field === "name" && isPath(parent) ? child(parent, "path") : undefined;
  if (closest(parent, (outer) => !/^(?:token_tree|attribute)$/.test(outer.type))?.type.endsWith("attribute_item"))
    return;
  if (parent.type === "lifetime") {
    if (parent.parent?.type === "lifetime_parameter")
      binder.declare(scope, `'${name}`, "parameter", { name: node, whole: undefined });
    else binder.use(scope, `'${name}`, "parameter", node);
  } else if (parent.type === "self_parameter")
    binder.declare(scope, name, "parameter", { name: node, whole: undefined });
  else if (imported && node.type !== "self")
    binder.declare(binder.global, name, "import", { name: node, whole: imported });
  else if (impl) binder.declare(binder.global, name, "type", { name: node, whole: impl });
  else if (pattern) {
    const whole = pattern === node && parent.type === "let_declaration" ? parent : undefined;
    binder.declare(scope, name, "variable", { name: node, whole, value: child(whole, "value") });
  } else if (
    node.field === "name" &&
    /_item$|_parameter$|^(?:field_declaration|enum_variant|macro_definition|associated_type)$/.test(parent.type)
  )
    meetItem(node, name, scope, binder);
  else if (
    node.type === "field_identifier" ||
    (binder.text.charAt(node.start - 1) === "." && parent.type === "token_tree") ||
    (path && isCapitalised(binder.text.charAt(path.start)) && !isCapitalised(name))
  )
    binder.use(scope, `.${name}`, "property", node);
  else binder.use(scope, name, node.type === "type_identifier" ? "type" : "variable", node);
}

/** An `impl` and a `use` count as further declarations of their name, and so go with the first. */
function settled(binding: Binding): Binding {
  const { name, declarations, external } = binding;
  const isOwn = ({ whole }: Binding["declarations"][number]): boolean =>
    !/^(?:impl_item|use_|scoped_|identifier)/.test(whole?.type ?? "");
  const keepsName =
    external || name === "self" || name === "Self" || (declarations.length > 0 && !declarations.some(isOwn));
  const marked = declarations.map((each) => ({ ...each, redundant: each.whole?.type === "impl_item" }));
  return binding.kind === "property"
    ? { ...withAlternatives(binding), keepsName }
    : { ...binding, declarations: marked, keepsName };
}

export const bind = (context: BindContext): Binding[] => [
  ...context.resolve({ opensScope: (node) => isScope(node) || isTypeItem(node), meet }).map(settled),
  ...moduleBindings(RUST_MODULES, context),
];
