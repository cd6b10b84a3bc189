// Repairs a slice from a compiler's errors: what they name is put back.
import type { Proposal } from "../../src/passes/pass.js";
import type { Edit } from "../../src/text/edit.js";
import type { Declaration } from "./declarations.js";
import type { Tokens } from "./tokens.js";

/** Each repair may bring new errors to light. After this many, bisecting is surer. */
const MOST_REPAIRS = 4;

/** What each quotation is about: `f` in `'int a::f(b<c>) [with d = e]'`, and `a` in `'struct n::a<int>'`. */
export function namesIn(errors: string): Set<string> {
  const names = Array.from(errors.matchAll(/'([^'\n]+)'/g), ([, quoted = ""]) => {
    const operator = /operator\s*(?:\(\)|""\s*\w+|[^\w\s(]+)/.exec(quoted)?.[0];
    let bare = quoted.replace(/ \[with .*/, "");
    while (/<[^<>]*>/.test(bare)) bare = bare.replace(/<[^<>]*>/g, "");
    return operator?.replace(/\s/g, "") ?? /(\w+)\(/.exec(bare)?.[1] ?? /(\w+)\W*$/.exec(bare)?.[1] ?? "";
  });
  return new Set(names);
}

/** The repair of the cut that some parts combine to. */
export function repairOf<Part extends { readonly declaration: Declaration }>(
  tokens: Tokens,
  parts: readonly Part[],
  combine: (parts: readonly Part[]) => Edit,
  turn = 1,
): Proposal["repair"] {
  return (errors) => {
    const named = namesIn(errors);
    const isNamed = ({ declaration }: Part): boolean =>
      declaration.names.some((name) => named.has(tokens.at(name).replace(/\s/g, "")));
    const rest = parts.filter((part) => !isNamed(part));
    if (rest.length === parts.length || turn > MOST_REPAIRS) return undefined;
    return { edit: combine(rest), variant: `repair ${turn}`, repair: repairOf(tokens, rest, combine, turn + 1) };
  };
}
