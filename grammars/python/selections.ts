// Rewrites that remove indirection from Python's attributes and items.
import type { Pass } from "../../src/passes/pass.js";
import { child, namedChildren, ofType } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { argumentsOf, enclosed, operand } from "../shared/expressions.js";

/** `getattr(a, "b")` → `a.b`, which the passes for members can follow. */
export const plainKeys: Pass = {
  name: "plain-keys",
  on: ["call"],
  chance: 0.8,
  offers: (call, draft) => {
    const [owner, key] = draft.textOf(child(call, "function")) === "getattr" ? argumentsOf(call) : [];
    const name = /^(["'])([A-Za-z_]\w*)\1$/.exec(draft.textOf(key))?.[2];
    return owner && name ? [{ edit: [replace(call, `${operand(owner, draft)}.${name}`)] }] : [];
  },
};

/** Each item costs a run, so a longer collection waits until other cuts have shortened it. */
const MOST_ITEMS = 3;

/** `{"a": b}[c]` → `b`, for each item. */
export const selectItems: Pass = {
  name: "select-items",
  on: ["subscript"],
  chance: 0.6,
  offers: (node, draft) => {
    const list = [child(node, "value")].find(ofType("dictionary", "list", "tuple"));
    const items = namedChildren(list);
    return (items.length > MOST_ITEMS ? [] : items).map((item, index) => {
      const value = (item.type === "pair" && child(item, "value")) || item;
      return { edit: [replace(node, enclosed(draft.textOf(value), value, node))], variant: String(index) };
    });
  },
};
