// The supervisor's part in a view: it steps into new mounts, starts the run there, and steps out again.
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { ifPossible, isRealFolder, isWithin, linkStatOf, namesIn } from "../../../inputs/paths.js";
import { carryOver } from "../carry-over.js";
import { remove } from "../remove.js";
import * as calls from "./mount-calls.js";
import { mountView, STORE, type Store, upperOf } from "./mounting.js";
import { type Confinement, type View, WHITEOUT } from "./view.js";

/** The view of a run that has started. */
export interface Entered<Started> {
  readonly started: Started;
  /** Names the view, as /proc does for each process in it. */
  readonly namespace: string;
  /** A path to what the run writes. */
  readonly store: string;
  /** Lists what the run has written, and lets through what it has made at a writable path that was missing. */
  collect(): string[];
  close(): void;
}

/** The topmost paths at which an overlay's upper folder differs from the real one. */
function changesIn(upper: string, real: string): string[] {
  return (ifPossible(() => namesIn(upper)) ?? []).flatMap((name) => {
    const [inner, path] = [join(upper, name), join(real, name)];
    return isRealFolder(inner) && isRealFolder(path) ? changesIn(inner, path) : [path];
  });
}

function collect({ mounts }: View, store: string, missing: readonly string[]): string[] {
  return mounts.flatMap(({ path: top }, index) => {
    const upper = upperOf(store, index);
    const changes = changesIn(upper, top);
    for (const path of missing) if (isWithin(top, path)) carryOver(join(upper, relative(top, path)), path);
    return changes.filter((path) => !missing.includes(path));
  });
}

export class Confiner {
  readonly confinement: Confinement;
  /** Whether an overlay can hold its writes in each kind of store. */
  readonly stores: { readonly inMemory: boolean; readonly onDisk: boolean };
  readonly #home: number;
  readonly #memory: string;

  /** Throws where the system allows no views. */
  constructor(scratch: string, isPrivileged: boolean) {
    this.#home = calls.newNamespace();
    calls.withholdCapabilities();
    calls.keepMountsInside();
    this.#memory = join(scratch, "memory");
    fs.mkdirSync(this.#memory);
    calls.mountAt(this.#memory, "tmpfs", ["mode=700", "nr_inodes=0"]);
    this.confinement = { memory: `/proc/${process.pid}/fd/${calls.handleOf(this.#memory)}`, isPrivileged };
    fs.mkdirSync(join(this.#memory, STORE));
    calls.makeWhiteout(join(this.#memory, WHITEOUT));
    const folder = fs.mkdtempSync(join(scratch, "trial"));
    this.stores = { inMemory: this.#works({ bytes: 2 ** 20 }), onDisk: this.#works({ folder }) };
    remove(folder);
    if (!this.stores.inMemory && !this.stores.onDisk) throw new Error("no overlay works");
  }

  /** Builds often make a folder anew. An overlay cannot do that over NFS, nor without root in memory before Linux 6.6. */
  #works(store: Store): boolean {
    const path = join(this.#memory, "trial");
    const inner = join(path, "inner");
    fs.mkdirSync(join(inner, "old"), { recursive: true });
    const renew = (): boolean => {
      fs.rmSync(inner, { recursive: true });
      fs.mkdirSync(inner);
      return namesIn(inner).length === 0;
    };
    const entered = ifPossible(() =>
      this.enter({ mounts: [{ path, kind: "overlay" }], writable: [] }, [], store, renew),
    );
    entered?.close();
    return entered?.started === true;
  }

  /** Calls `start` within the view. It must not wait, since the whole thread is in there until it returns. */
  enter<Started>(view: View, own: readonly string[], store: Store, start: () => Started): Entered<Started> {
    const missing = view.writable.filter((path) => !linkStatOf(path));
    // While this is open, no other view can get the same name.
    const namespace = calls.newNamespace();
    const held = [namespace];
    const hold = (descriptor: number): number => held[held.push(descriptor) - 1] as number;
    const close = (): void => {
      for (const descriptor of held.splice(0).reverse()) fs.closeSync(descriptor);
    };
    try {
      const { isPrivileged } = this.confinement;
      const uppers = mountView(view, own, store, { memory: this.#memory, isPrivileged, hold });
      return {
        namespace: fs.readlinkSync(calls.pathOf(namespace)),
        store: uppers,
        started: start(),
        collect: () => collect(view, uppers, missing),
        close,
      };
    } catch (error) {
      close();
      throw error;
    } finally {
      calls.joinNamespace(this.#home);
    }
  }
}
