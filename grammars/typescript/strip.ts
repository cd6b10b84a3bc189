// Takes away at once what only the type checker reads.

import type { Pass } from "../../src/passes/pass.js";
import { pruning, withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { wholesOf } from "../../src/syntax/names.js";
import { findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, remove, type Splice } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";

const isTypeDeclaration = ofType(
  "interface_declaration",
  "type_alias_declaration",
  "function_signature",
  "ambient_declaration",
);
const isSignature = ofType("method_signature", "abstract_method_signature", "index_signature");
const isAnnotation = ({ type }: Node): boolean =>
  /_annotation$|^type_(?:parameters|arguments)$|^implements_clause$/.test(type);
const isCast = ofType("as_expression", "satisfies_expression", "non_null_expression");
const isTypeOnly = (node: Node): boolean =>
  /^(?:import|export)_(?:statement|specifier)$/.test(node.type) && node.children.some(ofType("type"));

/** In a constructor's parameter, a modifier also declares a field. */
const isModifier = (node: Node): boolean =>
  ofType("accessibility_modifier", "override_modifier", "readonly", "abstract")(node) &&
  !node.parent?.type.endsWith("_parameter");

const castOf = ({ children: [value], end }: Node): Splice => remove({ start: value?.end ?? end, end });
const typedNodes = (draft: Draft, matches: (node: Node) => boolean): Node[] =>
  draft.rootsOf("ts", "tsx").flatMap((root) => findAll(root, matches));
const exported = (node: Node): Node => (node.parent?.type === "export_statement" ? node.parent : node);

/** The imports and exports of names that only types use. */
function typeImportsOf(gone: readonly Node[], draft: Draft): Node[] {
  const wholes = draft.names.bindings
    .filter(({ kind, name, uses }) => kind === "import" || (kind === "export" && name === "" && uses.length > 0))
    .flatMap(wholesOf);
  const free = new Set(draft.names.dispensable(outermost([...gone, ...wholes])));
  return wholes.filter((whole) => free.has(whole));
}

function stripped(draft: Draft): Edit {
  const declarations = typedNodes(
    draft,
    (node) => isTypeDeclaration(node) || isTypeOnly(node) || (isSignature(node) && node.parent?.type === "class_body"),
  ).map(exported);
  const annotations = typedNodes(draft, isAnnotation);
  const marks = typedNodes(
    draft,
    ({ type, parent }) =>
      (type === "?" || type === "!") &&
      /^(?:optional_parameter|public_field_definition|variable_declarator)$/.test(parent?.type ?? ""),
  );
  const receivers = typedNodes(
    draft,
    (node) => node.type === "required_parameter" && node.children[0]?.type === "this",
  );
  const gone = outermost([...declarations, ...annotations, ...receivers]);
  if (gone.length === 0) return [];
  return editOf([
    ...pruning(outermost([...declarations, ...receivers, ...typeImportsOf(gone, draft)]), draft),
    ...[...annotations, ...marks].map(remove),
    ...typedNodes(draft, isModifier).map((node) => remove(withSpace(node, draft))),
    ...typedNodes(draft, isCast).map(castOf),
  ]);
}

/** `function f<T>(a: T): T { return a as T; }` → `function f(a) { return a; }`, with all interfaces and aliases. */
export const stripTypes: Pass = {
  name: "strip-types",
  on: "root",
  chance: 0.4,
  effect: "unwrapped",
  offers: (_, draft) => [{ edit: stripped(draft) }],
};
