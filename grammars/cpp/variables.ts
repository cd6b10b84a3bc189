// Rewrites that drop variables, or make them.
import type { Pass } from "../../src/passes/pass.js";
import { isOptional } from "../../src/passes/places.js";
import { editOf, remove } from "../../src/text/edit.js";
import { nameIn } from "../c/declarators.js";
import { writing } from "./edits.js";
import { unitOf } from "./unit.js";

/** `void f() { list<int> a = {1, 2}; }` → `void f() {}`, also where each cut inside the declaration has failed. */
export const dropVariables: Pass = {
  name: "drop-variables",
  on: ["declaration", "field_declaration"],
  chance: 0.6,
  effect: "bypassed",
  offers: (declaration, draft) => {
    const { kind = "", uses = [] } = draft.names.of(nameIn(declaration)) ?? {};
    const isUnused = /^(?:variable|field)$/.test(kind) && uses.length === 0;
    const isAlone = declaration.children.filter(({ field }) => field === "declarator").length === 1;
    return isUnused && isAlone && isOptional(declaration, draft) ? [{ edit: [remove(declaration)] }] : [];
  },
};

/** `int f(int); while (f(1)) {}` → `int f; while (f) {}`. A variable gives a value that no compiler knows, as a call does. */
export const makeVariables: Pass = {
  name: "make-variables",
  on: "root",
  chance: 0.4,
  effect: "rewritten",
  stage: "polish",
  offers: (_, draft) => {
    const { tokens, entities } = unitOf(draft);
    return entities.all.flatMap(({ name, declarations: [only, ...others], mentions, isMember }) => {
      if (only?.parameters === undefined || only.kind !== "function" || only.body !== undefined) return [];
      if (others.length > 0 || only.headers.length > 0 || isMember || mentions.length === 0) return [];
      // A literal such as `3s` is a call of `operator""s`.
      const variable = name.replace('operator""', "");
      const calls = mentions.map((from) => ({
        from,
        to: tokens.opens(from + 1, "(") ? tokens.after(from + 1) : from + 1,
      }));
      const declarator = { from: only.names[0] as number, to: only.to - 1 };
      return { edit: editOf([declarator, ...calls].map((range) => writing(tokens, range, variable))) };
    });
  },
};
