// Rewrites of functions that have only a type: a parameter that is called, or a declared function.
import type { Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { outermost } from "../../src/text/spans.js";
import { argumentsOf, callOf } from "../shared/expressions.js";

/** The names that have a signature as their type, directly or through one alias. */
function holdersOf(signature: Node, draft: Draft): Node[] {
  const annotated = ({ parent }: Node): Node[] => {
    const owner = parent?.type === "type_annotation" ? parent.parent : undefined;
    return [child(owner, "pattern") ?? child(owner, "name") ?? []].flat();
  };
  if (signature.type.endsWith("_signature") && child(signature, "name")) return [child(signature, "name") as Node];
  const alias = signature.type === "call_signature" ? signature.parent?.parent : signature.parent;
  if (!ofType("type_alias_declaration", "interface_declaration")(alias)) return annotated(signature);
  const uses = draft.names.of(child(alias, "name"))?.uses ?? [];
  return uses.flatMap((use) => annotated(use.parent?.type === "generic_type" ? use.parent : use));
}

/** `(f: (a: A, b: B) => C) => f(x, y)` → `(f: (a: A) => C) => f(x)` */
export const dropSignatureParameters: Pass = {
  name: "drop-signature-parameters",
  on: ["function_type", "constructor_type", "call_signature", "method_signature", "function_signature"],
  chance: 0.7,
  effect: "pruned",
  offers: (signature, draft) => {
    const calls = holdersOf(signature, draft)
      .flatMap((holder) => draft.names.of(holder)?.uses ?? [])
      .flatMap((use) => callOf(use.field === "property" ? (use.parent as Node) : use) ?? []);
    return namedChildren(child(signature, "parameters")).flatMap((parameter, index) => {
      const values = calls.flatMap((call) => argumentsOf(call)[index] ?? []);
      return values.length > 0 ? { edit: pruning(outermost([parameter, ...values]), draft) } : [];
    });
  },
};
