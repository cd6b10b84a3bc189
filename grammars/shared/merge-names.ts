// Lets one declaration do the work of two. A bug often needs some function, type or variant, and does not care which.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Binding } from "../../src/syntax/names.js";
import { editOf, replace } from "../../src/text/edit.js";
import { holds, outermost } from "../../src/text/spans.js";
import { removable } from "./variables.js";

/** How many names are tried in the place of each, the nearest to its first use first. */
const PARTNERS = 2;
/** With more names than this, the guesses would cost more runs than they save. */
const MOST_NAMES = 12;

/** `void f() {} void g() { f(); }` → `void g() { g(); }`. Names whose kinds are in one of the `groups` can stand for each other. */
export const mergeNames = (...groups: readonly (readonly string[])[]): Pass => ({
  name: "merge-names",
  on: "root",
  chance: 0.3,
  effect: "rewritten",
  stage: "polish",
  offers: (_, draft) =>
    groups.flatMap((kinds) => {
      const names = removable(draft, kinds).filter(({ home }) => !home);
      return (names.length > MOST_NAMES ? [] : names).flatMap((binding) => {
        const wholes = outermost(binding.declarations.flatMap(({ whole }) => whole ?? []));
        const uses = binding.uses.filter((use) => !holds(wholes, use));
        const distanceTo = ({ declarations }: Binding): number =>
          Math.min(...declarations.map(({ name }) => Math.abs(name.start - (uses[0]?.start ?? 0))));
        const partners = names.filter(({ declarations }) => !declarations.some(({ name }) => holds(wholes, name)));
        return (uses.length > 0 ? partners : [])
          .sort((a, b) => distanceTo(a) - distanceTo(b))
          .slice(0, PARTNERS)
          .map(({ name }, rank) => ({
            edit: editOf([...pruning(wholes, draft), ...uses.map((use) => replace(use, name))]),
            variant: String(rank),
          }));
      });
    }),
});
