// Puts what a name of Sass or Less stands for in the place of its uses.
import { realigned } from "../../src/passes/indentation.js";
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { closest, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { STYLE_LANGUAGES } from "./imports.js";
import { isStatement } from "./names.js";

function valueAt(use: Node, value: Node, draft: Draft): Splice {
  const around = closest(use, ofType("interpolation"));
  const isAlone = around && /^[#@]\{\s*[$@]?[\w-]+\s*\}$/.test(draft.textOf(around));
  return replace(isAlone ? around : (use.parent as Node), draft.textOf(value).replace(/\s*!(?:default|global)\b/g, ""));
}

/** A mixin's items in the place of its call. Its parameters have to go first, which other passes see to. */
function itemsAt(use: Node, mixin: Node, draft: Draft): Splice {
  const [call, items] = [closest(use, isStatement) as Node, namedChildren(mixin.children.find(ofType("block")))];
  const span = { start: items[0]?.start ?? 0, end: items.at(-1)?.end ?? 0 };
  const text = draft.printed(realigned(items, call.start, draft), span);
  const isOpen = /[^;}]$/.test(text) && !draft.languageOf(mixin)?.isIndented;
  return replace(call, isOpen ? `${text};` : text);
}

function inlining({ kind, declarations, uses }: Binding, draft: Draft): Proposal[] {
  const [{ whole = undefined, value = undefined } = {}, ...others] = declarations;
  if (!whole || !STYLE_LANGUAGES.includes(whole.language) || others.length > 0) return [];
  if ((!value && kind !== "mixin") || uses.length === 0 || uses.some((use) => contains(whole, use))) return [];
  const splices = uses.map((use) => (value ? valueAt(use, value, draft) : itemsAt(use, whole, draft)));
  return [{ edit: editOf([remove(withSpace(whole, draft)), ...splices]), variant: kind }];
}

/** `$a: 1px; @mixin b { c: $a } d { @include b }` → `d { c: 1px }`, a name at a time. */
export const inlineStyleNames: Pass = {
  name: "inline-style-names",
  on: "root",
  chance: 0.7,
  effect: "rewritten",
  offers: (_, draft) => draft.names.bindings.flatMap((binding) => inlining(binding, draft)),
};
