// The process that starts the tests and holds them to their limits. A fork takes longer the more memory its parent has,
// and stops the parent meanwhile, so this one stays small and leaves the search free to work.
import { codeOf } from "../../../report/errors.js";
import { guardOf } from "../janitor.js";
import { Confiner } from "../view/confiner.js";
import { type Ability, faultOf, type Order, type Reply, type Request } from "./messages.js";
import { carryOut } from "./run.js";
import { pipesIn } from "./streams.js";

const [folder = "", mode] = process.argv.slice(2);
const running = new Map<number, AbortController>();

const reply = (message: Reply): unknown => process.send?.(message);

function tryConfining(): Ability & { readonly confiner?: Confiner } {
  if (mode === "off") return { why: "COPPICE_CONFINEMENT is off" };
  if (process.platform !== "linux") return { why: "that needs Linux" };
  try {
    const confiner = new Confiner(folder, mode !== "user");
    return { confiner, confinement: confiner.confinement };
  } catch (error) {
    return { why: codeOf(error) === "EPERM" ? "this system allows you no mount namespace" : (error as Error).message };
  }
}

const { confiner, ...ability } = tryConfining();
const means = { folder, confiner, guard: guardOf("tests", process.stdout), openPipe: pipesIn(folder) };

async function serve(id: number, order: Order): Promise<void> {
  const stop = new AbortController();
  const cleanups: (() => unknown)[] = [];
  running.set(id, stop);
  try {
    reply({ id, run: await carryOut(order, { ...means, id, cleanups }, stop.signal) });
  } catch (error) {
    reply({ id, fault: faultOf(error as Error) });
  }
  running.delete(id);
  // Coppice is at work on the reply meanwhile.
  for (const cleanup of cleanups.reverse()) cleanup();
}

reply({ ability });
process.on("message", ({ id, order }: Request) => (order ? serve(id, order) : running.get(id)?.abort()));
// `killall node`, or a test that signals its parent, means Coppice as a whole.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => reply({ signal }));
// The janitor takes over.
process.on("disconnect", () => process.exit());
if (!process.connected) process.exit();
