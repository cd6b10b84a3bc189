// One run, from its folders to its output.
// Not execa: it would grow the supervisor, and with it the cost of each fork, and its limits end a process, not a session.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import type { Run } from "../../../failures/run.js";
import { codeOf, EXIT, reasonOf, UserError } from "../../../report/errors.js";
import type { Guard } from "../janitor.js";
import { MACHINE_MEMORY } from "../machine.js";
import { elders, familyOf } from "../process-table.js";
import { remove } from "../remove.js";
import type { Confiner, Entered } from "../view/confiner.js";
import type { Store } from "../view/mounting.js";
import { DiskMeter, isFull, noRoom } from "./disk-meter.js";
import { ending } from "./ending.js";
import type { Order } from "./messages.js";
import { listenForReads } from "./reads.js";
import { fileAt, type Stream } from "./streams.js";

/** What the supervisor has for a run. */
export interface Means {
  readonly id: number;
  /** The scratch folder. */
  readonly folder: string;
  readonly confiner: Confiner | undefined;
  readonly guard: Guard;
  readonly openPipe: () => Stream;
  /** What is done after the reply. The last comes first. */
  readonly cleanups: (() => unknown)[];
}

/** A run that is allowed to write no more than this holds it in memory, which is several times quicker than a disk. */
const MOST_IN_MEMORY = 2 ** 30;

/** A candidate can be the program, so one that cannot start is a failed run, with the status that a shell gives. */
function failedStart(program: string, error: unknown): Run {
  const code = codeOf(error) ?? "";
  const reason = code === "ENOENT" ? "no such program, or its #! line names a missing one" : reasonOf(error);
  const stderr = `cannot run ${program}: ${reason}`;
  if (["EAGAIN", "ENOMEM", "EMFILE", "ENFILE"].includes(code)) throw new UserError(stderr, EXIT.cannotGoOn);
  const status = code === "ENOENT" ? 127 : 126;
  return { status, signal: undefined, exceeded: undefined, stdout: "", stderr, seconds: 0, neverStarted: true };
}

/** Forks before it first waits, and so within the caller's view. Node throws some errors of a start, and emits the others. */
async function start(order: Order, tmp: string, streams: readonly Stream[]): Promise<ChildProcess> {
  const { argv, cwd } = order;
  const input = fs.openSync(order.stdin ?? "/dev/null", "r");
  try {
    const stdio = [input, ...streams.map(({ write }) => write)];
    const env = { ...order.env, PWD: cwd, TMPDIR: tmp };
    const child = spawn(argv[0] ?? "", argv.slice(1), { cwd, env, stdio, detached: true });
    await once(child, "spawn");
    return child;
  } finally {
    fs.closeSync(input);
  }
}

function storeFor({ allowance }: Order, { stores }: Confiner, newFolder: () => string): Store {
  const bytes = Math.min(allowance?.disk ?? Number.POSITIVE_INFINITY, MACHINE_MEMORY / 2);
  const isSmall = allowance !== undefined && allowance.disk <= MOST_IN_MEMORY;
  return stores.inMemory && (isSmall || !stores.onDisk) ? { bytes } : { folder: newFolder() };
}

export async function carryOut(order: Order, means: Means, stop: AbortSignal): Promise<Run> {
  const { id, folder, confiner, cleanups } = means;
  const { view, own = [], cwd, root } = order;
  const places = [...own];
  const meter = new DiskMeter(folder, places, order.allowance?.disk);
  const newPath = (name: string): string => {
    const path = join(folder, `${name}${id}`);
    places.push(path);
    cleanups.push(() => remove(path));
    return path;
  };
  const newFolder = (name: string): string => fs.mkdirSync(newPath(name), { recursive: true }) as string;
  const tmp = newFolder("tmp");
  const streams = ["stdout", "stderr"].map((name) => (order.printsToFiles ? fileAt(newPath(name)) : means.openPipe()));
  const strangers = elders();
  let opened: ReturnType<typeof listenForReads> | undefined;
  cleanups.push(() => opened?.());
  const begin = (): Promise<ChildProcess> => {
    opened = order.watched && listenForReads(root ?? "", order.watched);
    return start(order, tmp, streams);
  };

  let entered: Entered<Promise<ChildProcess>> | undefined;
  let starting: Promise<ChildProcess>;
  try {
    const store = confiner && view && storeFor(order, confiner, () => newFolder("store"));
    entered = store && confiner.enter(view, [tmp, ...own], store, begin);
    cleanups.push(() => entered?.close());
    starting = entered?.started ?? begin();
  } finally {
    for (const { write } of streams) fs.closeSync(write);
  }
  let child: ChildProcess;
  try {
    child = await starting;
  } catch (error) {
    await Promise.all(streams.map(({ read }) => read()));
    return failedStart(order.argv[0] ?? "", error);
  }

  const leader = child.pid as number;
  cleanups.push(means.guard(leader));
  const family = familyOf({ leader, namespace: entered?.namespace, mark: `TMPDIR=${tmp}` }, strangers);
  const { memory, ...end } = await ending({ child, family, meter }, order, stop);
  const outputs = await Promise.all(streams.map(({ read }) => read()));
  const [stdout = "", stderr = ""] = outputs.map(({ text }) =>
    text.replaceAll(tmp, "$TMPDIR").replaceAll(root ?? cwd, root === undefined ? "." : ""),
  );
  // A run whose room another has taken says nothing of its candidate, and is made again.
  if (!end.exceeded && isFull(folder) && !meter.isOver) throw noRoom();
  const lacksRoom = [folder, ...(entered ? [entered.store] : [])].some(isFull);
  return {
    ...end,
    exceeded: end.exceeded ?? (lacksRoom ? "disk" : undefined),
    stdout,
    stderr,
    printed: Math.max(...outputs.map(({ total }) => total)),
    usage: { memory, disk: order.allowance ? 0 : meter.written },
    opened: opened?.(),
    written: entered?.collect() ?? [],
  };
}
