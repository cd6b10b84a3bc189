// Lets one declaration do the work of two. A bug often needs some function, type or variable, and does not care which.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, wholesOf } from "../../src/syntax/names.js";
import type { Node } from "../../src/syntax/tree.js";
import { replace } from "../../src/text/edit.js";
import { contains, holds, outermost } from "../../src/text/spans.js";
import { removable, withoutBindings } from "./bindings.js";

/** How many names are tried in the place of each. */
const PARTNERS = 2;
/** With more names than this, the guesses would cost more runs than they save. */
const MOST_NAMES = 12;

const mergings = (binding: Binding, partners: readonly Binding[], draft: Draft): Proposal[] =>
  partners.map(({ name }, rank) => ({
    edit: withoutBindings([binding], (use) => replace(use, name), draft),
    variant: String(rank),
  }));

/** The names that outlast a binding's declarations, the nearest to its first use first. */
function nearestTo(binding: Binding, names: readonly Binding[]): Binding[] {
  const wholes = outermost(wholesOf(binding));
  const use = binding.uses.find((each) => !holds(wholes, each));
  if (!use) return [];
  const distanceTo = ({ declarations }: Binding): number =>
    Math.min(...declarations.map(({ name }) => Math.abs(name.start - use.start)));
  return names
    .filter(({ declarations }) => !declarations.some(({ name }) => holds(wholes, name)))
    .sort((a, b) => distanceTo(a) - distanceTo(b));
}

/** `void f() {} void g() { f(); }` → `void g() { g(); }`. Names whose kinds are in one of the `groups` can stand for each other. */
export const mergeNames = (...groups: readonly (readonly string[])[]): Pass => ({
  name: "merge-names",
  on: "root",
  chance: 0.3,
  stage: "polish",
  offers: (_, draft) =>
    groups.flatMap((kinds) => {
      const names = removable(draft, kinds).filter(({ home }) => !home);
      if (names.length > MOST_NAMES) return [];
      return names.flatMap((binding) => mergings(binding, nearestTo(binding, names).slice(0, PARTNERS), draft));
    }),
});

/** `int a; int b; f() { a = b; }` → `int a; f() { a = a; }`. Variables with the same `typeOf` can stand for each other. */
export const mergeVariables = (
  typeOf: (name: Node, draft: Draft) => string,
  scopeOf: (name: Node) => Node | undefined,
): Pass => ({
  name: "merge-variables",
  on: "root",
  chance: 0.3,
  offers: (_, draft) => {
    const variables = draft.names.bindings.filter(
      ({ kind, declarations }) => kind === "variable" && declarations.length === 1,
    );
    const nameOf = ({ declarations: [first] }: Binding): Node => first?.name as Node;
    const types = new Map(variables.map((binding) => [binding, typeOf(nameOf(binding), draft)]));
    return removable(draft, ["variable"]).flatMap((binding) => {
      if (binding.uses.length === 0) return [];
      const wholes = outermost(wholesOf(binding));
      const canStandIn = (other: Binding): boolean => {
        if (types.get(other) !== types.get(binding) || holds(wholes, nameOf(other))) return false;
        const [{ start }, scope] = [nameOf(other), scopeOf(nameOf(other))];
        return binding.uses.every((use) => use.start > start && (!scope || contains(scope, use)));
      };
      return mergings(binding, variables.filter(canStandIn).slice(-PARTNERS), draft);
    });
  },
});
