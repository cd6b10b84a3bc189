import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import type { Binder, Scope } from "../../src/syntax/scopes.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { moduleBindings } from "../modules/project.js";
import { withAlternatives } from "../shared/members.js";
import { GO_MODULES } from "./modules.js";

export const FUNCTIONS = ["function_declaration", "method_declaration", "func_literal"];
const isFunction = ofType(...FUNCTIONS);
const isScope = ofType(
  ...FUNCTIONS,
  ..."source_file block for_statement if_statement expression_switch_statement type_switch_statement expression_case type_case default_case communication_case function_type method_elem type_spec".split(
    " ",
  ),
);
/** A function's parameters and the top of its body are one scope. */
const opensScope = (node: Node): boolean => isScope(node) && !(node.field === "body" && isFunction(node.parent));

/** The name that an import goes by: the last part of its path that is no version. */
const packageNameOf = (path: string): string => /([^/]+?)(?:[./]v\d+)?$/.exec(path)?.[1]?.replace(/^go-/, "") ?? path;

/** A spec goes with its declaration where it is alone in it. */
function wholeOf(spec: Node): Node {
  const declaration = closest(spec, ({ type }) => type.endsWith("_declaration")) ?? spec;
  return namedChildren(spec.parent).length === 1 ? declaration : spec;
}

const namesIn = (owner: Node): Node[] => owner.children.filter(({ field, named }) => named && field === "name");

function meetDeclared(node: Node, name: string, scope: Scope, binder: Binder): void {
  const owner = node.parent as Node;
  const isAlone = namesIn(owner).length === 1;
  // What a file declares at its top belongs to the package.
  const declare = (home: Scope | undefined, key: string, kind: string, whole?: Node, value?: Node): void =>
    binder.declare(
      !home || home.node?.type === "source_file" ? binder.global : home,
      key,
      kind,
      { name: node, whole, value },
      /^(?:main|init)$/.test(key),
    );
  if (owner.type === "function_declaration") declare(undefined, name, "function", owner);
  else if (node.type === "field_identifier") declare(undefined, `.${name}`, "property", isAlone ? owner : node);
  else if (owner.type === "type_spec") declare(scope.parent, name, "type", wholeOf(owner), child(owner, "type"));
  else if (owner.type === "type_alias") declare(scope, name, "type", wholeOf(owner), child(owner, "type"));
  else if (!owner.type.endsWith("_spec")) declare(scope, name, "parameter");
  else if (isAlone) declare(scope, name, "variable", wholeOf(owner), namedChildren(child(owner, "value"))[0]);
  else declare(scope, name, "variable");
}

function meet(node: Node, scope: Scope, binder: Binder): void {
  const [name, parent] = [binder.text.slice(node.start, node.end), node.parent as Node];
  const statement = parent.parent as Node;
  if (statement?.type === "import_spec" && !child(statement, "name")) {
    binder.declare(scope, packageNameOf(name), "import", { name: node, whole: wholeOf(statement) });
  } else if (!/identifier$|^label_name$/.test(node.type) || name === "_" || parent.type === "package_clause") return;
  else if (parent.type === "import_spec") binder.declare(scope, name, "import", { name: node, whole: wholeOf(parent) });
  else if (parent.type === "qualified_type" && node.field === "name") binder.use(scope, `.${name}`, "property", node);
  else if (node.field === "name") meetDeclared(node, name, scope, binder);
  else if (node.type === "label_name") binder.use(scope, `:${name}`, "label", node);
  else if (node.type === "field_identifier" || (parent.field === "key" && statement.type === "keyed_element"))
    binder.use(scope, `.${name}`, "property", node);
  else if (/^(?:left|alias)$/.test(parent.field ?? "") && statement.children.some(ofType(":="))) {
    const isAlone = statement.type === "short_var_declaration" && parent.children.length === 1;
    const [whole, value] = isAlone ? [statement, namedChildren(child(statement, "right"))[0]] : [];
    binder.declare(scope, name, "variable", { name: node, whole, value });
  } else if (statement?.type === "type_arguments" && closest(statement, ofType("parameter_list"))?.field === "receiver")
    binder.declare(scope, name, "parameter", { name: node, whole: undefined });
  else binder.use(scope, name, node.type === "type_identifier" ? "type" : "variable", node);
}

export const bind = (context: BindContext): Binding[] =>
  [...context.resolve({ opensScope, meet }), ...moduleBindings(GO_MODULES, context)].map((binding) =>
    binding.kind === "import" || binding.external ? { ...binding, keepsName: true } : withAlternatives(binding),
  );
