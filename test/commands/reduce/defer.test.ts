import fc from "fast-check";
import { expect, test } from "vitest";
import { inspectingLater } from "../../../src/commands/reduce/guard/defer.js";
import { drive } from "../../../src/engine/drive.js";
import type { Search } from "../../../src/search/search.js";

const ITEMS = Array.from({ length: 60 }, (_, item) => item);

/** Drops one item after another. */
function* dropping(list: number[], from = 0): Search<number[]> {
  for (let at = from; at < list.length; at++) {
    const candidate = list.toSpliced(at, 1);
    yield { candidate, pass: "drop", chance: 0.5, ifShows: () => dropping(candidate, at) };
  }
}

/** The bug needs some items, and a candidate has a flaw without any of some others. */
async function reduced(needed: number[], guarding: number[], jobs: number) {
  const results: number[][] = [];
  let inspections = 0;
  const search = inspectingLater(dropping(ITEMS), ITEMS, {
    async addsFlaw(candidate) {
      inspections++;
      return !guarding.every((item) => candidate.includes(item));
    },
    isExempt: () => false,
    sizeOf: (list) => list.length,
  });
  await drive(search, {
    jobs: () => jobs,
    async judge({ candidate, veto }, signal) {
      if (!needed.every((item) => candidate.includes(item))) return "gone";
      return (await veto?.(signal)) ? "unknown" : "shows";
    },
    onOutcome({ candidate, isProvisional }, outcome) {
      if (outcome === "shows" && !isProvisional) results.push(candidate);
    },
  });
  return { results, inspections };
}

test("no result has a flaw, and the last is the one that inspecting each candidate would give", () => {
  const some = fc.subarray(ITEMS, { maxLength: 12 });
  return fc.assert(
    fc.asyncProperty(some, some, fc.constantFrom(1, 3), async (needed, guarding, jobs) => {
      const { results } = await reduced(needed, guarding, jobs);
      for (const result of results) expect(result).toEqual(expect.arrayContaining(guarding));
      expect(results.at(-1)).toEqual(ITEMS.filter((item) => needed.includes(item) || guarding.includes(item)));
    }),
    { seed: 20_260_101, numRuns: 60 },
  );
});

test("where nothing has a flaw, few candidates are inspected", async () => {
  expect((await reduced([7, 30], [], 1)).inspections).toBeLessThan(8);
});
