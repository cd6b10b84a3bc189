// What only some text needs: by name, the declarations that it uses, and by the trace, the code that first ran under it.
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { closest, findOutermost, type Node, namedChildren } from "../../src/syntax/tree.js";
import { nonBlankLength } from "../../src/text/order.js";
import { holds, outermost, type Span } from "../../src/text/spans.js";
import { hasEffects, isBlock, isOperatedOn, isWritten } from "../shared/expressions.js";
import { isLoop } from "../shared/logic.js";
import { perDraft } from "../shared/per-draft.js";
import { firstFrom, liveIn, liveWithin } from "./observed.js";

/** The statement that does nothing with a variable but give it, or a part of it, a value. A loop around it alone is part of it. */
function settingOf(use: Node): Node | undefined {
  const target = closest(use, (node) => !isOperatedOn(node) || isWritten(node)) as Node;
  const statement = target.parent?.parent;
  if (!isWritten(target) || statement?.type !== "expression_statement") return undefined;
  const body = isBlock(statement.parent) && namedChildren(statement.parent).length === 1 ? statement.parent : statement;
  return body?.field === "body" && isLoop(body.parent) ? body.parent : statement;
}

/** A name, with all that is there only for it, and the uses elsewhere that need it. */
interface Supply {
  readonly parts: readonly Node[];
  readonly reads: readonly Node[];
}

function supplyOf({ kind, external, declarations, uses }: Binding): Supply | undefined {
  const wholes = declarations.flatMap(({ whole }) => whole ?? []);
  if (external || !/^(?:variable|function|type)$/.test(kind)) return undefined;
  if (wholes.length === 0 || wholes.length < declarations.length) return undefined;
  const parts = outermost([...wholes, ...uses.flatMap((use) => settingOf(use) ?? [])]);
  return { parts, reads: uses.filter((use) => !holds(parts, use)) };
}

const readsIn = perDraft((draft) =>
  draft.names.bindings
    .flatMap((binding) => supplyOf(binding) ?? [])
    .flatMap((supply) => supply.reads.map(({ start }) => ({ start, supply })))
    .sort((a, b) => a.start - b.start),
);

const isDeferred = ({ type }: Node): boolean => /function_(?:definition|declaration|expression)$|^arrow_/.test(type);

/** Whether a declaration, or a statement that sets a variable, does nothing else when it runs. */
export const isInert = (part: Node): boolean =>
  findOutermost(part, (node) => isDeferred(node) || node.field === "value" || node.field === "right").every(
    (node) => isDeferred(node) || !hasEffects(node),
  );

/** The declarations and assignments that nothing reads once some spans are gone, however indirectly. */
export function orphansOf(gone: readonly Span[], draft: Draft, mayGo: (part: Node) => boolean = () => true): Node[] {
  const reads = readsIn(draft);
  const [lost, counts] = [new Set<number>(), new Map<Supply, number>()];
  const orphans: Node[] = [];
  const pending = [...gone];
  for (let span = pending.pop(); span; span = pending.pop()) {
    const [from, to] = [span.start, span.end].map((position) => firstFrom(reads, ({ start }) => start, position));
    for (let index = from as number; index < (to as number); index++) {
      const { supply } = reads[index] as (typeof reads)[number];
      if (lost.has(index)) continue;
      lost.add(index);
      counts.set(supply, (counts.get(supply) ?? 0) + 1);
      if (counts.get(supply) !== supply.reads.length || !supply.parts.every(mayGo)) continue;
      orphans.push(...supply.parts);
      pending.push(...supply.parts);
    }
  }
  return outermost(orphans);
}

/** The statements that ran, by the time of their first hit, each with the size of all up to it. */
const progressOf = perDraft((draft) => {
  const statements = liveIn(draft).filter(({ seen }) => seen.isStatement);
  let total = 0;
  return statements
    .map(({ node, seen }, index) => {
      // A statement counts up to the first one inside it.
      const end = Math.min(node.end, statements[index + 1]?.node.start ?? node.end);
      return { time: seen.first, size: nonBlankLength(draft.text, node.start, end) };
    })
    .sort((a, b) => a.time - b.time)
    .map(({ time, size }) => {
      total += size;
      return { time, total };
    });
});

/** How much code first ran between two times. */
export function firstRunBetween(from: number, to: number, draft: Draft): number {
  const progress = progressOf(draft);
  const totalBefore = (end: number): number => progress[firstFrom(progress, ({ time }) => time, end) - 1]?.total ?? 0;
  return totalBefore(to) - totalBefore(from);
}

/** How much code first ran while an expression was first evaluated. */
export function firstRunUnder(expression: Node, draft: Draft): number {
  const inner = liveWithin(expression, draft).map(({ seen }) => seen);
  const from = inner.reduce((time, { first }) => Math.min(time, first), Number.POSITIVE_INFINITY);
  return firstRunBetween(from, inner[0]?.samples[0]?.time ?? from, draft);
}
