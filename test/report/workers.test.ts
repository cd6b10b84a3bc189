import { expect, test } from "vitest";
import { liveView } from "../../src/report/live-view.js";
import { workersSummary } from "../../src/report/workers.js";

const worker = (via, host, state, seconds = 0, busySeconds = 0) => ({
  via,
  host,
  state,
  seconds,
  busySeconds,
  runs: busySeconds / 10,
});

test("the live view shows what the workers are doing", () => {
  const workers = [
    worker("srun", "a", "busy", 100, 90),
    worker("srun", "b", "lost", 100, 60),
    worker("srun", undefined, "waiting"),
  ];
  const figures = { curve: [[0, 9]], runs: 1, workers };
  expect(liveView("status", figures, undefined, { columns: 80, rows: 24 })).toContain(
    "Workers: 1 busy, 1 waiting, 1 lost; busy 75% of the time",
  );
});

test("the summary has a row for each prefix, and time in the queue does not count as idle", () => {
  const workers = [
    worker("srun", "a", "done", 100, 50),
    worker("ssh b", undefined, "failed"),
    worker("srun", undefined, "done"),
  ];
  expect(workersSummary(workers).split("\n")).toEqual([
    "Workers:   1 ran tests for 50.0 s in all, busy 50% of the time",
    "  srun: 1 worker on a, 5 runs, busy 50% of the time; 1 still waiting at the end",
    "  ssh b: 1 failed",
  ]);
});
