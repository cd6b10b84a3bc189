// All that is known of a result. The terminal's tables, the JSON and the page are views of it.
import type { StopReason } from "../../report/summary.js";
import { count } from "../../report/text.js";
import type { Examples, Miss } from "../choose/find.js";
import type { Sample } from "../data/sample.js";
import type { Program } from "../graph/cases.js";
import { write } from "../graph/cast.js";
import { merged } from "../graph/doubts.js";
import { expressionsOf, hostOf, type Operator, type Source, usedBy } from "../graph/graph.js";
import { isMadeUp, type Line } from "../graph/lines.js";
import { linesBehind, type Run } from "../graph/run.js";
import { typeAt } from "../graph/types.js";
import type { Value } from "../graph/values.js";

export type Status = "covered" | "needs-function" | Miss;

interface Verdict {
  readonly case: string;
  readonly status: Status;
  /** The functions without a stand-in that it depends on. */
  readonly needs: readonly string[];
}

export interface Table {
  readonly alias: string;
  readonly operator: string;
  readonly statement: string;
  readonly file: string;
  readonly line: number;
  /** The places, among the tables, of those that this one reads. */
  readonly inputs: readonly number[];
  readonly fields: readonly string[];
  /** A row is made up if any line behind it is. */
  readonly rows: readonly { readonly cells: readonly (string | null)[]; readonly madeUp: boolean }[];
  readonly cases: readonly Verdict[];
}

export interface Load {
  readonly path: string;
  readonly output: string;
  readonly rowsRead: number;
  readonly rows: readonly { readonly text: string; readonly madeUp: boolean; readonly from: string | null }[];
}

export interface Findings {
  /** How many rows the result has. */
  readonly size: number;
  readonly madeUp: number;
  readonly completeness: number;
  readonly conciseness: number;
  readonly cases: readonly (Pick<Table, "alias" | "operator" | "file" | "line"> & Verdict)[];
  /** A module to fill in, with the functions that have no stand-in. Empty if there are none. */
  readonly stubs: string;
  readonly loads: readonly Load[];
  readonly operators: readonly Table[];
}

export interface Account extends Findings {
  readonly runs: number;
  readonly output: string;
  readonly stopReason: StopReason;
  readonly seconds: number;
}

const STATUS_TEXT: Readonly<Record<Status, string>> = {
  covered: "covered",
  "needs-function": "depends on",
  unreachable: "unreachable",
  conflicting: "conflicts with other cases",
  "gave-up": "the solver gave up",
};

function tablesOf({ graph, needs, doubts }: Program, run: Run, misses: Examples["misses"]): Table[] {
  const labelled = graph.filter(({ label }) => label);
  // A nested operator's bag is in a row of its block's input.
  const readBy = (operator: Operator): readonly Operator[] =>
    operator.kind === "unnest" && usedBy(operator).length === 0 ? hostOf(graph, operator).inputs : usedBy(operator);
  const placesBehind = (operator: Operator): number[] =>
    readBy(operator).flatMap((used) => (used.label ? labelled.indexOf(used) : placesBehind(used)));
  return labelled.flatMap((operator) => {
    const { label, schema } = operator;
    if (!label) return [];
    const doubt = doubts.of(operator);
    const cellOf = (value: Value, at: number): string | null =>
      merged(...doubt.parts.slice(at, at + 1)).own.length > 0
        ? "?"
        : value === null
          ? null
          : write(value, typeAt(schema, at));
    const known = (doubt.emptiness.own.length === 0 && run.rows.get(operator)) || [];
    const rows = known.map((row) => ({ cells: row.values.map(cellOf), madeUp: linesBehind(row).some(isMadeUp) }));
    const own = [...needs].filter(([item]) => item.operator === operator);
    return {
      alias: label.alias,
      operator: label.keyword,
      statement: label.text,
      file: label.at.file,
      line: label.at.line,
      inputs: [...new Set(placesBehind(operator))],
      fields: schema.map(({ name }, index) => name ?? `$${index}`),
      rows,
      cases: own.map(([item, needed]) => ({
        case: item.text,
        status:
          needed.length > 0 ? "needs-function" : run.witnesses.has(item) ? "covered" : (misses.get(item) ?? "gave-up"),
        needs: needed.map(({ name }) => name),
      })),
    };
  });
}

export function loadOf(source: Source, output: string, sample: Sample | undefined, lines: readonly Line[]): Load {
  const rows = lines
    .filter((line) => line.source === source)
    .map(({ text, origin }) => ({ text, madeUp: !origin, from: origin ? `${origin.file}:${origin.line}` : null }));
  return { path: source.path, output, rowsRead: sample?.rows ?? 0, rows };
}

/** `run` is the program's run on the examples, which alone decides what is covered. */
export function findingsOf(program: Program, { lines, misses }: Examples, run: Run, loads: readonly Load[]): Findings {
  const operators = tablesOf(program, run, misses);
  const cases = operators.flatMap(({ alias, operator, file, line, cases }) =>
    cases.map((item) => ({ alias, operator, file, line, ...item })),
  );
  const covered = cases.filter(({ status }) => status === "covered").length;
  const calls = program.graph.flatMap(expressionsOf).filter((part) => part.kind === "call");
  return {
    size: lines.length,
    madeUp: lines.filter(isMadeUp).length,
    completeness: covered / cases.length,
    conciseness: lines.length === 0 ? 0 : covered / lines.length,
    cases,
    stubs: [...new Set(calls.flatMap(({ callee }) => callee.stub ?? []))].join("\n\n"),
    loads,
    operators,
  };
}

export function scoreLines({ size, madeUp, completeness, conciseness, cases, loads }: Findings): string[] {
  const covered = cases.filter(({ status }) => status === "covered").length;
  const read = loads.reduce((sum, { rowsRead }) => sum + rowsRead, 0);
  const rows = `${count(size, "row")}: ${size - madeUp} of ${count(read, "real row")}, and ${madeUp} made up`;
  return [
    `Completeness: ${Math.floor(completeness * 100 + 1e-9)}% (${covered} of ${count(cases.length, "case")})`,
    `Conciseness:  ${conciseness.toFixed(2)} cases a row (${rows})`,
  ];
}

export const verdictText = ({ status, needs }: Verdict): string => `${STATUS_TEXT[status]} ${needs.join(", ")}`.trim();

/** One line for each case that is not covered, and then the stubs. */
export const missLines = ({ cases, stubs }: Findings): string[] => [
  ...cases
    .filter(({ status }) => status !== "covered")
    .map((item) => `${item.file}:${item.line}: ${verdictText(item)}: ${item.operator} ${item.alias}, "${item.case}"`),
  ...(stubs
    ? [`\nA ? comes from a function that has no stand-in. Fill in this module, and name it with --udf:\n\n${stubs}\n`]
    : []),
];
