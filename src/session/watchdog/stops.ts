// Stops a call at a signal or at `--max-time`, whatever is under way.
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import type { Engine } from "../../engine/engine.js";
import { timerMs } from "../../executors/process/launch.js";
import { type Brief, PATIENCE_MS } from "./brief.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** What a stopped call has not cleaned up in this time is left to the janitor. */
const CLEANING_MS = 15_000;

export interface Stops {
  /** The first signal that came. */
  interrupt: (typeof SIGNALS)[number] | undefined;
  /** Work was left behind, which may keep the process alive. */
  hasAbandoned: boolean;
  /** Does the work until it ends. If it is stopped and goes on all the same, it is left behind. */
  heed<Result>(engine: Engine, work: () => Promise<Result>): Promise<Result | undefined>;
  /** Waits for the cleaning up. Once the call has been stopped, that too is left behind if it goes on for long. */
  outlast(cleaning: Promise<void>): Promise<void>;
}

/** From now on a signal no longer ends the process. `maxTime` counts from the process's start. */
export function listenForStops(maxTime = Number.POSITIVE_INFINITY): Stops {
  let heeding: Engine | undefined;
  const stops: Stops = {
    interrupt: undefined,
    hasAbandoned: false,
    async heed(engine, work) {
      heeding = engine;
      const left = timerMs(Math.max(0, maxTime - process.uptime()));
      const brief: Brief = {
        signals: SIGNALS,
        deadline: Date.now() + left,
        isAwake: new Int32Array(new SharedArrayBuffer(4)),
      };
      const options = { workerData: brief, execArgv: [], env: {} };
      const thread = new Worker(createRequire(import.meta.url).resolve("#watchdog"), options).on("error", () => {});
      const ended = new Promise((resolve) => thread.on("exit", resolve));
      const timers = [setTimeout(() => engine.stop("max-time"), left)];
      const abandoned = new Promise<undefined>((resolve) => {
        const abandon = (): void => {
          stops.hasAbandoned = true;
          resolve(undefined);
        };
        engine.signal.addEventListener("abort", () => timers.push(setTimeout(abandon, PATIENCE_MS / 2)));
      });
      try {
        return await Promise.race([engine.untilStopped(work), abandoned]);
      } finally {
        Atomics.store(brief.isAwake, 0, 1);
        for (const timer of timers) clearTimeout(timer);
        // The process would abort if it ended while the thread is in native code.
        thread.postMessage("end");
        await ended;
      }
    },
    async outlast(cleaning) {
      let timer: NodeJS.Timeout | undefined;
      const abandoned = new Promise<void>((resolve) => {
        timer = setInterval(() => {
          if (stops.interrupt === undefined && process.uptime() < maxTime) return;
          stops.hasAbandoned = true;
          // A call that ends in an error would otherwise be kept alive by what was left behind.
          setTimeout(() => process.exit(), CLEANING_MS).unref();
          resolve();
        }, CLEANING_MS);
      });
      await Promise.race([cleaning, abandoned]).finally(() => clearInterval(timer));
    },
  };
  for (const name of SIGNALS) {
    process.on(name, () => {
      stops.interrupt ??= name;
      heeding?.stop("interrupted");
    });
  }
  return stops;
}
