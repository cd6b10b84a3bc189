// Puts what a name of Sass or Less stands for in the place of its uses.
import { realigned } from "../../src/passes/indentation.js";
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { closest, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains, type Span } from "../../src/text/spans.js";
import { STYLE_LANGUAGES } from "./imports.js";
import { isStatement } from "./names.js";

function valueAt(use: Node, value: Span, draft: Draft): Splice {
  const around = closest(use, ofType("interpolation"));
  const isAlone = around && /^[#@]\{\s*[$@]?[\w-]+\s*\}$/.test(draft.textOf(around));
  return replace(isAlone ? around : (use.parent as Node), draft.textOf(value).replace(/\s*!(?:default|global)\b/g, ""));
}

/** The items of the first parentheses in a statement's head, or after a callee. */
const listIn = (node: Node | undefined): Node[] =>
  namedChildren(node && findOutermost(node, ofType("arguments", "block")).find(ofType("arguments")));

/** Puts a call's arguments, or else the defaults, in the place of the parameters' uses. */
function substitutions(definition: Node, call: Node, draft: Draft): Splice[] {
  const given = listIn(call);
  const afterColon = (item: Node): Span | undefined =>
    item.children[1]?.type === ":" ? { start: item.children[2]?.start ?? item.end, end: item.end } : undefined;
  return listIn(definition).flatMap((parameter, index) => {
    const [variable] = parameter.children;
    const named = given.find((item) => afterColon(item) && draft.textOf(item.children[0]) === draft.textOf(variable));
    const placed = given.slice(index, index + 1).find((item) => !afterColon(item));
    const value = placed ?? afterColon(named ?? parameter);
    return value ? (draft.names.of(variable?.children[1])?.uses ?? []).map((use) => valueAt(use, value, draft)) : [];
  });
}

/** A mixin's items in the place of the statement that includes it. */
function itemsAt(use: Node, mixin: Node, draft: Draft): Splice {
  const [call, items] = [closest(use, isStatement) as Node, namedChildren(mixin.children.find(ofType("block")))];
  const span = { start: items[0]?.start ?? 0, end: items.at(-1)?.end ?? 0 };
  const text = draft.printed(
    editOf([...realigned(items, call.start, draft), ...substitutions(mixin, call, draft)]),
    span,
  );
  const isOpen = /[^;}]$/.test(text) && !draft.languageOf(mixin)?.isIndented;
  return replace(call, isOpen ? `${text};` : text);
}

/** What a function returns at its end, in the place of its call. */
function resultAt(use: Node, definition: Node, draft: Draft): Splice[] {
  const last = namedChildren(definition.children.find(ofType("block"))).at(-1);
  const [call, result] = [closest(use, ofType("call")), last?.children.find(ofType("values"))];
  if (!call || !result || draft.textOf(last?.children[0]) !== "@return") return [];
  return [replace(call, draft.printed(editOf(substitutions(definition, call, draft)), result))];
}

function inlining({ kind, declarations, uses }: Binding, draft: Draft): Proposal[] {
  const [{ whole = undefined, value = undefined } = {}, ...others] = declarations;
  if (!whole || !STYLE_LANGUAGES.includes(whole.language) || others.length > 0) return [];
  if (uses.some((use) => contains(whole, use))) return [];
  const splices = uses.flatMap((use) => {
    if (value) return valueAt(use, value, draft);
    return kind === "mixin" ? itemsAt(use, whole, draft) : kind === "function" ? resultAt(use, whole, draft) : [];
  });
  return splices.length > 0 ? [{ edit: editOf([remove(withSpace(whole, draft)), ...splices]), variant: kind }] : [];
}

/** `$a: 1px; @mixin b { c: $a } d { @include b }` → `d { c: 1px }`, a name at a time. */
export const inlineStyleNames: Pass = {
  name: "inline-style-names",
  on: "root",
  chance: 0.7,
  offers: (_, draft) => draft.names.bindings.flatMap((binding) => inlining(binding, draft)),
};
