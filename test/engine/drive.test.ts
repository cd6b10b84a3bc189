import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { drive } from "../../src/engine/drive.js";
import { mapSearch } from "../../src/search/compose.js";
import { ddmin } from "../../src/search/ddmin.js";

/** The questions that one job asks, and how many candidates were made while a run was going. */
async function trace(prefetches: boolean) {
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
  const prefetchesAfter = prefetches ? async () => {} : undefined;
  await drive(search, {
    jobs: () => 1,
    judge: ({ candidate }) => oracle(candidate),
    prefetchesAfter,
    onOutcome: () => {},
  });
  return { asked, madeMeanwhile };
}

test("prefetching makes candidates during runs, and asks the same questions", async () => {
  const [plain, ahead] = [await trace(false), await trace(true)];
  expect(ahead.asked).toEqual(plain.asked);
  expect(plain.madeMeanwhile).toBe(0);
  expect(ahead.madeMeanwhile).toBeGreaterThan(0);
});

test.each(["shows", "gone"])("jobs learn to run ahead on %s, where the search expects the other", async (always) => {
  const STEPS = 200;
  function* from(step, path) {
    const way = (outcome) => () => from(step + 1, path + outcome);
    const chance = always === "shows" ? 0.4 : 0.6;
    if (step < STEPS) yield { candidate: path, pass: "any", chance, ifShows: way("s"), ifGone: way("g") };
  }
  // Runs are answered in rounds, once all jobs are busy, so that no clock is involved.
  let [rounds, isDone] = [0, false];
  const waiting = [];
  const oracle = () => new Promise((answer) => waiting.push(() => answer(always)));
  const search = drive(from(0, ""), { jobs: () => 8, judge: oracle, onOutcome: () => {} }).then(() => {
    isDone = true;
  });
  for (; !isDone; rounds++) {
    for (let turn = 0; turn < 20; turn++) await nextTurn();
    for (const answer of waiting.splice(0)) answer();
  }
  await search;
  expect(STEPS / rounds).toBeGreaterThan(4);
});
