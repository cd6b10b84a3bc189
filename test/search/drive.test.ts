import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ddmin } from "../../src/search/ddmin.js";
import { drive } from "../../src/search/drive.js";
import { mapSearch, primed } from "../../src/search/search.js";

/** The questions that one job asks, and how many candidates were made while a run was going. */
async function trace(thinksAhead: boolean) {
  const asked: string[] = [];
  let [isRunning, madeMeanwhile] = [false, 0];
  const search = mapSearch(ddmin([..."abcdefghijkl"], "cut"), (letters) => {
    madeMeanwhile += Number(isRunning);
    return letters.join("");
  });
  const oracle = async (text: string) => {
    asked.push(text);
    isRunning = true;
    await sleep(10);
    isRunning = false;
    return /b.*k/.test(text) ? "shows" : "gone";
  };
  await drive(search, oracle, { jobs: 1, thinksAhead, onOutcome: () => {} });
  return { asked, madeMeanwhile };
}

test("thinking ahead makes candidates during runs, and asks the same questions", async () => {
  const [plain, ahead] = [await trace(false), await trace(true)];
  expect(ahead.asked).toEqual(plain.asked);
  expect(plain.madeMeanwhile).toBe(0);
  expect(ahead.madeMeanwhile).toBeGreaterThan(0);
});

test("a primed search has made one candidate, and then gives the same ones", () => {
  const made: string[] = [];
  const search = () => mapSearch(ddmin([..."abcdef"], "cut"), (letters) => made[made.push(letters.join("")) - 1]);
  const ready = primed(search());
  expect(made).toHaveLength(1);
  const candidates = (attempts) => Array.from(attempts, ({ candidate }) => candidate);
  expect(candidates(ready)).toEqual(candidates(search()));
});
