import { CURVE_ROWS, curveRows } from "./curve.js";
import type { Figures } from "./figures.js";
import { terminalSafe } from "./text.js";
import { workersLine } from "./workers.js";

interface Terminal {
  readonly columns: number;
  readonly rows: number;
}

const CURVE_COLUMNS = 64;
/** The rows of the view that are not the candidate, and some to spare. */
const OTHER_ROWS = 5 + CURVE_ROWS;

const styled = (code: number, text: string): string => (process.env.NO_COLOR ? text : `\x1b[${code}m${text}\x1b[0m`);

/** One frame: the status, the curve, the workers and, once it fits, the candidate. */
export function liveView(
  status: string,
  figures: Figures,
  preview: (() => string) | undefined,
  terminal: Terminal,
): string {
  const [columns, rows] = [terminal.columns, terminal.rows - OTHER_ROWS];
  const head = [
    styled(1, terminalSafe(status)),
    ...curveRows(figures, Math.min(CURVE_COLUMNS, columns)).map((row) => styled(32, row)),
  ];
  if (figures.workers?.length) head.push(workersLine(figures.workers));
  if (!preview || (figures.curve.at(-1)?.[1] ?? 0) > columns * rows) return head.join("\n");
  const lines = terminalSafe(preview()).replaceAll("\t", "  ").trimEnd().split("\n");
  const height = lines.reduce((sum, line) => sum + Math.ceil((line.length + 1) / columns), 0);
  return [...head, ...(height <= rows ? ["", ...lines] : [])].join("\n");
}
