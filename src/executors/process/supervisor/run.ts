// Not execa: it would grow the supervisor, and with it the cost of each fork, and its limits end a process, not a session.
import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import type { Run } from "../../../failures/run.js";
import { codeOf, EXIT, reasonOf, UserError } from "../../../report/errors.js";
import type { Guard } from "../janitor.js";
import { timerMs } from "../launch.js";
import { kill, killSession, memoryOf } from "../process-table.js";
import type { Order } from "./messages.js";
import type { Pipe } from "./pipes.js";

/** What one run has to itself. */
export interface RunResources {
  readonly tmp: string;
  /** For standard output and standard error. */
  readonly pipes: readonly Pipe[];
}

const MEMORY_POLL_MS = 50;
/** How long a pipe may stay open after its process has ended. */
const DRAIN_MS = 50;

/** A candidate can be the program, so one that cannot start is a failed run, with the status that a shell gives. */
function failedStart(program: string, error: unknown): Run {
  const code = codeOf(error) ?? "";
  const reason = code === "ENOENT" ? "no such program, or its #! line names a missing one" : reasonOf(error);
  const stderr = `cannot run ${program}: ${reason}`;
  if (["EAGAIN", "ENOMEM", "EMFILE", "ENFILE"].includes(code)) throw new UserError(stderr, EXIT.cannotGoOn);
  const status = code === "ENOENT" ? 127 : 126;
  return { status, signal: undefined, exceeded: undefined, stdout: "", stderr, seconds: 0, neverStarted: true };
}

/** Node throws some of the errors of a start, and emits the others. */
async function started([program = "", ...args]: readonly string[], options: SpawnOptions): Promise<ChildProcess> {
  const child = spawn(program, args, options);
  await once(child, "spawn");
  return child;
}

/** Waits for the end of a process and its group, and ends it at a limit or when `stop` aborts. */
async function ending(child: ChildProcess, order: Order, stop: AbortSignal): Promise<Omit<Run, "stdout" | "stderr">> {
  const pid = child.pid as number;
  const { memory } = order;
  const start = performance.now();
  let exceeded: Run["exceeded"];
  const end = (): void => killSession(pid);
  const endAt = (limit: Run["exceeded"]): void => {
    exceeded ??= limit;
    end();
  };
  // After a long pause of the event loop, an exit that is already waiting must be heard before the timer.
  let overdue: NodeJS.Immediate | undefined;
  const timer = setTimeout(() => {
    overdue = setImmediate(endAt, "time");
  }, timerMs(order.seconds));
  const poll = memory ? setInterval(() => memoryOf(pid) > memory && endAt("memory"), MEMORY_POLL_MS) : undefined;
  if (stop.aborted) end();
  stop.addEventListener("abort", end);
  const [status, signal] = await once(child, "exit");
  const seconds = (performance.now() - start) / 1000;
  stop.removeEventListener("abort", end);
  clearTimeout(timer);
  clearImmediate(overdue);
  clearInterval(poll);
  kill(-pid);
  return { status: status ?? undefined, signal: signal ?? undefined, exceeded, seconds };
}

/** What a process that has ended wrote. Whatever of its session still holds a pipe is killed. */
async function drained(pipes: readonly Pipe[], leader: number): Promise<string[]> {
  const drain = setTimeout(() => {
    killSession(leader);
    setImmediate(() => pipes.map(({ socket }) => socket.destroy()));
  }, DRAIN_MS);
  const texts = await Promise.all(pipes.map(({ text }) => text));
  clearTimeout(drain);
  return texts;
}

export async function carryOut(
  order: Order,
  { tmp, pipes }: RunResources,
  guard: Guard,
  stop: AbortSignal,
): Promise<Run> {
  const { argv, cwd, root } = order;
  const stdio = [fs.openSync(order.stdin ?? "/dev/null", "r"), ...pipes.map(({ write }) => write)];
  let child: ChildProcess;
  try {
    child = await started(argv, { cwd, env: { ...order.env, PWD: cwd, TMPDIR: tmp }, stdio, detached: true });
  } catch (error) {
    return failedStart(argv[0] ?? "", error);
  } finally {
    for (const fd of stdio) fs.closeSync(fd);
  }
  const release = guard(child.pid as number);
  const end = await ending(child, order, stop);
  const [stdout = "", stderr = ""] = (await drained(pipes, child.pid as number)).map((text) =>
    text.replaceAll(tmp, "$TMPDIR").replaceAll(root ?? cwd, root ? "" : "."),
  );
  release();
  return { ...end, stdout, stderr };
}
