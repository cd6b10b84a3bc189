import type { Registry, Retainer } from "../../passes/definition.js";
import type { Draft } from "../../syntax/draft.js";
import { firstEndingAfter, holds, type Span } from "../../text/spans.js";

/** Tells how much other text the names in some spans keep in the file. */
export function retentionOf(draft: Draft, registry: Registry): (spans: readonly Span[]) => number {
  let known: readonly Retainer[] | undefined;
  const finders = new Set(
    registry.flatMap(({ name, retainers }) => (draft.settings.languages.has(name) ? (retainers ?? []) : [])),
  );
  const find = (): Retainer[] => [...finders].flatMap((finder) => finder(draft)).sort((a, b) => a.start - b.start);
  return (spans) => {
    known ??= find();
    let total = 0;
    for (const { start, end } of known.length > 0 ? spans : []) {
      for (let at = firstEndingAfter(known, start); (known[at]?.end ?? Number.POSITIVE_INFINITY) <= end; at++) {
        const { size, declaredAt } = known[at] as Retainer;
        if (!holds(spans, { start: declaredAt, end: declaredAt + 1 })) total += size;
      }
    }
    return total;
  };
}
