// Calls a failing function directly, so that all code on the way to it can go.

import type { Pass, Proposal } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, replace } from "../../src/text/edit.js";
import { SCRIPTS } from "../javascript/languages.js";
import { argumentsOf, isAssignment, isCall, isSelection } from "../shared/expressions.js";
import { perDraft } from "../shared/per-draft.js";
import { UNSPELLED } from "../shared/probes.js";
import { reachOf } from "../shared/reach.js";
import { liveIn, liveWithin, seenOf, tracedPass } from "./observed.js";

/** How many of the calls that never returned are tried, from the innermost out. Those further out keep more state. */
const DEEPEST_CALLS = 4;
/** How many are looked at to find those, since most are calls of methods or of local functions. */
const LOOKED_AT = 16;

const isScript = ofType("program", "module");
const statementAround = (node: Node): Node | undefined => closest(node, ({ parent }) => isScript(parent));
const isGlobal = ({ home, kind }: Binding): boolean => kind !== "property" && (!home || isScript(home));

const globalsIn = (node: Node, draft: Draft): Binding[] =>
  findAll(node, ({ children }) => children.length === 0)
    .flatMap((leaf) => draft.names.of(leaf) ?? [])
    .filter(isGlobal);

/** The `a` of `a.b.c`. */
function ownerOf(node: Node | undefined): Node | undefined {
  let owner = node;
  while (isSelection(owner)) owner = owner?.children[0];
  return owner;
}

/** For each variable, the statements at the top that assign to it or to a part of it, as `A.prototype.f = …` does. */
const assignmentsIn = perDraft((draft) => {
  const assignments = new Map<Binding | undefined, Node[]>();
  for (const statement of draft
    .rootsOf(...SCRIPTS)
    .flatMap(namedChildren)
    .filter(ofType("expression_statement"))) {
    const [first] = statement.children;
    const binding = isAssignment(first) ? draft.names.of(ownerOf(child(first, "left"))) : undefined;
    if (binding && !assignments.get(binding)?.push(statement)) assignments.set(binding, [statement]);
  }
  return assignments;
});

/** The statements at the top that some names need, however indirectly. */
function sliceFor(names: readonly Binding[], draft: Draft): Set<Node> {
  const statementsFor = (some: readonly Binding[]): Node[] =>
    [...new Set(some)].flatMap((binding) => [
      ...binding.declarations.flatMap(({ name }) => statementAround(name) ?? []),
      ...(assignmentsIn(draft).get(binding) ?? []),
    ]);
  return new Set(reachOf(statementsFor(names), (statement) => statementsFor(globalsIn(statement, draft))));
}

function carving(call: Node, draft: Draft): Proposal["edit"] | undefined {
  const [callee, script] = [namedChildren(call)[0] as Node, statementAround(call)?.parent];
  const binding = draft.names.of(ownerOf(callee));
  if (!script || !binding || !isGlobal(binding) || binding.declarations.length === 0) return undefined;
  const isPortable = (value: Node): boolean =>
    findAll(value, ofType("identifier", "this")).every((name) => {
      const used = draft.names.of(name);
      return (
        used !== undefined &&
        (isGlobal(used) ||
          used.declarations.every((each) => each.name.start > value.start && each.name.end < value.end))
      );
    });
  const literalOf = (value: Node): string | undefined => seenOf(value, draft)?.samples.at(-1)?.literal;
  const values = argumentsOf(call).map((each) => (each.type === "keyword_argument" && child(each, "value")) || each);
  const written = values.filter((value) => literalOf(value) === undefined && isPortable(value));
  const splices = values
    .filter((value) => !written.includes(value))
    .map((value) => replace(value, literalOf(value) ?? UNSPELLED));
  const kept = sliceFor(
    [callee, ...written].flatMap((node) => globalsIn(node, draft)),
    draft,
  );
  const others = namedChildren(script).filter(
    (statement) => !kept.has(statement) && statement.type !== "hash_bang_line",
  );
  return editOf([...pruning(others, draft), insert(script.end, `\n${draft.printed(splices, call)};`)]);
}

/** `function f(a) {…} … g(h()) …` → `function f(a) {…} f([1, 2]);`: a function that did not return, with what it needs. */
export const carveFunctions: Pass = tracedPass({ name: "carve-functions", chance: 0.5 }, (draft) =>
  liveIn(draft)
    .filter(({ node }) => isCall(node) && statementAround(node))
    .map(({ node, seen }) => {
      const begun = liveWithin(node, draft).reduce(
        (time, each) => (each.node === node ? time : Math.max(time, each.seen.last)),
        0,
      );
      // A call that returns gives its value after its arguments gave theirs.
      return { node, begun: Math.max(begun, seen.first), isOpen: seen.samples.length === 0 || seen.last < begun };
    })
    .filter(({ isOpen }) => isOpen)
    .sort((a, b) => b.begun - a.begun)
    .slice(0, LOOKED_AT)
    .flatMap(({ node }) => [carving(node, draft)].filter((edit) => edit !== undefined))
    .slice(0, DEEPEST_CALLS)
    .map((edit, index) => ({ edit, variant: String(index) })),
);
