import { expect, test } from "vitest";
import { Patience } from "../../src/oracles/patience.js";

const LATE = { seconds: 30, exceeded: "time" } as const;

function after(...runs: (number | typeof LATE)[]) {
  const patience = new Patience(30);
  for (const run of runs) patience.hear(typeof run === "number" ? { seconds: run, exceeded: undefined } : run);
  return patience.forSearch();
}

test("a search gets the whole limit until a candidate has hung", () => {
  expect(after(2, 0.1, 0.1)).toBe(30);
  expect(after(2, 0.1, LATE)).toBeCloseTo(6.3);
});

test("the shorter limit is at least a second, and at most the whole one", () => {
  expect(after(0.01, LATE)).toBe(1);
  expect(after(20, LATE)).toBe(30);
});

test("a machine that has slowed down gets the whole limit once, and then a longer one", () => {
  expect(after(0.1, LATE, LATE, LATE)).toBe(30);
  expect(after(0.1, LATE, LATE, LATE, 4)).toBeCloseTo(12.3);
  expect(after(0.1, LATE, LATE, LATE, LATE)).toBe(1);
});
