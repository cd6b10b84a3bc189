import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { ddmin } from "../../src/search/ddmin.js";
import { drive } from "../../src/search/drive.js";
import { mapSearch } from "../../src/search/search.js";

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
