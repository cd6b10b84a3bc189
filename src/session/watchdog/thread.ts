// A thread that hears the signals and the time limit while the main one is too busy to, and then breaks off its work.
import { Session } from "node:inspector";
import { constants } from "node:os";
import { parentPort, workerData } from "node:worker_threads";
import { koffi } from "../../executors/process/system-calls.js";
import { ifPossible } from "../../inputs/paths.js";
import { BEAT_MS, type Brief, PATIENCE_MS } from "./brief.js";

const UV_SIGNAL = 16;
const UV_RUN_NOWAIT = 2;

/** Node tells only its main thread of a signal. The library under it tells every event loop that asks. Returns a poll. */
function listenTo(signals: readonly NodeJS.Signals[], onSignal: () => void): () => void {
  const { load, alloc, register, pointer, proto } = koffi();
  const uv = load(null);
  const loop = alloc("uint8_t", Number(uv.func("size_t uv_loop_size()")()));
  uv.func("int uv_loop_init(void *)")(loop);
  const callback = register(onSignal, pointer(proto("void onSignal(void *, int)")));
  for (const name of signals) {
    const handle = alloc("uint8_t", Number(uv.func("size_t uv_handle_size(int)")(UV_SIGNAL)));
    uv.func("int uv_signal_init(void *, void *)")(loop, handle);
    uv.func("int uv_signal_start(void *, void *, int)")(handle, callback, constants.signals[name]);
  }
  const run = uv.func("int uv_run(void *, int)");
  return () => run(loop, UV_RUN_NOWAIT);
}

/** Drops whatever the main thread is computing. Its event loop goes on, and hears the signal or the timer. */
function breakOff(): void {
  const session = new Session();
  session.connectToMainThread();
  session.post("Runtime.terminateExecution", () => session.disconnect());
}

const { signals, deadline, isAwake }: Brief = workerData;
let due = deadline;
const poll = ifPossible(() =>
  listenTo(signals, () => {
    due = Math.min(due, Date.now());
  }),
);
const timer = setInterval(() => {
  poll?.();
  if (Date.now() < due + PATIENCE_MS) return;
  clearInterval(timer);
  if (Atomics.load(isAwake, 0) === 0) breakOff();
}, BEAT_MS);
parentPort?.once("message", () => clearInterval(timer));
