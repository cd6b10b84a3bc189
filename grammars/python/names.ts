import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import type { Binder, Scope } from "../../src/syntax/scopes.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { moduleBindings } from "../modules/project.js";
import { withAlternatives } from "../shared/members.js";
import { isImport } from "./imports.js";
import { PYTHON_MODULES } from "./modules.js";

export const FUNCTIONS = ["function_definition", "lambda"];
const opensScope = ofType(
  ...FUNCTIONS,
  "module",
  "class_definition",
  "list_comprehension",
  "set_comprehension",
  "dictionary_comprehension",
  "generator_expression",
);
const isPattern = ofType(
  "pattern_list",
  "tuple_pattern",
  "list_pattern",
  "list_splat_pattern",
  "dictionary_splat_pattern",
  "as_pattern_target",
  "typed_parameter",
);

/** The statement that does nothing but assign to `target`. */
const assignmentTo = ({ field, parent }: Node): Node | undefined =>
  field === "left" && parent?.type === "assignment" && parent.parent?.type === "expression_statement"
    ? parent.parent
    : undefined;

/** Whether a name is given a value where it stands. */
function isTarget(name: Node): boolean {
  let target = name;
  while (isPattern(target.parent)) target = target.parent as Node;
  const { field, parent } = target;
  if (field === "left") return ofType("assignment", "for_statement", "for_in_clause")(parent);
  if (field === "name") return /parameter$|^named_expression$/.test(parent?.type ?? "");
  return field === "alias" || ofType("parameters", "lambda_parameters")(parent);
}

function meetImported(node: Node, name: string, statement: Node, scope: Scope, binder: Binder): void {
  const item = closest(node, ({ parent }) => parent === statement) as Node;
  const local = child(item, "alias") ?? item.children[0];
  const isAlone = statement.children.filter(({ field, named }) => named && field === "name").length === 1;
  if (item.field === "name" && local === node)
    binder.declare(
      scope,
      name,
      "import",
      { name: node, whole: isAlone ? statement : item },
      statement.type === "future_import_statement",
    );
}

/** What a class declares is a member. Members are linked by name alone. */
function meet(node: Node, scope: Scope, binder: Binder): void {
  if (node.type !== "identifier") return;
  const [name, parent] = [binder.text.slice(node.start, node.end), node.parent as Node];
  const statement = closest(
    parent,
    (outer) => !/^(?:dotted_name|aliased_import|relative_import)$/.test(outer.type),
  ) as Node;
  const declare = (home: Scope, kind: string, whole: Node | undefined, value?: Node): void => {
    const isMember = kind === "property" || home.node?.type === "class_definition";
    const [where, key] = isMember ? [binder.global, `.${name}`] : [home, name];
    binder.declare(where, key, isMember ? "property" : kind, { name: node, whole, value }, /^__\w+__$/.test(name));
  };
  if (isImport(statement)) meetImported(node, name, statement, scope, binder);
  else if (node.field === "name" && parent.type.endsWith("_definition")) {
    const whole = parent.field === "definition" ? parent.parent : parent;
    declare(scope.parent as Scope, parent.type === "class_definition" ? "type" : "function", whole);
  } else if (node.field === "attribute" && assignmentTo(parent)) declare(scope, "property", assignmentTo(parent));
  else if (node.field === "attribute") binder.use(scope, `.${name}`, "property", node);
  else if (isTarget(node)) declare(scope, "variable", assignmentTo(node), assignmentTo(node) && child(parent, "right"));
  else if (parent.type !== "keyword_argument" || node.field !== "name") binder.use(scope, name, "variable", node);
}

/** What a module declares counts as used wherever another takes that name from a module. */
function withImporters(bindings: readonly Binding[], { roots, text }: BindContext): readonly Binding[] {
  if (roots.length < 2) return bindings;
  const taken = bindings.flatMap(({ kind, declarations, uses }) =>
    kind === "import"
      ? declarations.map(({ name }) => (name.field === "alias" ? (namedChildren(name.parent)[0] as Node) : name))
      : kind === "property" && declarations.length === 0
        ? uses
        : [],
  );
  const nameOf = ({ start, end }: Node): string => text.slice(start, end);
  const byName = new Map(groupBy(taken, nameOf).map((nodes) => [nameOf(nodes[0] as Node), nodes]));
  return bindings.map((binding) => {
    const { home, name, kind, uses } = binding;
    const others =
      home?.type === "module"
        ? (byName.get(name) ?? []).filter(({ start }) => start < home.start || start >= home.end)
        : [];
    // The nodes are copied, since each already belongs to a binding of its own.
    return others.length === 0
      ? binding
      : {
          ...binding,
          kind: kind === "import" ? kind : "export",
          keepsName: true,
          uses: [...uses, ...others.map((use) => ({ ...use }))],
        };
  });
}

export const bind = (context: BindContext): Binding[] =>
  [...withImporters(context.resolve({ opensScope, meet }), context), ...moduleBindings(PYTHON_MODULES, context)].map(
    (binding) => {
      const isSpelledElsewhere =
        binding.kind === "import" && binding.declarations.some(({ name }) => name.field !== "alias");
      return withAlternatives(binding.external || isSpelledElsewhere ? { ...binding, keepsName: true } : binding);
    },
  );
