// Real pipes for a run's output. Node's own are sockets, on which a script's `>/dev/stderr` fails.
// `mkfifo` is not run through execa, since the supervisor has to stay small.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { EXIT, reasonOf, UserError } from "../../../report/errors.js";

/** How much is kept of each end of a stream. */
const KEPT_BYTES = 512 * 1024;
const PIPES_AT_ONCE = 16;

export interface Pipe {
  /** The descriptor to write to. The caller closes it. */
  readonly write: number;
  readonly socket: Socket;
  readonly text: Promise<string>;
}

/** Reads a pipe to its end, and keeps the start and the end of what comes. */
function capture(fd: number): Omit<Pipe, "write"> {
  const socket = new Socket({ fd, readable: true, writable: false });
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
  const joined = (): string => {
    const gap = total > 2 * KEPT_BYTES ? `\n[${total - 2 * KEPT_BYTES} bytes left out]\n` : "";
    return Buffer.concat([...head, Buffer.from(gap), Buffer.concat(tail).subarray(-KEPT_BYTES)]).toString();
  };
  return { socket, text: new Promise((resolve) => socket.on("close", () => resolve(joined()))) };
}

/** Returns what opens a pipe, of those that it keeps in `folder`. */
export function pipesIn(folder: string): () => Pipe {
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
    const reader = capture(fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK));
    // A pipe that was read to its end has no writer left, such as a daemon, that could reach a later run.
    reader.socket.on("end", () => idle.push(path));
    return { ...reader, write: fs.openSync(path, fs.constants.O_WRONLY) };
  };
}
