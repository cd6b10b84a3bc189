// A worker: makes the runs that come on standard input, and answers on standard output.
import { randomUUID } from "node:crypto";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../../failures/run.js";
import { EXIT } from "../../report/errors.js";
import type { Executor, Kit, Opener } from "../executor.js";
import { Scratch } from "../process/scratch.js";
import { errorOf, faultOf } from "../process/supervisor/messages.js";
import { buildVersion } from "./build.js";
import { decode } from "./codec.js";
import { type Delta, History } from "./deltas.js";
import { Line, MARKS } from "./line.js";
import { type FromWorker, GREETING_MARK, type Greeting, type ToWorker } from "./messages.js";

/** Loads the code of each kind of executor, when it is first needed. */
export type Openers = Readonly<Record<Kit["kind"], () => Promise<Opener<never, never, unknown>>>>;

interface Opened {
  readonly executor: Promise<Executor<never, unknown>>;
  readonly history: History;
}

type Supply = Extract<ToWorker, { type: "supply" }>;

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** A line can break without closing. Coppice itself can be busy for long, with a large input. */
const PATIENCE_SECONDS = 600;
/** A worker that cannot clean up in this time leaves that to its janitor. */
const LEAVE_MS = 1500;
/**
 * A job is ended by signals to all of its processes, in any order, and a test that got one first would seem to have lost
 * the bug. So a reply is held back, for a share of the run's time, in which the worker would get its own.
 */
const HOLD = { share: 0.01, leastMs: 20, mostMs: 1000 };
/** How a test ends on such a signal, itself or as a shell tells of its child. */
const KILLED: readonly unknown[] = ["SIGHUP", "SIGINT", "SIGKILL", "SIGTERM", 129, 130, 137, 143];
/** Ctrl-C or Ctrl-D, on a terminal that is raw. */
const END_KEYS = ["\x03", "\x04"];
const NO_INPUT = "The worker's standard input was closed. The prefix must pass it on, as docker run does with -i.";

function holdMs(reply: unknown, runMs: number): number {
  const { signal, status, exceeded } = (reply ?? {}) as Partial<Run>;
  if (!exceeded && KILLED.includes(signal ?? status)) return HOLD.mostMs;
  return Math.min(HOLD.mostMs, Math.max(HOLD.leastMs, HOLD.share * runMs));
}

class Server {
  readonly #greeting: Greeting = { version: buildVersion(), host: hostname(), id: randomUUID() };
  readonly #scratch = new Scratch();
  readonly #opened = new Map<number, Opened>();
  readonly #awaited = new Map<string, (supply: Supply) => void>();
  readonly #line: Line<ToWorker, FromWorker>;
  #stop = new AbortController();
  #hasBegun = false;
  #isLeaving = false;
  /** How often this process has been told to continue. */
  #continued = 0;

  constructor(private readonly openers: Openers) {
    const { stdin, stdout } = process;
    const marks = { incoming: MARKS.toWorker, outgoing: MARKS.fromWorker };
    // As under `ssh -t`. A terminal would echo the messages, and drop what it has no room for.
    if (stdin.isTTY) stdin.setRawMode(true);
    this.#line = new Line(
      { input: stdin, output: stdout, marks },
      { onMessage: (message) => this.#hear(message), onText() {}, onBreak: () => this.#leave(EXIT.cannotGoOn) },
    );
    stdin.on("data", (text: string) => END_KEYS.some((key) => text.includes(key)) && this.#leave(EXIT.done));
    for (const event of ["end", "error"]) stdin.on(event, () => this.#hearEnd());
    for (const name of SIGNALS) process.on(name, () => this.#leave(EXIT[name]));
    process.on("SIGCONT", () => this.#continued++);
    // A banner may have left its last line open.
    stdout.write(`\n${GREETING_MARK}${JSON.stringify(this.#greeting)}\n`);
  }

  #hear(message: ToWorker): void {
    if (message.type === "open") this.#open(message.executor, message.kind, message.setup);
    else if (message.type === "run") this.#answer(this.#opened.get(message.executor) as Opened, message.request);
    else if (message.type === "stop") this.#stop.abort();
    else if (message.type === "supply") this.#awaited.get(message.name)?.(message);
    else if (message.type === "welcome" && message.id === this.#greeting.id) this.#begin();
    else this.#leave(EXIT.done);
  }

  #begin(): void {
    this.#hasBegun = true;
    // It starts while Coppice makes the first request.
    const { supervisor } = this.#scratch;
    this.#line.keepAlive(PATIENCE_SECONDS, () => !supervisor.isStuck);
  }

  #hearEnd(): void {
    if (!this.#hasBegun && !this.#isLeaving) process.stdout.write(`${NO_INPUT}\n`);
    this.#leave(this.#hasBegun ? EXIT.done : EXIT.wrongCall);
  }

  #open(id: number, kind: Kit["kind"], setup: unknown): void {
    const fetch = async (name: string): Promise<unknown> => {
      this.#line.send({ type: "need", executor: id, name });
      const { supply, fault } = await new Promise<Supply>((resolve) => this.#awaited.set(name, resolve));
      this.#awaited.delete(name);
      if (fault) throw errorOf(fault);
      return supply;
    };
    const executor = this.openers[kind]().then((open) => open(setup as never, { scratch: this.#scratch, fetch }));
    // Each run reports it.
    executor.catch(() => {});
    this.#opened.set(id, { executor, history: new History() });
  }

  async #answer({ executor, history }: Opened, delta: Delta): Promise<void> {
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    try {
      const request = decode(history.requestOf(delta)) as never;
      const run = async (): Promise<unknown> => {
        const start = performance.now();
        const reply = await (await executor).run(request, signal);
        await sleep(holdMs(reply, performance.now() - start), undefined, { signal });
        return reply;
      };
      const continued = this.#continued;
      const reply = await run();
      // A run that was suspended may have passed its time limit for that alone. Slurm also sends this before it ends a job.
      this.#line.send({ type: "reply", reply: continued === this.#continued ? reply : await run() });
    } catch (error) {
      this.#line.send({ type: "reply", fault: faultOf(error as Error) });
    }
  }

  async #leave(status: number): Promise<void> {
    if (this.#isLeaving) return;
    this.#isLeaving = true;
    this.#line.close();
    this.#stop.abort();
    const closing = Array.from(this.#opened.values(), async ({ executor }) => (await executor).close?.());
    await Promise.race([Promise.allSettled(closing), sleep(LEAVE_MS)]);
    await Promise.allSettled([this.#scratch.close()]);
    process.exit(status);
  }
}

/** Serves until Coppice says to leave, or has gone, and then ends the process. */
export function serve(openers: Openers): void {
  new Server(openers);
}
