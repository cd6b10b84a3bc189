// Random chains of filters, checked against an evaluator of their own that tries every row.
import fc from "fast-check";
import { expect, test } from "vitest";
import { examples } from "./support.js";

type Cell = number | null;
type Row = readonly Cell[];
interface Expression<Result> {
  text: string;
  on: (row: Row) => Result | null;
}

const ARITHMETIC: Record<string, (a: number, b: number) => Cell> = {
  "+": (a, b) => a + b,
  "/": (a, b) => (b === 0 ? null : Math.trunc(a / b)),
  "%": (a, b) => a % b,
};
const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

const binary = <Result>(
  left: fc.Arbitrary<Expression<number>>,
  operators: Record<string, (a: number, b: number) => Result | null>,
  right: fc.Arbitrary<Expression<number>>,
) =>
  fc.tuple(left, fc.constantFrom(...Object.entries(operators)), right).map(
    ([a, [mark, operate], b]): Expression<Result> => ({
      text: `(${a.text} ${mark} ${b.text})`,
      on: (row) => {
        const [x, y] = [a.on(row), b.on(row)];
        return x === null || y === null ? null : operate(x, y);
      },
    }),
  );

const field = fc.constantFrom(0, 1).map((at): Expression<number> => ({ text: `$${at}`, on: (row) => row[at] ?? null }));
const constant = fc.integer({ min: -3, max: 3 }).map((n): Expression<number> => ({ text: `${n}`, on: () => n }));
// That would stop the program.
const computed = binary(field, ARITHMETIC, constant).filter(({ text }) => !text.endsWith("% 0)"));
const comparison = binary(fc.oneof(field, computed), COMPARISONS, constant);
const condition = fc.oneof(
  comparison,
  field.map(({ text, on }): Expression<boolean> => ({ text: `${text} IS NULL`, on: (row) => on(row) === null })),
  fc.tuple(comparison, comparison).map(
    ([a, b]): Expression<boolean> => ({
      text: `NOT (${a.text} AND ${b.text})`,
      on: (row) => (a.on(row) === false || b.on(row) === false ? true : a.on(row) && b.on(row) ? false : null),
    }),
  ),
);

/** Beyond these, no condition does anything new. */
const CELLS = [null, ...Array.from({ length: 61 }, (_, index) => index - 30)];
const EVERY_ROW = CELLS.flatMap((x) => CELLS.map((y) => [x, y]));

/** Whether the rows show each case of a chain, in the order of the program. */
function shown(chain: readonly Expression<boolean>[], rows: readonly Row[]) {
  const cases = [rows.length > 0];
  let left = rows;
  for (const { on } of chain) {
    const passed = left.filter((row) => on(row) === true);
    cases.push(passed.length > 0, passed.length < left.length);
    left = passed;
  }
  return cases;
}

test("every case is shown or truly unreachable, and no row is spare", async () => {
  const chains = fc.sample(fc.array(condition, { minLength: 2, maxLength: 4 }), { seed: 1, numRuns: 12 });
  const script = chains.flatMap((chain, at) => [
    `r${at} = LOAD 'r${at}' AS (x:int, y:int);`,
    ...chain.map(({ text }) => `r${at} = FILTER r${at} BY ${text};`),
  ]);
  const result = await examples({ "q.pig": script.join("\n"), r0: "1\t2\n-3\t\n", r1: "0\t0\n" });
  expect(result.cases.map(({ status }) => status)).toContain("unreachable");
  for (const [at, chain] of chains.entries()) {
    const rows = result.cells(`r${at}`).map((cells) => cells.map((cell) => (cell === "" ? null : Number(cell))));
    const reachable = shown(chain, EVERY_ROW);
    expect(result.cases.filter(({ alias }) => alias === `r${at}`).map(({ status }) => status)).toEqual(
      reachable.map((can) => (can ? "covered" : "unreachable")),
    );
    expect(shown(chain, rows)).toEqual(reachable);
    for (const index of rows.keys()) expect(shown(chain, rows.toSpliced(index, 1))).not.toEqual(reachable);
  }
});
