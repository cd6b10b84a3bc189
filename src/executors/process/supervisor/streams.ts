// Where a run's output goes: into real pipes, or into files. Node's own pipes are sockets, on which `>/dev/stderr` fails.
// `mkfifo` is not run through execa, since the supervisor has to stay small.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { EXIT, reasonOf, UserError } from "../../../report/errors.js";

/** How much is kept of each end of a stream. */
const KEPT_BYTES = 512 * 1024;
const PIPES_AT_ONCE = 16;
/** How long a pipe may stay open after its processes have ended, as when one of them could not be found. */
const DRAIN_MS = 50;

/** The start and the end of what was printed, and how many bytes that was in all. */
export interface Printed {
  readonly text: string;
  readonly total: number;
}

export interface Stream {
  /** The descriptor to write to. The caller closes it. */
  readonly write: number;
  /** Call it when the run's processes have ended. */
  read(): Promise<Printed>;
}

function printed(head: Buffer, tail: Buffer, total: number): Printed {
  const gap = total > 2 * KEPT_BYTES ? `\n[${total - 2 * KEPT_BYTES} bytes left out]\n` : "";
  return { text: Buffer.concat([head, Buffer.from(gap), tail.subarray(-KEPT_BYTES)]).toString(), total };
}

export function fileAt(path: string): Stream {
  const [write, file] = [fs.openSync(path, "w"), fs.openSync(path, "r")];
  const part = (start: number, end: number): Buffer => {
    const bytes = Buffer.alloc(Math.max(0, end - start));
    fs.readSync(file, bytes, { position: start });
    return bytes;
  };
  const read = async (): Promise<Printed> => {
    const { size } = fs.fstatSync(file);
    const ends = [part(0, Math.min(size, KEPT_BYTES)), part(Math.max(KEPT_BYTES, size - KEPT_BYTES), size)] as const;
    fs.closeSync(file);
    return printed(...ends, size);
  };
  return { write, read };
}

/** Reads a pipe to its end, and keeps the start and the end of what comes. */
function capture(socket: Socket): Stream["read"] {
  const [head, tail]: [Buffer[], Buffer[]] = [[], []];
  let [total, inTail] = [0, 0];
  socket.on("data", (chunk) => {
    const room = Math.max(0, KEPT_BYTES - total);
    total += chunk.length;
    if (room > 0) head.push(chunk.subarray(0, room));
    if (room >= chunk.length) return;
    tail.push(chunk.subarray(room));
    inTail += chunk.length - room;
    while (inTail - (tail[0] as Buffer).length >= KEPT_BYTES) inTail -= (tail.shift() as Buffer).length;
  });
  const closed = new Promise((resolve) => socket.on("close", resolve));
  return async () => {
    const drain = setTimeout(() => setImmediate(() => socket.destroy()), DRAIN_MS);
    await closed;
    clearTimeout(drain);
    return printed(Buffer.concat(head), Buffer.concat(tail), total);
  };
}

/** Returns what opens a pipe, of those that it keeps in `folder`. */
export function pipesIn(folder: string): () => Stream {
  const idle: string[] = [];
  let made = 0;
  const makeMore = (): void => {
    const paths = Array.from({ length: PIPES_AT_ONCE }, () => join(folder, `pipe${made++}`));
    const { status, stderr, error } = spawnSync("mkfifo", paths, { encoding: "utf8" });
    if (status !== 0) {
      const reason = error ? `cannot run mkfifo: ${reasonOf(error)}` : stderr.split("\n")[0];
      throw new UserError(`cannot make a pipe in ${folder}: ${reason}`, EXIT.cannotGoOn);
    }
    idle.push(...paths);
  };
  return () => {
    if (idle.length === 0) makeMore();
    const path = idle.pop() as string;
    const socket = new Socket({
      fd: fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK),
      readable: true,
      writable: false,
    });
    // A pipe that was read to its end has no writer left, such as a daemon, that could reach a later run.
    socket.on("end", () => idle.push(path));
    return { read: capture(socket), write: fs.openSync(path, fs.constants.O_WRONLY) };
  };
}
