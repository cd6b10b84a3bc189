import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import { type Binder, nearestScope, type Scope } from "../../src/syntax/scopes.js";
import { child, findOutermost, type Node, ofType } from "../../src/syntax/tree.js";
import { declaratorOf, declaratorsOf, isRecord } from "./declarators.js";

const isName = ofType("identifier", "type_identifier", "field_identifier", "statement_identifier", "primitive_type");
const isMacro = ofType("preproc_def", "preproc_function_def");
const KEYWORDS = new Set(
  `auto break case char const continue default defined do double else enum extern float for goto if inline int long register
  return short signed sizeof static struct switch typedef union unsigned void volatile while __VA_ARGS__`.split(/\s+/),
);

/** A prototype's parameters have a scope of their own. A definition's share the scope of its body. */
function opensScope(node: Node): boolean {
  if (node.type === "parameter_list")
    return declaratorOf(node.parent?.children[0] as Node)?.parent?.type !== "function_definition";
  return ["function_definition", "compound_statement", "for_statement", "preproc_function_def"].includes(node.type);
}

/** What goes with a declared name: its declarator, or the declaration if that holds nothing else. */
function wholeOf(declarator: Node): Node {
  const declaration = declarator.parent as Node;
  const type = child(declaration, "type");
  const definesMore =
    declaration.type === "declaration" &&
    child(type, "body") &&
    (child(type, "name") || type?.type === "enum_specifier");
  return declaratorsOf(declaration).length > 1 || definesMore ? declarator : declaration;
}

function meetDeclared(node: Node, name: string, declarator: Node, scope: Scope, binder: Binder): void {
  const declaration = declarator.parent as Node;
  const declare = (home: Scope, key: string, kind: string, whole: Node | undefined): void =>
    binder.declare(home, key, kind, { name: node, whole }, name === "main");
  const isFunction = node.parent?.type === "function_declarator";
  if (declaration.type === "field_declaration") declare(binder.global, `.${name}`, "field", wholeOf(declarator));
  else if (declaration.type === "parameter_declaration") declare(scope, name, "variable", undefined);
  else if (declaration.type === "type_definition") declare(scope, name, "type", wholeOf(declarator));
  else if (declaration.type === "function_definition") declare(scope.parent ?? scope, name, "function", declaration);
  else declare(scope, name, isFunction ? "function" : "variable", wholeOf(declarator));
}

function meetInMacro(node: Node, name: string, text: string, scope: Scope, binder: Binder): void {
  const before = text.slice(Math.max(0, node.start - 12), node.start).trimEnd();
  if (/(?:\.|->)$/.test(before)) binder.use(scope, `.${name}`, "field", node);
  else if (/\b(?:struct|union|enum)$/.test(before)) binder.use(scope, `@${name}`, "tag", node);
  else binder.use(scope, name, "variable", node);
}

export function meet(node: Node, scope: Scope, binder: Binder): void {
  const { text } = binder;
  const name = isName(node) ? text.slice(node.start, node.end) : "";
  if (!/^[\w$\x80-\uffff]+$/.test(name) || KEYWORDS.has(name)) return;
  const parent = node.parent as Node;
  const declarator = declaratorOf(node);
  // In `int EXPORT(f)(void);` the macro only looks like what is declared.
  if (declarator && binder.kindOf(name) === "macro") binder.use(scope, name, "macro", node);
  else if (declarator) meetDeclared(node, name, declarator, scope, binder);
  else if (parent.type === "preproc_arg") meetInMacro(node, name, text, scope, binder);
  else if (isMacro(parent)) binder.declare(binder.global, name, "macro", { name: node, whole: parent });
  else if (parent.type === "preproc_params" || parent.type === "parameter_list")
    binder.declare(scope, name, "variable", { name: node, whole: undefined });
  else if (parent.type === "enumerator" && node.field === "name")
    binder.declare(scope, name, "constant", { name: node, whole: parent });
  else if (node.type === "field_identifier") binder.use(scope, `.${name}`, "field", node);
  else if (node.type === "statement_identifier") {
    const home = nearestScope(scope, ofType("function_definition"));
    if (parent.type === "labeled_statement")
      binder.declare(home, `:${name}`, "label", { name: node, whole: undefined });
    else binder.use(home, `:${name}`, "label", node);
  } else if (isRecord(parent) && child(parent, "body")) {
    const alone = parent.parent?.type === "declaration" && declaratorsOf(parent.parent).length === 0;
    binder.declare(scope, `@${name}`, "tag", { name: node, whole: alone ? parent.parent : undefined });
  } else if (isRecord(parent)) binder.use(scope, `@${name}`, "tag", node);
  else binder.use(scope, name, node.type === "identifier" ? "variable" : "type", node);
}

/** Fields are linked by name alone, so one of several may go. So may a prototype that only repeats a definition. */
function withRedundancy(binding: Binding): Binding {
  const { kind, declarations, uses } = binding;
  if (declarations.length < 2) return binding;
  const definition = declarations.find(({ whole }) => whole?.type === "function_definition");
  const comesFirst = definition !== undefined && uses.every((use) => use.start > definition.name.start);
  const marked = declarations.map((declaration) => ({
    ...declaration,
    redundant: kind === "field" || (comesFirst && declaration !== definition),
  }));
  return { ...binding, declarations: marked };
}

/** The headers that are included stand as the declarations of all names that have no other. */
export function includedBy(roots: readonly Node[], bindings: readonly Binding[]): Binding {
  const includes = roots
    .flatMap((root) => findOutermost(root, ({ type }) => !/^(?:translation_unit|preproc_(?:if|el))/.test(type)))
    .filter(ofType("preproc_include"));
  return {
    name: "",
    kind: "header",
    declarations: includes.map((whole) => ({ name: whole.children[0] as Node, whole })),
    uses: bindings
      .flatMap(({ declarations, uses }) => (declarations.length === 0 ? uses : []))
      // The words of a pragma are the compiler's own.
      .filter(({ parent }) => parent?.parent?.type !== "preproc_call"),
  };
}

/** Scopes are enough for this. There is no type checker: where a guess is wrong, the test rejects the edit. */
export function bind({ roots, resolve }: BindContext): Binding[] {
  const bindings = resolve({ opensScope, meet });
  const included = includedBy(roots, bindings);
  return [...(included.declarations.length > 0 ? [included] : []), ...bindings.map(withRedundancy)];
}
