// Not execa, whose loading would hold up the first run of every call. The supervisor also inherits another child's pipe.
import { type ChildProcess, spawn } from "node:child_process";
import { createRequire } from "node:module";
import type { Writable } from "node:stream";
import type { Run } from "../../../failures/run.js";
import { EXIT, reasonOf, UserError } from "../../../report/errors.js";
import { AS_SAME_USER } from "../view/mount-calls.js";
import { type Ability, errorOf, type Order, type Reply, type Request } from "./messages.js";

/** These are meant for Coppice or for the tests, and would only slow the supervisor or disturb it. */
const UNSET = { NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };

/** A run that has not ended this long after its time limit cannot be ended, as when it waits for a file server. */
const OVERDUE_SECONDS = 5;

/**
 * Whoever may not mount gets that right in a user namespace, and stays the same user there. A process that has threads
 * cannot enter one, so util-linux's `unshare` does that before Node starts. The last word tells the supervisor.
 */
const STARTER = `as_user='unshare ${AS_SAME_USER.join(" ")}'
if [ "$COPPICE_CONFINEMENT" = off ]; then exec "$@" off
elif unshare --mount true || ! $as_user --mount true; then exec "$@" plain
else exec $as_user "$@" user
fi`;

/** Coppice's end of the line to the process that runs its tests. */
export class Supervisor {
  /** Settles when it has started. */
  readonly ability: Promise<Ability>;
  readonly #child: ChildProcess;
  readonly #waiting = new Map<number, (answer: Run | Error) => void>();
  readonly #deadlines = new Map<number, number>();
  readonly #ended: Promise<void>;
  /** The error for every run, once the process has ended. */
  #loss: Error | undefined;
  #ids = 0;

  constructor(folder: string, env: NodeJS.ProcessEnv, janitor: Writable) {
    const main = createRequire(import.meta.url).resolve("#supervisor");
    this.#child = spawn("/bin/sh", ["-c", STARTER, "coppice-supervisor", process.execPath, main, folder], {
      env: { ...env, ...UNSET },
      // JSON would lose a limit of `Infinity`.
      serialization: "advanced",
      detached: true,
      stdio: ["ignore", janitor.writable ? janitor : "ignore", "ignore", "ipc"],
    });
    let hear: (ability: Ability) => void;
    this.ability = new Promise((resolve) => {
      hear = resolve;
    });
    this.#child.on("message", (reply: Reply) => {
      if ("ability" in reply) hear(reply.ability);
      else if ("signal" in reply) process.kill(process.pid, reply.signal);
      else this.#waiting.get(reply.id)?.("run" in reply ? reply.run : errorOf(reply.fault));
    });
    this.#ended = new Promise<string>((resolve) => {
      this.#child.on("error", (error) => resolve(`cannot start: ${reasonOf(error)}`));
      this.#child.on("exit", (status, signal) => resolve(`has ended, with ${signal ?? `status ${status}`}`));
    }).then((why) => {
      this.#loss = new UserError(`the process that runs the tests ${why}`, EXIT.cannotGoOn);
      hear({ why });
      for (const settle of this.#waiting.values()) settle(this.#loss);
    });
  }

  get isStuck(): boolean {
    return [...this.#deadlines.values()].some((deadline) => deadline < performance.now());
  }

  /** A request that cannot be sent is settled when the process ends. */
  #send(request: Request): void {
    if (this.#child.connected) this.#child.send(request, () => {});
  }

  /** Settles when the run has ended, also after `signal` has called it off. */
  async run(order: Order, signal: AbortSignal): Promise<Run> {
    const id = this.#ids++;
    const callOff = (): void => this.#send({ id });
    this.#send({ id, order });
    this.#deadlines.set(id, performance.now() + 1000 * (order.seconds + OVERDUE_SECONDS));
    signal.addEventListener("abort", callOff);
    const answer = this.#loss ?? (await new Promise<Run | Error>((settle) => this.#waiting.set(id, settle)));
    signal.removeEventListener("abort", callOff);
    this.#waiting.delete(id);
    this.#deadlines.delete(id);
    if (answer instanceof Error) throw answer;
    return answer;
  }

  close(): Promise<void> {
    this.#child.kill("SIGKILL");
    return this.#ended;
  }
}
