import { readRow, writeCells } from "./cast.js";
import { type Format, type Graph, loadsOf, type OperatorOf, type Source } from "./graph.js";
import { rowFromJs, toJson } from "./javascript.js";
import { type Schema, untyped } from "./types.js";
import type { Row } from "./values.js";

/** One line of a source: real if it has an origin, and otherwise made up. */
export interface Line {
  readonly source: Source;
  readonly text: string;
  /** Lines are read, and written, in this order. */
  readonly order: number;
  readonly origin?: { readonly file: string; readonly line: number; readonly bytes: string };
}

export const isMadeUp = (line: Line): boolean => line.origin === undefined;
export const inOrder = (lines: Iterable<Line>): Line[] => [...new Set(lines)].sort((a, b) => a.order - b.order);

const QUOTED = /^"((?:[^"]|"")*)"$/;

/** Whether a text ends within quotes. */
export const isOpen = (text: string): boolean => text.split('"').length % 2 === 0;

export function cellsOf(text: string, { delimiter, quoting }: Format): string[] {
  const parts = delimiter === undefined ? [text] : text.split(delimiter);
  if (!quoting) return parts;
  const cells: string[][] = [];
  let open = false;
  for (const part of parts) {
    if (open) cells.at(-1)?.push(part);
    else cells.push([part]);
    open = open !== isOpen(part);
  }
  return cells.map((cell) => cell.join(delimiter).replace(QUOTED, (_, inner: string) => inner.replaceAll('""', '"')));
}

/** The object on a line of JSON, if there is one. */
export function objectIn(text: string): object | undefined {
  try {
    // A long would lose digits as a JavaScript number.
    const exact = text.replace(/"(?:\\.|[^"\\])*"|(?<![\w.-])(-?\d{16,})(?![\w.])/g, (all, long) =>
      long ? `"${long}"` : all,
    );
    return /^\s*\{/.test(text) ? JSON.parse(exact) : undefined;
  } catch {
    return undefined;
  }
}

export const rowOf = ({ text, source }: Line, schema: Schema): Row =>
  source.isJson ? rowFromJs(objectIn(text) ?? [], schema) : readRow(cellsOf(text, source), schema);

/** Made-up lines come after all real ones, in the order that they were made. */
let nextOrder = 2 ** 48;

/** A made-up line, or nothing where a value would break out of its cell. */
export function madeUpLine(source: Source, row: Row, schema: Schema, order = nextOrder++): Line | undefined {
  const { delimiter, quoting } = source;
  if (source.isJson) return { source, text: toJson(row, { kind: "tuple", fields: schema }), order };
  const splits = (cell: string): boolean => delimiter !== undefined && cell.includes(delimiter);
  const bare = writeCells(row, schema);
  if (bare.some((cell) => /[\r\n]/.test(cell) || (!quoting && splits(cell)))) return undefined;
  const cells = bare.map((cell) =>
    quoting && (splits(cell) || cell.includes('"')) ? `"${cell.replaceAll('"', '""')}"` : cell,
  );
  // A blank line is no row, so a lone null is written as two empty cells.
  const text = cells.join(delimiter) || delimiter;
  return text === undefined || isBlank(text, delimiter) ? undefined : { source, text, order };
}

export const isBlank = (text: string, delimiter: string | undefined): boolean =>
  text.trim() === "" && (delimiter === undefined || !text.includes(delimiter));

/** The columns of each source. Where two loads of one source disagree on a column's type, it is untyped. */
export function columnsOf(graph: Graph): Map<Source, Schema> {
  const columns = new Map<Source, Schema>();
  for (const { source, schema } of loadsOf(graph)) {
    const earlier = columns.get(source) ?? [];
    const merged = schema.map((field, index) => {
      const other = earlier[index] ?? field;
      return other.type.kind === field.type.kind ? other : { name: other.name, type: untyped() };
    });
    columns.set(source, [...merged, ...earlier.slice(merged.length)]);
  }
  return columns;
}

const rowsByLoad = new WeakMap<OperatorOf<"load">, WeakMap<Line, Row>>();

/** A line as a load reads it. Pruning asks for the same lines again and again. */
export function loaded(load: OperatorOf<"load">, line: Line): Row {
  const rows = rowsByLoad.get(load) ?? new WeakMap<Line, Row>();
  const row = rows.get(line) ?? rowOf(line, load.schema);
  rowsByLoad.set(load, rows.set(line, row));
  return row;
}
