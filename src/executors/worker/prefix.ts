// The process on this machine through which a worker runs, such as `srun` or `ssh`.
// Not execa, which has nothing to add to three open pipes.
import { type ChildProcess, spawn } from "node:child_process";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { reasonOf } from "../../report/errors.js";
import type { Guard } from "../process/janitor.js";
import { kill } from "../process/process-table.js";

/** How long each way of ending it gets, before the next. */
const GRACE_MS = { leave: 2000, terminate: 3000 };
/** How long its output may stay open after it has ended, as the master of a shared ssh connection keeps it. */
const DRAIN_MS = 200;

export class Prefix {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Says how the process ended. */
  readonly ended: Promise<string>;
  readonly #pid: number | undefined;
  readonly #closed: Promise<unknown>;
  readonly #release: () => void;

  constructor(text: string, guard: Guard) {
    // In a session of its own, since `srun` takes one Ctrl-C as a question and two as an order.
    const child: ChildProcess = spawn("/bin/sh", ["-c", `${text} coppice worker`], { detached: true });
    // A process that cannot start for want of descriptors has no streams.
    this.stdin = child.stdin ?? new PassThrough();
    this.stdout = child.stdout ?? new PassThrough();
    this.stderr = child.stderr ?? new PassThrough();
    this.#pid = child.pid;
    this.#release = child.pid === undefined ? () => {} : guard(child.pid);
    this.#closed = new Promise((resolve) => child.on("close", resolve).on("error", resolve));
    this.ended = new Promise((resolve) => {
      child.on("error", (error) => resolve(`could not start: ${reasonOf(error)}`));
      child.on("exit", async (status, signal) => {
        await this.#closesWithin(DRAIN_MS);
        resolve(`ended with ${signal ?? `status ${status}`}`);
      });
    });
  }

  #closesWithin(ms: number): Promise<unknown> {
    return Promise.race([this.#closed, sleep(ms, undefined, { ref: false })]);
  }

  #signal(name: NodeJS.Signals): void {
    if (this.#pid !== undefined) kill(-this.#pid, name);
  }

  /**
   * Ends it in the gentlest way that works. A worker that `isListening` cleans up when its input closes. An `srun` that
   * waits leaves the queue on SIGTERM, but on SIGKILL its job stays there.
   */
  async end(isListening: boolean): Promise<void> {
    const { stdin, stdout, stderr } = this;
    stdin.end();
    if (isListening) await Promise.race([this.ended, this.#closesWithin(GRACE_MS.leave)]);
    this.#signal("SIGTERM");
    this.#signal("SIGCONT");
    await this.#closesWithin(GRACE_MS.terminate);
    this.#signal("SIGKILL");
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
    this.#release();
  }
}
