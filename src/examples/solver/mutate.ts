// Where the solver's rows fall just short, rows near them often do not.
import type { Source } from "../graph/graph.js";
import { type Line, madeUpLine, rowOf } from "../graph/lines.js";
import type { Schema } from "../graph/types.js";
import { keyOf, type Row } from "../graph/values.js";
import type { Random } from "../random.js";
import type { Variants } from "./variants.js";

/** A made-up copy of a line. */
export function copyOf(line: Line, columns: ReadonlyMap<Source, Schema>): Line {
  const schema = columns.get(line.source) ?? [];
  return madeUpLine(line.source, rowOf(line, schema), schema) ?? line;
}

const COPIES = [1, 4, 16];

/** The lines with copies of one or two of them, which is often all that a count, a sum or an average lacks. */
export function* withCopies(lines: readonly Line[], columns: ReadonlyMap<Source, Schema>): Generator<Line[]> {
  const batches = COPIES.flatMap((length) => lines.map((line) => Array.from({ length }, () => copyOf(line, columns))));
  for (const batch of batches) yield [...lines, ...batch];
  for (const [at, batch] of batches.entries())
    for (const other of batches.slice(0, at)) yield [...lines, ...other, ...batch];
}

/** The lines with one small change: a new value, in one place or wherever the old one was, or more lines like one. */
export function mutated(
  lines: readonly Line[],
  columns: ReadonlyMap<Source, Schema>,
  variants: Variants,
  random: Random,
): Line[] {
  const schemaOf = ({ source }: Line): Schema => columns.get(source) ?? [];
  const read = (line: Line): Row => rowOf(line, schemaOf(line));
  const like = (line: Line, row: Row): Line => madeUpLine(line.source, row, schemaOf(line)) ?? line;
  const line = random.pick(lines);
  if (!line) return [];
  const row = read(line);
  const varied = (): Row => variants.row(row, schemaOf(line));
  const way = random.below(9);
  const changed = varied();
  const more = (next: () => Row): Line[] => [
    ...lines,
    ...Array.from({ length: 1 + random.below(4) }, () => like(line, next())),
  ];
  if (way === 0) return more(() => (random.below(2) ? row : varied()));
  if (way === 1) return more(() => changed);
  if (way === 2 && lines.length > 1) return lines.filter((other) => other !== line);

  if (way > 5) return lines.map((other) => (other === line ? like(line, changed) : other));
  // Keys must go on matching.
  const place = row.findIndex((value, at) => value !== changed[at]);
  const isOld = (value: Row[0]): boolean =>
    keyOf(value) === keyOf(row[place] ?? null) && typeof value === typeof row[place] && value !== null;
  const renewed = (old: Row): Row => old.map((value) => (isOld(value) ? (changed[place] ?? null) : value));
  return lines.map((other) => (read(other).some(isOld) ? like(other, renewed(read(other))) : other));
}
