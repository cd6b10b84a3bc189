// A dataflow program, whatever language it was written in. A front end resolves every name and spells out every cast.

import type { Schema, Type } from "./types.js";
import type { Row, Value } from "./values.js";

export interface Position {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** A pure function. One that fails on its arguments throws a `CallFailure`. */
export interface Callable {
  readonly name: string;
  readonly apply: (args: Row, call: Call) => Value;
  /** Without this, a null argument gives null and the function is not called. */
  readonly seesNulls?: boolean;
  /** For a user's function: the literals in its code, which are likely to matter to it. */
  readonly userLiterals?: readonly Value[];
  /** For AND and OR: the operand that settles the result, after which no other is evaluated. */
  readonly decisive?: boolean;
  /** For a function that nobody has supplied: JavaScript to fill in. */
  readonly stub?: string;
}

export class CallFailure extends Error {}

export interface Call {
  readonly kind: "call";
  readonly type: Type;
  readonly callee: Callable;
  readonly args: readonly Expression[];
}

/** The result that goes with the first true test, or else the last result. A null test gives null. */
export interface Choice {
  readonly kind: "choice";
  readonly type: Type;
  readonly tests: readonly Expression[];
  readonly results: readonly Expression[];
  readonly at: Position;
}

export type Expression =
  | Call
  | Choice
  | { readonly kind: "constant"; readonly type: Type; readonly value: Value }
  /** A field of the current row; with `inner`, of the row that a nested operator is looking at. */
  | { readonly kind: "field"; readonly type: Type; readonly index: number; readonly inner: boolean }
  /** The rows of a nested operator, as a bag. */
  | { readonly kind: "nested"; readonly type: Type; readonly operator: Operator }
  /** The one row of another operator, as a tuple. */
  | { readonly kind: "scalar"; readonly type: Type; readonly operator: Operator };

/** How a row is written. Without a delimiter, the whole line is one cell. */
export interface Format {
  readonly delimiter: string | undefined;
  /** As in CSV, a cell in double quotes may hold the delimiter and, if `multiline`, line ends. */
  readonly quoting?: "line" | "multiline" | undefined;
  /** The first row of each file is not data. */
  readonly hasHeader?: boolean;
  /** Each line is a JSON object. */
  readonly isJson?: boolean;
  /** The data is for this loader, which cannot be run, so it is not read. */
  readonly unknownLoader?: string;
}

export interface Source extends Format {
  readonly path: string;
}

/** With a `spread`, a tuple gives that many fields, and a bag gives them for each of its rows. */
export interface Output {
  readonly expression: Expression;
  readonly spread?: number | undefined;
}

export interface SortKey {
  readonly expression: Expression;
  readonly descending: boolean;
}

/** `keys` has one expression for each input, and `required` says whether a result needs a row of that input. */
interface Keyed {
  readonly keys: readonly Expression[];
  readonly required: readonly boolean[];
}

export type Step =
  | { readonly kind: "load"; readonly source: Source }
  /** Where nested operators start: the rows of a bag of the current row. */
  | { readonly kind: "unnest"; readonly bag: Expression }
  /** With `mustPass`, turning a row away is nothing that examples should show. */
  | { readonly kind: "filter"; readonly condition: Expression; readonly mustPass?: boolean }
  | { readonly kind: "project"; readonly outputs: readonly Output[] }
  | ({ readonly kind: "join" } & Keyed)
  | ({ readonly kind: "group" } & Keyed)
  | { readonly kind: "sort"; readonly by: readonly SortKey[] }
  /** Puts each row's place in front of it. Rows with equal keys share one, and `isDense` leaves no gap after them. */
  | { readonly kind: "rank"; readonly by: readonly SortKey[]; readonly isDense: boolean }
  | { readonly kind: "limit"; readonly count: Expression }
  | { readonly kind: "cross" | "union" | "distinct" | "store" };

export type Operator = Step & {
  readonly inputs: readonly Operator[];
  readonly schema: Schema;
  /** It runs once for each row of the projection that uses it. */
  readonly nested: boolean;
  /** How the program wrote it. An operator that only serves another has no label, no cases and no table. */
  readonly label?: Label | undefined;
};

export interface Label {
  readonly alias: string;
  readonly keyword: string;
  readonly text: string;
  readonly at: Position;
}

export type OperatorOf<Kind extends Step["kind"]> = Operator & { readonly kind: Kind };

/** Each operator comes after all that it uses. */
export type Graph = readonly Operator[];

export const inputOf = (operator: Operator, index = 0): Operator => operator.inputs[index] as Operator;
export const loadsOf = (graph: Graph): OperatorOf<"load">[] => graph.filter((operator) => operator.kind === "load");
export const sourcesOf = (graph: Graph): Source[] => [...new Set(loadsOf(graph).map(({ source }) => source))];

function rootsOf(operator: Operator): readonly Expression[] {
  if ("keys" in operator) return operator.keys;
  if (operator.kind === "unnest") return [operator.bag];
  if (operator.kind === "filter") return [operator.condition];
  if (operator.kind === "limit") return [operator.count];
  const parts = operator.kind === "project" ? operator.outputs : "by" in operator ? operator.by : [];
  return parts.map(({ expression }) => expression);
}

/** An operator's expressions with all their parts. Those of its nested operators are not among them. */
export function expressionsOf(operator: Operator): Expression[] {
  const found = new Set(rootsOf(operator));
  for (const expression of found) {
    if (expression.kind === "call") for (const part of expression.args) found.add(part);
    if (expression.kind === "choice") for (const part of [...expression.tests, ...expression.results]) found.add(part);
  }
  return [...found];
}

/** The operators whose rows this one reads, as inputs or within expressions. */
export const usedBy = (operator: Operator): Operator[] => [
  ...new Set([
    ...operator.inputs,
    ...expressionsOf(operator).flatMap((part) => ("operator" in part ? part.operator : [])),
  ]),
];

/** The part of a graph that some operators depend on, with those operators. */
export function upTo(graph: Graph, ends: readonly Operator[]): Graph {
  const needed = new Set(ends);
  for (const operator of needed) for (const used of usedBy(operator)) needed.add(used);
  return graph.filter((operator) => needed.has(operator));
}

/** The operator that runs a nested one. Any other runs itself. */
export function hostOf(graph: Graph, operator: Operator): Operator {
  const user = operator.nested ? graph.find((other) => usedBy(other).includes(operator)) : undefined;
  return user ? hostOf(graph, user) : operator;
}
