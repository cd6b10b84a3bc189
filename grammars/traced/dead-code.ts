import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { isOutline } from "../../src/syntax/outline.js";
import { child, closest, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, replace } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import { isBlock } from "../shared/expressions.js";
import { perDraft } from "../shared/per-draft.js";
import { isInert, orphansOf } from "./needs.js";
import { liveWithin, observedIn, tracedPass } from "./observed.js";

/** Whether a `yield` in a statement is what makes a generator of a Python function that has run. */
function makesGenerator(node: Node, draft: Draft): boolean {
  const owner = closest(node, ofType("function_definition"));
  return owner !== undefined && findOutermost(node, ofType("yield")).length > 0 && liveWithin(owner, draft).length > 0;
}

/** Whether a compiler would miss a statement that never runs: a hoisted variable, or the `return` that ends a C function. */
function isStillNeeded(node: Node, draft: Draft): boolean {
  if (node.type === "variable_declaration") return draft.names.dispensable([node]).length === 0;
  if (node.language === "python") return makesGenerator(node, draft);
  const body = node.parent as Node;
  return (
    node.type === "return_statement" &&
    body.parent?.type === "function_definition" &&
    namedChildren(body).at(-1) === node
  );
}

/** The outermost statements and blocks that never ran. A jump may lead into one that was never entered from the top. */
const deadIn = perDraft((draft): Node[] =>
  outermost(
    observedIn(draft).flatMap(({ node, seen }) => {
      const isDead = seen.isStatement && seen.hits === 0 && liveWithin(node, draft).length === 0;
      return isDead && namedChildren(node).length + Number(!isBlock(node)) > 0 ? [node] : [];
    }),
  ).filter((node) => !isStillNeeded(node, draft)),
);

/** An `else` goes with its only statement. */
const wholeOf = (node: Node): Node => (node.parent?.type === "else_clause" ? node.parent : node);

/** TypeScript refuses an empty body under most return types. */
const emptied = (body: Node): string =>
  child(body.parent, "return_type")?.type === "type_annotation" ? "{throw 0}" : "{}";

function without(parts: readonly Node[], draft: Draft): Edit {
  const gone = outermost([...parts.map(wholeOf), ...orphansOf(parts, draft, isInert)]);
  const isBody = (node: Node): boolean => isBlock(node) && node.field !== undefined;
  return editOf([
    ...pruning(
      gone.filter((node) => !isBody(node)),
      draft,
    ),
    ...gone.filter(isBody).map((body) => replace(body, emptied(body))),
  ]);
}

/** The edit that takes all dead code out of a file. Of an outline, only the bodies of functions are known. */
export function withoutDeadCode(file: Node, draft: Draft): Edit {
  const own = draft.trace?.observations.filter((seen) => contains(file, seen)) ?? [];
  // Nothing is heard of a script that runs elsewhere, as in a worker.
  if (own.every(({ hits }) => hits === 0)) return [];
  if (file.children.some(isOutline))
    return outermost(own.filter(({ hits }) => hits === 0)).map((body) => replace(body, "{}"));
  const dead = deadIn(draft).filter((node) => contains(file, node));
  return without(dead, draft).filter((splice) => contains(file, splice));
}

/** `function f() { g(); } if (a) f(); h();` → `if (a) {} h();`, where `a` was never true. All such code goes at once. */
export const dropDeadCode: Pass = tracedPass({ name: "drop-dead-code", chance: 0.9 }, (draft) =>
  // It counts as a rewrite, since failed cuts that took live code along say nothing against it.
  choiceOf(deadIn(draft), (parts) => without(parts, draft)),
);
