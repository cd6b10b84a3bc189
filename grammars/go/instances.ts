// Go compiles a generic function for each instance that is named, whether or not that is called.
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { replace, type Splice } from "../../src/text/edit.js";
import { isAtTop } from "./unused.js";

/** Names an instance of `owner` in the place of the one other declaration that has some `uses`, if nothing needs that. */
export function instantiating(owner: Node, arity: number, uses: readonly Node[], draft: Draft): Splice[] {
  const [user, ...others] = [...new Set(uses.map((use) => closest(use, isAtTop)))].filter((item) => item !== owner);
  if (!user || others.length > 0 || arity === 0 || draft.names.of(child(user, "name"))?.uses.length) return [];
  return [replace(user, `var _ = ${draft.textOf(child(owner, "name"))}[${Array(arity).fill("int").join(", ")}]`)];
}

/** `func g() { f([]string{}) }` → `var _ = f[int]` */
export const carveInstantiations: Pass = {
  name: "carve-instantiations",
  on: ["function_declaration"],
  chance: 0.5,
  offers: (owner, draft) => {
    const [list, uses = []] = [child(owner, "type_parameters"), draft.names.of(child(owner, "name"))?.uses];
    return list ? [{ edit: instantiating(owner, findAll(list, ofType("identifier")).length, uses, draft) }] : [];
  },
};
