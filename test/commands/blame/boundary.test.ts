import fc from "fast-check";
import { expect, test } from "vitest";
import { bisect, gallop } from "../../../src/commands/blame/boundary.js";
import { singlesAmong } from "../../../src/commands/blame/singles.js";

const SEEDED = { seed: 29, numRuns: 300 };

/** A row whose change comes at `change`, and the steps that were tried. */
function row(change: number, doubts: readonly number[] = []) {
  const tried: number[] = [];
  const sideOf = async (step: number) => {
    tried.push(step);
    return doubts.includes(step) ? undefined : step < change;
  };
  return { tried, sideOf };
}

const places = fc
  .integer({ min: 1, max: 500 })
  .chain((length) => fc.tuple(fc.constant(length), fc.integer({ min: 1, max: length })));

test("bisection finds the change in the logarithm of the steps", () =>
  fc.assert(
    fc.asyncProperty(places, async ([length, change]) => {
      const { tried, sideOf } = row(change);
      expect(await bisect(sideOf, { before: 0, after: length })).toEqual({ before: change - 1, after: change });
      expect(tried.length).toBeLessThanOrEqual(Math.ceil(Math.log2(length)));
    }),
    SEEDED,
  ));

test("a gallop costs by the distance to the change, and ends at the row's end where there is none", () =>
  fc.assert(
    fc.asyncProperty(places, async ([length, change]) => {
      const { tried, sideOf } = row(change);
      expect(await gallop(sideOf, length)).toEqual({ before: change - 1, after: change });
      expect(tried.length).toBeLessThanOrEqual(2 * Math.ceil(Math.log2(change)) + 1);
    }),
    SEEDED,
  ));

test("steps that cannot tell are no end of a boundary, and no step is tried twice", () =>
  fc.assert(
    fc.asyncProperty(
      places,
      fc.array(fc.integer({ min: 1, max: 500 }), { maxLength: 300 }),
      async ([length, change], doubts) => {
        const { tried, sideOf } = row(change, doubts);
        const { before, after } = await gallop(sideOf, length);
        expect(before < change && change <= after).toBe(true);
        expect([before, after].filter((step) => step < length && doubts.includes(step))).toEqual([]);
        if (after - before > 1) expect(doubts).toEqual(expect.arrayContaining([before + 1, after - 1]));
        expect(new Set(tried).size).toBe(tried.length);
      },
    ),
    SEEDED,
  ));

test("a long stretch that cannot tell is not tried step by step", async () => {
  const { tried, sideOf } = row(
    1000,
    Array.from({ length: 990 }, (_, step) => step + 5),
  );
  expect(await gallop(sideOf, 995)).toEqual({ before: 4, after: 995 });
  expect(tried.length).toBeLessThan(30);
});

test("each single cure is found, also beside switches that break the build and a pair that cures only together", () => {
  const switches = Array.from({ length: 40 }, (_, index) => `-fno-${index}`);
  return fc.assert(
    fc.asyncProperty(fc.subarray(switches.slice(3), { maxLength: 5 }), async (cures) => {
      const outcomeWith = async (group: readonly string[]) => {
        if (group.includes("-fno-0")) return "unknown";
        const isCured =
          cures.some((cure) => group.includes(cure)) || (group.includes("-fno-1") && group.includes("-fno-2"));
        return isCured ? "gone" : "shows";
      };
      expect(await singlesAmong(switches, outcomeWith)).toEqual(cures);
    }),
    SEEDED,
  );
});
