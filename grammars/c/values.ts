// Rewrites of variables and constants.

import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, replace } from "../../src/text/edit.js";
import { lengthOf } from "../../src/text/spans.js";
import { removable } from "../shared/bindings.js";
import { isOperatedOn, isWritten } from "../shared/expressions.js";
import { spellings } from "../shared/idioms.js";
import { declaratorOf, declaratorsOf, isRecord, specifiersOf } from "./declarators.js";

export const scopeOf = (name: Node): Node | undefined =>
  closest(name, ofType("compound_statement", "for_statement", "function_definition"));

const ZEROS: readonly (readonly [RegExp, string])[] = [
  [/_Complex|__complex__/, "0i"],
  [/\bfloat\b/, "0.f"],
  [/\bdouble\b/, "0."],
  [/\bunsigned\b.*\blong\b|\bu\w*64/, "0ul"],
  [/\blong\b|64/, "0l"],
  [/\bunsigned\b|\bu\w*32/, "0u"],
];

/** `double a; f() { g(a); }` → `f() { g(0.); }`: a constant that keeps the type, where a plain 0 loses the bug. */
export const typedConstants: Pass = {
  name: "typed-constants",
  on: "root",
  chance: 0.5,
  effect: "rewritten",
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, declarations: [declaration], uses }) => {
      const declarator =
        declaration && (kind === "variable" || kind === "function") ? declaratorOf(declaration.name) : undefined;
      const specifiers = draft.textOf(declarator && specifiersOf(declarator.parent as Node));
      const zero = ZEROS.find(([type]) => type.test(specifiers))?.[1];
      if (!declaration || !zero || uses.length === 0 || uses.some(isWritten) || specifiers.includes("{")) return [];
      const reads = uses.map((use) => replace(isOperatedOn(use) ? (use.parent as Node) : use, zero));
      return { edit: editOf([...pruning([declaration.whole ?? (declarator?.parent as Node)], draft), ...reads]) };
    }),
};

/** The type of a declaration, as a later one would spell it. */
function spelledType(declaration: Node, draft: Draft): string {
  const type = child(declaration, "type");
  const body = isRecord(type) && child(type, "name") ? child(type, "body") : undefined;
  return draft.printed(body ? [replace(body, "")] : [], specifiersOf(declaration)).replace(/\s+/g, "");
}

/** `int a; f() { int b; }` → `int a, b; f() {}`: one declaration for the things of one type. */
export const joinDeclarations: Pass = {
  name: "join-declarations",
  on: "root",
  chance: 0.6,
  effect: "rewritten",
  stage: "polish",
  offers: (_, draft) => {
    const owners = removable(draft, ["variable", "function", "field", "tag"]).flatMap(({ declarations }) =>
      declarations.map(({ name }) => (isRecord(name.parent) ? name.parent : declaratorOf(name))?.parent),
    );
    const all = [...new Set(owners)]
      .filter(ofType("declaration", "field_declaration"))
      .sort((a, b) => (a?.start ?? 0) - (b?.start ?? 0)) as Node[];
    const firstOfType = new Map<string, Node[]>();
    return all.flatMap((later) => {
      const key = later.type + spelledType(later, draft);
      const earlier = firstOfType.get(key)?.findLast(({ parent }) => parent && parent.end >= later.end);
      firstOfType.set(key, [...(firstOfType.get(key) ?? []), later]);
      const [first] = declaratorsOf(later);
      if (!earlier || !first || later.parent?.type === "for_statement" || namedChildren(later).length === 0) return [];
      const joined = (declaratorsOf(earlier).length > 0 ? ", " : " ") + draft.text.slice(first.start, later.end - 1);
      return { edit: editOf([insert(earlier.end - 1, joined), ...pruning([later], draft)]) };
    });
  },
};

/** `struct s a; a.b = c; f(a);` → `struct s a = {c}; f(a);` or `f((struct s){c});` */
export const initialiseRecords: Pass = {
  name: "initialise-records",
  on: ["declaration"],
  chance: 0.5,
  effect: "rewritten",
  offers: (declaration, draft) => {
    const [name, ...others] = declaratorsOf(declaration);
    const [first, ...reads] = name?.type === "identifier" ? (draft.names.of(name)?.uses ?? []) : [];
    const write =
      first?.parent?.type === "field_expression" && isWritten(first.parent) ? first.parent.parent : undefined;
    const [value, statement] = [child(write, "right"), write?.parent];
    if (!name || others.length > 0 || !value || !statement || statement.parent !== declaration.parent) return [];
    const list = `{${draft.textOf(value)}}`;
    const initialised = { edit: editOf([insert(name.end, ` = ${list}`), ...pruning([statement], draft)]) };
    if (reads.length !== 1) return [initialised];
    const literal = replace(reads[0] as Node, `(${draft.textOf(child(declaration, "type"))})${list}`);
    return [initialised, { edit: editOf([literal, ...pruning([declaration, statement], draft)]), variant: "literal" }];
  },
};

const LONGEST_ACCESS = 80;

/** `a[0]` → `*a`, `(*a).b` → `a->b`, and `*(a + b)` → `a[b]` */
export const plainPointers: Pass = {
  name: "plain-pointers",
  on: ["subscript_expression", "field_expression", "pointer_expression"],
  chance: 0.4,
  effect: "rewritten",
  stage: "polish",
  offers: (node, draft) => {
    const text = lengthOf(node) <= LONGEST_ACCESS ? draft.textOf(node) : "";
    const rewritten = (form: RegExp, to: string): string | false => form.test(text) && text.replace(form, to);
    return spellings(node, {
      star: !isOperatedOn(node) && rewritten(/^(.+)\[\s*\d+\s*\]$/, "*$1"),
      arrow: rewritten(/^\(\s*\*\s*(\w+)\s*\)\s*\.\s*(\w+)$/, "$1->$2"),
      index: rewritten(/^\*\s*\(\s*(\w+)\s*\+\s*(.+)\)$/, "$1[$2]"),
    });
  },
};
