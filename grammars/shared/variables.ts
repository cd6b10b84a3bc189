// Rewrites of variables and their uses.

import type { Pass } from "../../src/passes/pass.js";
import { isOptional } from "../../src/passes/places.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { wholesOf } from "../../src/syntax/names.js";
import { child, closest, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, remove, type Splice } from "../../src/text/edit.js";
import { contains } from "../../src/text/spans.js";
import { choiceOfBindings, withoutBindings } from "./bindings.js";
import { enclosed, hasEffects, isAssignment, isOperatedOn, isWritten, substitute } from "./expressions.js";

/** Takes an assignment away, and leaves what its right side does. */
export function withoutAssignment(assignment: Node, draft: Draft): Edit {
  const value = child(assignment, "right") as Node;
  const stands = assignment.parent?.type === "expression_statement" && !hasEffects(value);
  return stands ? pruning([assignment.parent as Node], draft) : [remove({ start: assignment.start, end: value.start })];
}

const isQualified = ofType("qualified_identifier", "template_function", "template_method");

/** Mends the place of a use whose declaration goes. */
function withoutUse(use: Node, draft: Draft): Edit {
  let node = use;
  while (node.field === "name" && isQualified(node.parent)) node = node.parent as Node;
  if (node.field === "field" || node.field === "property" || node.field === "label") node = node.parent as Node;
  while (isOperatedOn(node) || (node.parent?.type === "parenthesized_expression" && node.parent.field !== "condition"))
    node = node.parent as Node;
  if (isAssignment(node.parent) && node.field === "left") return withoutAssignment(node.parent as Node, draft);
  if (node.parent?.type === "expression_statement") return pruning([node.parent], draft);
  if (node.type === "goto_statement") return pruning([node], draft);
  return [substitute(node, "0", draft)];
}

/** `int a; f() { a = 1; g(a[2]); }` → `f() { g(0); }` */
export const dropWithUses = (kinds: readonly string[]): Pass => ({
  name: "drop-with-uses",
  on: "root",
  chance: 0.35,
  effect: "replaced",
  offers: (_, draft) =>
    kinds.flatMap((kind) =>
      choiceOfBindings(kind, (bindings) => withoutBindings(bindings, (use) => withoutUse(use, draft), draft), draft),
    ),
});

const isInitialised = ofType("init_declarator", "variable_declarator");

/** The value that a name is declared with. */
export const initialValueOf = (name: Node): Node | undefined => {
  const owner = closest(name.parent, (node) => isInitialised(node) || !node.type.endsWith("_declarator"));
  return isInitialised(owner) ? child(owner, "value") : undefined;
};

/** The one value that a variable is given, and the splices that remove its assignment. */
function onlyValueOf(
  binding: Binding,
  draft: Draft,
): { value: Node; reads: Node[]; splices: readonly Splice[] } | undefined {
  const writes = binding.uses.filter(isWritten);
  const reads = binding.uses.filter((use) => !isWritten(use));
  const assignment = writes[0]?.parent;
  if (writes.length === 0) {
    const value = binding.declarations.map(({ name, value }) => value ?? initialValueOf(name)).find(Boolean);
    return value && { value, reads, splices: [] };
  }
  if (writes.length > 1 || assignment?.children[1]?.type !== "=") return undefined;
  const value = child(assignment, "right") as Node;
  const statement = assignment.parent as Node;
  const alone = statement.type === "expression_statement" && isOptional(statement, draft);
  return {
    value,
    reads,
    splices: alone ? pruning([statement], draft) : [remove({ start: assignment.start, end: value.start })],
  };
}

/** `var a = b + 1; f(a);` → `f(b + 1);` */
export const inlineVariables: Pass = {
  name: "inline-variables",
  on: "root",
  chance: 0.55,
  offers: (_, draft) =>
    draft.names.bindings.flatMap((binding) => {
      const wholes = wholesOf(binding);
      const only =
        binding.kind === "variable" && wholes.length === binding.declarations.length
          ? onlyValueOf(binding, draft)
          : undefined;
      if (!only || only.reads.length === 0 || only.value.type === "initializer_list") return [];
      const { value, reads, splices } = only;
      if (reads.some((use) => contains(value, use))) return [];
      const text = draft.textOf(value);
      const inlined = reads.map((use) => substitute(use, enclosed(text, value, use), draft));
      return { edit: editOf([...pruning(wholes, draft), ...splices, ...inlined]) };
    }),
};

/** `a = b; a = a + 1; f(a);` → `a = b + 1; f(a);`: one of several values goes to the reads before the next. */
export const propagateValues: Pass = {
  name: "propagate-values",
  on: "root",
  chance: 0.4,
  offers: (_, draft) =>
    draft.names.bindings.flatMap(({ kind, declarations, uses }) => {
      const initial = declarations.flatMap(({ name }) => initialValueOf(name)?.parent ?? []);
      const writes = [...initial, ...uses.filter(isWritten).map(({ parent }) => parent as Node)];
      // A parameter has a value before its first write.
      const given = declarations.filter(({ whole }) => !whole).length;
      if (kind !== "variable" || given + writes.length < 2) return [];
      return writes.flatMap((write, index) => {
        const [target, sign, value] = write.children;
        const until = writes[index + 1]?.end ?? Number.POSITIVE_INFINITY;
        const reads = uses.filter((use) => use.start >= write.end && use.end <= until && !isWritten(use));
        if (!target || !value || sign?.type !== "=" || reads.length === 0) return [];
        const stands = write.parent?.type === "expression_statement";
        const gone = stands
          ? pruning([write.parent as Node], draft)
          : [
              remove(
                isAssignment(write) ? { start: write.start, end: value.start } : { start: target.end, end: write.end },
              ),
            ];
        const inlined = reads.map((use) => substitute(use, enclosed(draft.textOf(value), value, use), draft));
        return { edit: editOf([...gone, ...inlined]) };
      });
    }),
};
