// Repairs a slice from a compiler's errors: what they name is put back.
import type { Proposal } from "../../src/passes/pass.js";
import type { Edit } from "../../src/text/edit.js";
import type { Declaration } from "./declarations.js";
import { namesIn } from "./diagnostics.js";
import type { Tokens } from "./tokens.js";

/** Each repair may bring new errors to light. After this many, bisecting is surer. */
const MOST_REPAIRS = 4;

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
