import fc from "fast-check";
import { expect, test } from "vitest";
import { drive } from "../../src/engine/drive.js";
import { binaryReduction } from "../../src/search/binary.js";

async function search(length: number, wanted: number[], most?: number) {
  const seen = { runs: 0, needed: undefined as readonly number[] | undefined, results: [] as (readonly number[])[] };
  const steps = binaryReduction(
    Array.from({ length }, (_, index) => index),
    {
      pass: "test",
      most,
      candidateOf: (items) => items,
      next(needed) {
        seen.needed = needed;
        return [];
      },
    },
  );
  await drive(steps, {
    jobs: () => 1,
    judge: async ({ candidate }) => (wanted.every((item) => candidate.includes(item)) ? "shows" : "gone"),
    onOutcome({ candidate, isProvisional }, outcome) {
      seen.runs++;
      if (outcome === "shows" && !isProvisional) seen.results.push(candidate);
    },
  });
  return seen;
}

test("finds exactly the needed items, in a logarithm of runs for each", () =>
  fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(255), { maxLength: 6 }), async (wanted) => {
      const { needed, runs, results } = await search(256, wanted);
      expect(new Set(needed)).toEqual(new Set(wanted));
      expect(results.at(-1)).toEqual(needed);
      expect(runs).toBeLessThanOrEqual(1 + 10 * wanted.length);
    }),
    { seed: 1, numRuns: 40 },
  ));

test("gives up with no result where too many are needed", async () => {
  expect(await search(100, [3, 40, 77], 2)).toMatchObject({ needed: undefined, results: [] });
});
