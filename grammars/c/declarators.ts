// The parts of C's declarations: names, declarators and types.
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";

export const isRecord = ofType("struct_specifier", "union_specifier", "enum_specifier");
export const isDeclaration = ofType(
  "declaration",
  "field_declaration",
  "parameter_declaration",
  "type_definition",
  "function_definition",
);
const isWrapper = ofType("parenthesized_declarator", "attributed_declarator", "reference_declarator");

/** Whether a node stands outside all functions. */
export function isAtFileLevel(node: Node): boolean {
  let host = node.parent;
  while (host?.type.startsWith("preproc_")) host = host.parent;
  return host?.type === "translation_unit";
}

export const declaratorsOf = (declaration: Node): Node[] =>
  declaration.children.filter(({ field, type }) => field === "declarator" && type !== "gnu_asm_expression");

/** The name inside a declarator, or inside the first declarator of a declaration. */
export function nameIn(declarator: Node | undefined): Node | undefined {
  let node = declarator;
  while (node && node.children.length > 0) node = isWrapper(node) ? namedChildren(node)[0] : child(node, "declarator");
  return node;
}

/** The outermost declarator around a name that is being declared. Its parent is the declaration. */
export function declaratorOf(name: Node): Node | undefined {
  let node = name;
  while (node.parent?.type.endsWith("_declarator") && (node.field === "declarator" || isWrapper(node.parent)))
    node = node.parent;
  return node.field === "declarator" && isDeclaration(node.parent) ? node : undefined;
}

/** A declarator without its initial value. */
export const bare = (declarator: Node): Node =>
  declarator.type === "init_declarator" ? (child(declarator, "declarator") as Node) : declarator;

/** What comes before the first declarator: the type, with its qualifiers and storage class. */
export const specifiersOf = (declaration: Node): Span => ({
  start: declaration.start,
  end: declaratorsOf(declaration)[0]?.start ?? declaration.end,
});

/** The type of a declared name, spelled without the name or white space. */
export function typeOf(name: Node, draft: Draft): string {
  const declarator = declaratorOf(name);
  if (!declarator) return `?${name.start}`;
  const type = child(declarator.parent, "type");
  const base = draft.textOf(isRecord(type) ? (child(type, "name") ?? type) : type) || "int";
  return (base + draft.printed([{ start: name.start, end: name.end, text: "" }], bare(declarator))).replace(/\s+/g, "");
}
