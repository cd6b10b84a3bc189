// Holds a process that has started to its limits.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Run } from "../../../failures/run.js";
import { timerMs } from "../launch.js";
import { MACHINE_MEMORY } from "../machine.js";
import { type Family, killSession, memoryOf } from "../process-table.js";
import type { DiskMeter } from "./disk-meter.js";
import type { Order } from "./messages.js";

export interface Ending extends Pick<Run, "status" | "signal" | "exceeded" | "seconds"> {
  /** The most memory that it was seen to hold. */
  readonly memory: number;
}

export interface Watched {
  readonly child: ChildProcess;
  readonly family: Family;
  readonly meter: DiskMeter;
}

const POLL_MS = 50;
/** Unless the user allows more, a run leaves the rest of the machine this much room to live in. */
const MOST_MEMORY = 0.75 * MACHINE_MEMORY;

/** Waits for the end of a process, or ends it at a limit or when `stop` aborts. All that it has started ends with it. */
export async function ending({ child, family, meter }: Watched, order: Order, stop: AbortSignal): Promise<Ending> {
  const mostMemory = order.memory ?? Math.min(order.allowance?.memory ?? MOST_MEMORY, MOST_MEMORY);
  const start = performance.now();
  let exceeded: Run["exceeded"];
  let memory = 0;
  const end = (): void => killSession(child.pid as number, family);
  const endAt = (limit: Run["exceeded"]): void => {
    exceeded ??= limit;
    end();
  };
  // After a long pause of the event loop, an exit that is already waiting must be heard before the timer.
  let overdue: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    overdue = setImmediate(endAt, "time");
  }, timerMs(order.seconds));
  const poll = setInterval(() => {
    memory = Math.max(memory, memoryOf(family));
    if (memory > mostMemory) endAt("memory");
    else if (meter.isOver) endAt("disk");
  }, POLL_MS);
  if (stop.aborted) end();
  stop.addEventListener("abort", end);
  const [status, signal] = await once(child, "exit");
  const seconds = (performance.now() - start) / 1000;
  stop.removeEventListener("abort", end);
  clearTimeout(timer);
  clearImmediate(overdue);
  clearInterval(poll);
  // A daemon would serve later runs from this one's candidate.
  end();
  return { status: status ?? undefined, signal: signal ?? undefined, exceeded, seconds, memory };
}
