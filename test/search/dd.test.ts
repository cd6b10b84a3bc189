import fc from "fast-check";
import { expect, test } from "vitest";
import { dd, type Mix } from "../../src/search/dd.js";
import type { Outcome } from "../../src/search/search.js";
import { finish } from "../commands/support.js";

const upTo = (length: number) => Array.from({ length }, (_, index) => index);
const bits = (changes: readonly number[]) => changes.reduce((sum, change) => sum | (1 << change), 0);

test("with a verdict on every run, it is a binary search", async () => {
  const { shows, gone, asked } = await finish(dd(upTo(1024), { pass: "" }), ({ applied }) =>
    applied.includes(700) && applied.includes(3) ? "shows" : "gone",
  );
  expect(shows?.applied.filter((change) => !gone?.applied.includes(change))).toEqual([700]);
  expect(asked).toBe(10);
});

test("the difference is 1-minimal whatever the test says, and the same for any number of jobs", async () => {
  const outcomes = fc.constantFrom<Outcome>("shows", "gone", "unknown", "unknown", "unknown", "unknown");
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 8 }),
      fc.array(outcomes, { minLength: 256, maxLength: 256 }),
      async (size, table) => {
        const all = upTo(size);
        const verdict = (set: number) => (set === 0 ? "gone" : set === bits(all) ? "shows" : (table[set] as Outcome));
        const judge = ({ applied }: Mix<number>) => verdict(bits(applied));
        const result = await finish(dd(all, { pass: "" }), judge);
        const [failing, passing] = [bits(result.shows?.applied ?? all), bits(result.gone?.applied ?? [])];
        expect(passing & ~failing).toBe(0);
        const difference = all.filter((change) => failing & ~passing & (1 << change));
        for (const change of difference.length > 1 ? difference : []) {
          expect([verdict(passing | (1 << change)), verdict(failing & ~(1 << change))]).toEqual(["unknown", "unknown"]);
        }
        expect(await finish(dd(all, { pass: "" }), judge, 4)).toEqual(result);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

test("it goes on with the parts of what is left, and never offers a mix that is not valid", async () => {
  const partsOf = (word: string) => (word.length > 1 ? [...word] : undefined);
  const isValid = ({ applied }: Mix<string>) => !applied.includes("e") || applied.includes("g");
  const { shows, gone } = await finish(dd(["ab", "cd", "efg"], { pass: "", partsOf, isValid }), (mix) => {
    expect(isValid(mix)).toBe(true);
    return mix.applied.join("").includes("e") ? "shows" : "gone";
  });
  expect(shows?.withheld ?? []).not.toContain("e");
  expect(gone?.withheld.filter((change) => !shows?.withheld.includes(change))).toEqual(["e"]);
});
