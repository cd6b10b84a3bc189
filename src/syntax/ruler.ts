import { isNonBlank } from "../text/order.js";
import type { Span } from "../text/spans.js";
import type { Draft } from "./draft.js";

/** Measures a span in the units that count. */
export type Ruler = (span: Span) => Span;

/** In longer text every unit counts, which saves the memory of a table. */
const TABLE_LIMIT = 4_000_000;

/** White space counts only in files without a grammar. The line break after a file counts where it stands for the file. */
export function rulerOf(draft: Draft): Ruler {
  const { text, files, sources, settings } = draft;
  if (text.length > TABLE_LIMIT) return ({ start, end }) => ({ start, end });
  const before = new Uint32Array(text.length + 1);
  let count = 0;
  files.forEach(({ start, end }, index) => {
    const isParsed = settings.languages.has(sources[index]?.language ?? "");
    for (let at = start; at < end; at++) {
      if (at === end - 1 ? files.length > 1 : !isParsed || isNonBlank(text.charCodeAt(at))) count++;
      before[at + 1] = count;
    }
  });
  return ({ start, end }) => ({ start: before[start] ?? count, end: before[end] ?? count });
}
