import { count, terminalSafe } from "../../report/text.js";
import { type Findings, missLines, scoreLines, type Table } from "./account.js";

const MOST_ROWS = 20;
const WIDEST_CELL = 72;

function cellText(cell: string | null): string {
  const text = terminalSafe(cell ?? "")
    .replaceAll("\t", "\\t")
    .replaceAll("\n", "\\n");
  return text.length > WIDEST_CELL ? `${text.slice(0, WIDEST_CELL - 1)}…` : text;
}

/** As Pig's ILLUSTRATE draws a relation: its alias in the corner, and its fields across. */
function tableText({ alias, operator, line, fields, rows }: Table): string {
  const body = rows.slice(0, MOST_ROWS).map(({ cells, madeUp }) => [madeUp ? "*" : "", ...cells].map(cellText));
  const head = [alias, ...fields].map(cellText);
  const widths = head.map((title, column) => Math.max(title.length, ...body.map((row) => row[column]?.length ?? 0)));
  const drawn = (cells: readonly string[]): string =>
    `| ${widths.map((width, column) => (cells[column] ?? "").padEnd(width)).join(" | ")} |`;
  const rule = "-".repeat(drawn(head).length);
  const more = rows.length > MOST_ROWS ? [`and ${count(rows.length - MOST_ROWS, "more row")}`] : [];
  return [
    `${operator}, line ${line}`,
    rule,
    drawn(head),
    rule,
    ...(body.length > 0 ? [...body.map(drawn), rule] : []),
    ...more,
  ].join("\n");
}

export function terminalText(findings: Findings): string {
  const legend = findings.madeUp > 0 ? ["* made up, or computed from a made-up row"] : [];
  const ending = [...missLines(findings), ...scoreLines(findings)].join("\n");
  return `${[...findings.operators.map(tableText), ...legend, terminalSafe(ending)].join("\n\n")}\n`;
}
