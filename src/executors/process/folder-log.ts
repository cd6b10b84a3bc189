// Tells which paths in some folders a run has changed, or has opened. Not `fs.watch`, which hears of no opening, and says
// neither when it has heard all, nor that it has lost some.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible } from "../../inputs/paths.js";
import { nameOf, onDisk } from "../../text/file-names.js";
import { systemCall } from "./system-calls.js";

const inotifyInit = systemCall<[number]>("int inotify_init1(int)");
const inotifyAddWatch = systemCall<[number, Buffer, number]>("int inotify_add_watch(int, void *, uint)");

// The values are those of Linux's headers.
const IN_NONBLOCK_CLOEXEC = 0o2004000;
/** A change is a write, a new mode or time, a close after writing, a move from or to, a new name or a lost one. */
const EVENTS = { changes: 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200, openings: 0x20 };
const IN_Q_OVERFLOW = 0x4000;
const EVENT_HEAD = 16;

export class FolderLog {
  readonly #folders = new Map<number, string>();
  readonly #events = Buffer.alloc(2 ** 16);
  #descriptor = process.platform === "linux" ? ifPossible(() => inotifyInit(IN_NONBLOCK_CLOEXEC)) : undefined;

  constructor(
    private readonly root: string,
    private readonly kind: keyof typeof EVENTS,
  ) {}

  /** A user may watch only so many folders. Past that, the log gives up. */
  watch(folder: string): void {
    const descriptor = this.#descriptor;
    if (descriptor === undefined) return;
    const path = Buffer.from(onDisk(`${this.root}${folder}\0`));
    const watch = ifPossible(() => inotifyAddWatch(descriptor, path, EVENTS[this.kind]));
    if (watch !== undefined) this.#folders.set(watch, folder);
    else this.close();
  }

  close(): void {
    if (this.#descriptor !== undefined) fs.closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  /** The paths that were touched since the last call, or nothing if the log cannot tell. */
  take(): Set<string> | undefined {
    const [descriptor, events] = [this.#descriptor, this.#events];
    if (descriptor === undefined) return undefined;
    const touched = new Set<string>();
    let isWhole = true;
    const read = (): number => ifPossible(() => fs.readSync(descriptor, events)) ?? 0;
    for (let length = read(); length > 0; length = read()) {
      for (let at = 0, end = 0; at < length; at = end) {
        end = at + EVENT_HEAD + events.readUInt32LE(at + 12);
        const [folder, name] = [this.#folders.get(events.readInt32LE(at)), events.subarray(at + EVENT_HEAD, end)];
        if (folder !== undefined && name.length > 0)
          touched.add(join(folder, nameOf(name.subarray(0, name.indexOf(0)))));
        isWhole &&= (events.readUInt32LE(at + 4) & IN_Q_OVERFLOW) === 0;
      }
    }
    return isWhole ? touched : undefined;
  }
}
