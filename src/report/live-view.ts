import type { Figures } from "./figures.js";
import { terminalSafe } from "./text.js";
import { workersLine } from "./workers.js";

interface Terminal {
  readonly columns: number;
  readonly rows: number;
}

const BARS = "▁▂▃▄▅▆▇█";
const CURVE_COLUMNS = 48;
/** The rows of the view that are not the candidate, and some to spare. */
const OTHER_ROWS = 6;

const styled = (code: number, text: string): string => (process.env.NO_COLOR ? text : `\x1b[${code}m${text}\x1b[0m`);

/** Size against runs. The scale is logarithmic, since most of an input goes in the first few runs. */
export function sparkline({ curve, runs }: Figures, columns: number): string {
  const top = Math.log1p(curve.reduce((most, [, size]) => Math.max(most, size), 1));
  return Array.from({ length: columns }, (_, column) => {
    const [, size] = curve.findLast(([at]) => at <= (runs * column) / (columns - 1)) ?? curve[0] ?? [0, 0];
    return BARS[Math.round(((BARS.length - 1) * Math.log1p(size)) / top)];
  }).join("");
}

/** One frame: the status, the curve, the workers and, once it fits, the candidate. */
export function liveView(
  status: string,
  figures: Figures,
  preview: (() => string) | undefined,
  terminal: Terminal,
): string {
  const [columns, rows] = [terminal.columns, terminal.rows - OTHER_ROWS];
  const head = [styled(1, terminalSafe(status)), styled(32, sparkline(figures, Math.min(CURVE_COLUMNS, columns)))];
  if (figures.workers?.length) head.push(workersLine(figures.workers));
  if (!preview || (figures.curve.at(-1)?.[1] ?? 0) > columns * rows) return head.join("\n");
  const lines = terminalSafe(preview()).replaceAll("\t", "  ").trimEnd().split("\n");
  const height = lines.reduce((sum, line) => sum + Math.ceil((line.length + 1) / columns), 0);
  return [...head, ...(height <= rows ? ["", ...lines] : [])].join("\n");
}
