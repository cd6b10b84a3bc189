import type { Pass } from "../../src/passes/pass.js";
import { isOptional } from "../../src/passes/places.js";
import { remove } from "../../src/text/edit.js";
import { nameIn } from "../c/declarators.js";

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
