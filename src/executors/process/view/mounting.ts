// Makes the mounts of one view, in a namespace that the supervisor has just entered.
import * as fs from "node:fs";
import { join } from "node:path";
import { ifPossible, isRealFolder, linkStatOf } from "../../../inputs/paths.js";
import * as calls from "./mount-calls.js";
import { type Mount, NO_OVERLAY, type View } from "./view.js";

/** Where a run's writes are held: in this many bytes of memory, or in a folder on the scratch disk. */
export type Store = { readonly bytes: number } | { readonly folder: string };

export interface Workshop {
  /** The supervisor's memory, by its own path. */
  readonly memory: string;
  readonly isPrivileged: boolean;
  /** Has a descriptor closed with the view. */
  readonly hold: (descriptor: number) => number;
}

/** A mount whose source is in hand, so that no earlier mount can hide that. */
interface Step {
  readonly path: string;
  readonly make: () => unknown;
}

/** The folder in the supervisor's memory on which each view mounts its store. */
export const STORE = "store";

/** Without these, an overlay would flush the whole disk when it goes, and add a line to the kernel's log when it comes. */
const QUICK_AND_QUIET = ["volatile", "index=off", "xino=off"];

/** The folder of a store that gets the writes to the view's mount of this number. */
export const upperOf = (store: string, index: number): string => `${store}/${index}`;

function mountOverlay(path: string, lowers: readonly number[], upper: string, isPrivileged: boolean): void {
  // The top folder of an overlay has the mode and the owner of its upper one.
  const { mode, uid, gid } = fs.fstatSync(lowers.at(-1) as number);
  for (const folder of [upper, `${upper}.work`]) fs.mkdirSync(folder);
  fs.chmodSync(upper, mode);
  if (isPrivileged) fs.chownSync(upper, uid, gid);
  calls.mountAt(path, "overlay", [
    `lowerdir=${lowers.map(calls.pathOf).join(":")}`,
    `upperdir=${upper}`,
    `workdir=${upper}.work`,
    isPrivileged ? "redirect_dir=on" : "userxattr",
    ...QUICK_AND_QUIET,
  ]);
}

function stepsOf({ path, kind }: Mount, view: View, upper: string, { memory, isPrivileged, hold }: Workshop): Step[] {
  const inLayer = (name: string | undefined): string[] =>
    name !== undefined && linkStatOf(join(memory, name, path)) ? [join(memory, name, path)] : [];
  const [candidate, real] = [inLayer(view.candidate), ifPossible(() => hold(calls.handleOf(path)))];
  // The candidate has a file or a whiteout in that place, or the place has gone.
  if (!candidate.every(isRealFolder) || real === undefined) return [];
  const keep = (): unknown => ifPossible(() => calls.attach(hold(calls.cloneOf(calls.pathOf(real))), path));
  if (kind === "kept") return [{ path, make: keep }];
  const layers = [...candidate, ...inLayer(view.standIns)].map((layer) => hold(calls.handleOf(layer)));
  const make = (): void => {
    try {
      mountOverlay(path, kind === "overlay" ? [...layers, real] : layers, upper, isPrivileged);
    } catch (error) {
      if (candidate.length > 0) throw Object.assign(error as Error, { code: NO_OVERLAY });
      keep();
    }
  };
  return [{ path, make }];
}

/** `own` is what the run may really write besides the view's writable paths. Returns a path to the store. */
export function mountView(view: View, own: readonly string[], store: Store, workshop: Workshop): string {
  const { memory, hold } = workshop;
  // A clone that is taken now stays writable.
  const writableAt = (path: string, source = path): Step => {
    const clone = hold(calls.cloneOf(source));
    return { path, make: () => calls.attach(clone, path) };
  };
  const writable = [...view.writable.filter(linkStatOf), ...own].map((path) => writableAt(path));
  const storePath = join(memory, STORE);
  const mountStore =
    "folder" in store
      ? writableAt(storePath, store.folder).make
      : () => calls.mountAt(storePath, "tmpfs", [`size=${Math.ceil(store.bytes)}`]);
  calls.makeAllReadOnly();
  mountStore();
  const uppers = calls.pathOf(hold(calls.handleOf(storePath)));
  const steps = view.mounts.flatMap((mount, index) => stepsOf(mount, view, upperOf(uppers, index), workshop));
  // A folder is mounted before what lies in it.
  for (const { make } of [...steps, ...writable].sort((a, b) => a.path.length - b.path.length)) make();
  return uppers;
}
