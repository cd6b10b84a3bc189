// Size against runs, for a terminal. It is a line with its ends labelled, since filled bars look like work that is done.
import type { Figures } from "./figures.js";
import { count } from "./text.js";

export const CURVE_ROWS = 3;
const EMPTY_CELL = 0x2800;
/** The bit of each dot in a Braille cell, by its column and then its row. */
const DOTS = [
  [0x01, 0x02, 0x04, 0x40],
  [0x08, 0x10, 0x20, 0x80],
] as const;
const DOTS_DOWN = DOTS[0].length;

/** How many dots below the top the line is, in each column of dots. Most of an input goes early, so the scale is logarithmic. */
function depthsOf({ curve, runs }: Figures, width: number, [most, least]: readonly [number, number]): number[] {
  const range = Math.log1p(most) - Math.log1p(least);
  return Array.from({ length: width }, (_, x) => {
    const [, size = most] =
      (x === 0 ? undefined : curve.findLast(([at]) => at <= (runs * x) / (width - 1))) ?? curve[0] ?? [];
    return Math.round(((CURVE_ROWS * DOTS_DOWN - 1) * (Math.log1p(most) - Math.log1p(size))) / range);
  });
}

/** The rows, or none while the size has not changed. */
export function curveRows(figures: Figures, columns: number): string[] {
  const sizes = figures.curve.map(([, size]) => size);
  const [most, least] = [sizes.reduce((a, b) => Math.max(a, b), 0), sizes.reduce((a, b) => Math.min(a, b), Infinity)];
  const labels = [count(most, figures.unit), "", count(least, figures.unit)];
  const margin = Math.max(...labels.map(({ length }) => length));
  const cells = columns - margin - " ┤".length;
  if (most <= least || cells < 2) return [];
  const depths = depthsOf(figures, DOTS.length * cells, [most, least]);
  const isOnLine = (x: number, y: number): boolean => {
    const [here = 0, before = here] = [depths[x], depths[x - 1]];
    return y >= Math.min(here, before) && y <= Math.max(here, before);
  };
  const cellAt = (column: number, row: number): string => {
    const bits = DOTS.flatMap((dots, x) =>
      dots.filter((_, y) => isOnLine(DOTS.length * column + x, DOTS_DOWN * row + y)),
    );
    return bits.length === 0 ? " " : String.fromCharCode(bits.reduce((sum, bit) => sum + bit, EMPTY_CELL));
  };
  return labels.map((label, row) =>
    `${label.padStart(margin)} ${label ? "┤" : "│"}${Array.from({ length: cells }, (_, column) => cellAt(column, row)).join("")}`.trimEnd(),
  );
}
