// The process that starts the tests and holds them to their limits. A fork takes longer the more memory its parent has,
// and stops the parent meanwhile, so this one stays small and leaves the search free to work.
import * as fs from "node:fs";
import { join } from "node:path";
import { guardOf } from "../janitor.js";
import { remove } from "../remove.js";
import { faultOf, type Order, type Reply, type Request } from "./messages.js";
import { pipesIn } from "./pipes.js";
import { carryOut, type RunResources } from "./run.js";

const folder = process.argv[2] as string;
const guard = guardOf("tests", process.stdout);
const openPipe = pipesIn(folder);
const running = new Map<number, AbortController>();

const reply = (message: Reply): unknown => process.send?.(message);

function resourcesFor(id: number): RunResources {
  const tmp = join(folder, `tmp${id}`);
  fs.mkdirSync(tmp);
  return { tmp, pipes: [openPipe(), openPipe()] };
}

async function serve(id: number, order: Order): Promise<void> {
  const stop = new AbortController();
  running.set(id, stop);
  try {
    const resources = resourcesFor(id);
    reply({ id, run: await carryOut(order, resources, guard, stop.signal) });
    remove(resources.tmp);
  } catch (error) {
    reply({ id, fault: faultOf(error as Error) });
  }
  running.delete(id);
}

process.on("message", ({ id, order }: Request) => (order ? serve(id, order) : running.get(id)?.abort()));
// `killall node`, or a test that signals its parent, means Coppice as a whole.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => reply({ signal }));
// The janitor takes over.
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();
