import { isNonBlank } from "../text/order.js";
import type { Span } from "../text/spans.js";
import type { Draft } from "./draft.js";

/** Measures a span in the units that count. */
export type Ruler = (span: Span) => Span;

/** In longer text every unit counts, which saves the memory of a table. */
const TABLE_LIMIT = 4_000_000;

/** Fills in how many units count before each position of a stretch. This loop meets every unit after every edit. */
function tabulate(before: Uint32Array, text: string, start: number, end: number, countsAll: boolean): void {
  let count = before[start] as number;
  for (let at = start; at < end; at++) {
    if (countsAll || isNonBlank(text.charCodeAt(at))) count++;
    before[at + 1] = count;
  }
}

/** White space counts only in files without a grammar. The line break after a file counts where it stands for the file. */
export function rulerOf(draft: Draft): Ruler {
  const { text, files, sources, settings } = draft;
  if (text.length > TABLE_LIMIT) return ({ start, end }) => ({ start, end });
  const before = new Uint32Array(text.length + 1);
  files.forEach(({ start, end }, index) => {
    tabulate(before, text, start, end - 1, !settings.languages.has(sources[index]?.language ?? ""));
    before[end] = (before[end - 1] as number) + Number(files.length > 1);
  });
  const count = before[text.length] as number;
  return ({ start, end }) => ({ start: before[start] ?? count, end: before[end] ?? count });
}
