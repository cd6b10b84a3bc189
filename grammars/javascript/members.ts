// Rewrites of classes, and of the members of classes and objects.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { placesOf } from "../../src/syntax/names.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import { enclosed, isBlock, isWritten, textWith } from "../shared/expressions.js";
import { thisUsesIn } from "./functions.js";

const selectionsAt = (names: readonly Node[]): Node[] =>
  names.flatMap(({ parent }) => (parent?.type === "member_expression" ? parent : []));

const arrowOf = (method: Node, draft: Draft): string =>
  `${draft.textOf(child(method, "parameters"))} => ${draft.textOf(child(method, "body"))}`;

const isGetter = (member: Node | undefined): boolean => member?.children.some(ofType("get")) === true;

/** What a member or an assignment gives a property. A getter gives what its one statement returns. */
function propertyValueOf(whole: Node | undefined): Node | undefined {
  if (!isGetter(whole)) return child(whole, "value") ?? child(whole?.children[0], "right");
  const [only, ...more] = namedChildren(child(whole, "body"));
  return more.length === 0 && only?.type === "return_statement" ? namedChildren(only)[0] : undefined;
}

/** `o = { a: 1 }; f(o.a);` → `o = {}; f(1);` */
export const inlineProperties: Pass = {
  name: "inline-properties",
  on: "root",
  chance: 0.55,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, declarations, uses }) => {
      const reads = kind === "property" ? selectionsAt(uses) : [];
      const whole = declarations.at(-1)?.whole;
      const value = reads.length > 0 ? propertyValueOf(whole) : undefined;
      if (!value || reads.some((read) => isWritten(read) || contains(value, read))) return [];
      const wholes = outermost(declarations.flatMap((declaration) => declaration.whole ?? []));
      const thisUses = isGetter(whole) ? thisUsesIn(value) : [];
      const inlined = (read: Node): Splice => {
        const bound = thisUses.map((self) => replace(self, draft.textOf(child(read, "object"))));
        return replace(read, enclosed(textWith(value, bound, draft), value, read));
      };
      return { edit: editOf([...pruning(wholes, draft), ...reads.map(inlined)]) };
    }),
};

/** `({ a: b }).a` → `b`, and `[a, b][1]` → `b` */
export const selectItems: Pass = {
  name: "select-items",
  on: ["member_expression", "subscript_expression"],
  chance: 0.7,
  offers: (node, draft) => {
    const holder = findOutermost(
      node.children[0] as Node,
      ({ named, type }) => named && type !== "parenthesized_expression",
    )[0];
    const key = draft.textOf(child(node, "property") ?? child(node, "index")).replace(/^["']|["']$/g, "");
    const members = holder?.type === "object" ? namedChildren(holder) : [];
    const member = members.findLast((item) => draft.textOf(child(item, "key") ?? child(item, "name")) === key);
    if (member?.type === "method_definition") return [{ edit: [replace(node, `(${arrowOf(member, draft)})`)] }];
    const value = holder?.type === "array" ? namedChildren(holder)[Number(key)] : child(member, "value");
    return value ? [{ edit: [replace(node, enclosed(draft.textOf(value), value, node))] }] : [];
  },
};

/** A member of a class or an object as a variable before it, where it does not need its `this`. */
function asVariable(member: Node, name: string, draft: Draft): Splice[] | undefined {
  const body = child(member, "body");
  const host = closest(member, ({ parent }) => isBlock(parent));
  if (!host || isGetter(member) || (body && thisUsesIn(body).length > 0)) return undefined;
  const value = body ? arrowOf(member, draft) : draft.textOf(child(member, "value"));
  return [...pruning([member], draft), insert(host.start, value && `${name} = ${value};\n`)];
}

/** `o.a = 1; f(p.a);` → `a = 1; f(a);`, and `class A { b() {} } o.b();` → `b = () => {}; class A {} b();` */
export const freeProperties: Pass = {
  name: "free-properties",
  on: "root",
  chance: 0.5,
  offers: (_, draft) =>
    draft.names.bindings.flatMap((binding) => {
      const selections = binding.kind === "property" ? selectionsAt(placesOf(binding)) : [];
      if (selections.length === 0) return [];
      const name = binding.name.replace("#", "");
      const freed = selections.map((node) => replace(node, name));
      const assigned = selections.some(isWritten) ? [{ edit: editOf(freed) }] : [];
      const [member, ...others] = binding.declarations.flatMap(({ whole }) =>
        whole && whole.type !== "expression_statement" ? whole : [],
      );
      const isFree = member && others.length === 0 && !selections.some((node) => contains(member, node));
      const moved = isFree ? asVariable(member, name, draft) : undefined;
      return moved ? [...assigned, { edit: editOf([...moved, ...freed]), variant: "member" }] : assigned;
    }),
};

/** `class A { a() {} } class B extends A {}` → `class B { a() {} }` */
export const mergeClasses: Pass = {
  name: "merge-classes",
  on: ["class_heritage"],
  chance: 0.6,
  offers: (heritage, draft) => {
    const binding = draft.names.of(findAll(heritage, ofType("identifier"))[0]);
    const base = binding?.uses.length === 1 ? binding.declarations[0]?.whole : undefined;
    const [inherited, own] = [child(base, "body"), child(heritage.parent, "body")];
    if (base?.type !== "class_declaration" || !inherited || !own || contains(base, own)) return [];
    const supers = findAll(own, ofType("super")).map((word) =>
      word.field === "function" ? replace(word.parent as Node, "0") : replace(word, "this"),
    );
    const members = draft.textOf(inherited).slice(1, -1);
    const further = draft.textOf(base.children.find(ofType("class_heritage")));
    return [
      {
        edit: editOf([
          ...pruning([base], draft),
          replace(heritage, further),
          insert(own.start + 1, `${members}\n`),
          ...supers,
        ]),
      },
    ];
  },
};

/** `class A { constructor(a) { b(a); } }` → `function A(a) { b(a); }` */
export const unwrapClasses: Pass = {
  name: "unwrap-classes",
  on: ["class_declaration"],
  chance: 0.6,
  offers: (node, draft) => {
    const [method, ...others] = namedChildren(child(node, "body"));
    const list = others.length === 0 ? child(method, "parameters") : undefined;
    if (!method || !list) return [];
    const name = draft.textOf(child(draft.textOf(child(method, "name")) === "constructor" ? node : method, "name"));
    const edit = [
      remove({ start: node.start, end: list.start }),
      insert(node.start, `function ${name}`),
      remove({ start: method.end, end: node.end }),
    ];
    return [{ edit: editOf(edit) }];
  },
};
