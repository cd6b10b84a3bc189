// Chooses the mounts of a view.
import { homedir, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ifPossible, isRealFolder, isWithin, linkStatOf, namesIn, outermost, targetOf } from "../../../inputs/paths.js";
import type { Scratch } from "../scratch.js";
import { foreignPathsIn, placeStandIns } from "./stand-ins.js";
import { listeningSockets, mountPoints } from "./system-tables.js";
import type { Mount, View } from "./view.js";

/** What a view is for. All paths are absolute, with no link in them. */
export interface Purpose {
  /** The folders that hold the candidate, or in which the run works. Nothing that is writable above them opens them. */
  readonly project?: readonly string[];
  /** Other folders that should look writable. */
  readonly around?: readonly string[];
  readonly writable: readonly string[];
}

/** A larger file in a replaced folder is shown read-only, and not copied. */
const LARGEST_STAND_IN = 2 ** 20;

/** The folders in which any program expects that it can write. */
export const sharedFolders = (): string[] =>
  [ifPossible(homedir) ?? "/", tmpdir(), "/tmp", "/var/tmp", "/dev/shm"].map(targetOf);

const below = (folder: string, paths: readonly string[]): string[] =>
  paths.filter((path) => path !== folder && isWithin(folder, path));

/** A workspace's root or a build folder often lies above the current one, and a wider overlay costs no more. */
function widest(folder: string, barriers: readonly string[]): string {
  const parent = dirname(folder);
  const isFree = parent !== "/" && !barriers.includes(parent) && below(parent, barriers).length === 0;
  return isFree ? widest(parent, barriers) : folder;
}

/** An overlay does not show the mounts within its folder, and without root's rights it is refused if there are any. */
function mountsOver(path: string, points: readonly string[], isPrivileged: boolean): Mount[] {
  if (!isRealFolder(path)) return [{ path, kind: "kept" }];
  const inner = below(path, points);
  const over = (paths: readonly string[]): Mount[] => paths.flatMap((each) => mountsOver(each, inner, isPrivileged));
  if (isPrivileged || inner.length === 0) return [{ path, kind: "overlay" }, ...over(outermost(inner))];
  const needsMount = (entry: string): boolean => {
    const stat = linkStatOf(entry);
    return stat !== undefined && !stat.isSymbolicLink() && !(stat.isFile() && stat.size <= LARGEST_STAND_IN);
  };
  return [{ path, kind: "replacement" }, ...over(entriesOf(path).filter(needsMount))];
}

const entriesOf = (folder: string): string[] =>
  (ifPossible(() => namesIn(folder)) ?? []).map((name) => join(folder, name));

/** The view for a purpose, still without a candidate. Nothing where the system allows none, or none of that project. */
export async function planView(scratch: Scratch, purpose: Purpose): Promise<View | undefined> {
  const { confinement } = await scratch.supervisor.ability;
  const { project = [], around = [], writable } = purpose;
  if (!confinement || project.includes("/") || !project.every(isRealFolder)) return undefined;
  const { isPrivileged } = confinement;
  const points = mountPoints();
  const isWritable = (path: string): boolean => writable.some((top) => isWithin(top, path));
  const isWanted = (folder: string): boolean => folder !== "/" && isRealFolder(folder) && !isWritable(folder);
  const missing = writable.filter((path) => !linkStatOf(path));
  const others = [...sharedFolders(), ...around, ...missing.map((path) => dirname(path))].filter(isWanted);
  const widen = (folder: string): string =>
    widest(folder, [...points, ...writable.filter((top) => isWithin(top, folder))]);
  const tops = [
    ...outermost([...project.filter(isWanted), ...others].map(widen)),
    ...outermost(project.filter(isWritable).map(widen)),
  ];
  const covered = tops.flatMap((top) => mountsOver(top, points, isPrivileged));
  const sockets = listeningSockets().filter((path) => tops.some((top) => isWithin(top, path)));
  const mounts = [...covered, ...sockets.map((path): Mount => ({ path, kind: "kept" }))];
  if (isPrivileged) return { mounts, writable };

  const foreign = foreignPathsIn(project);
  if (!foreign) return undefined;
  const mounted = new Set(mounts.map(({ path }) => path));
  const replaced = mounts.flatMap(({ path, kind }) => (kind === "replacement" ? entriesOf(path) : []));
  const standIns = scratch.newName("stand-ins");
  placeStandIns(join(confinement.memory, standIns), [...project, ...others, ...foreign, ...replaced], mounted);
  return { mounts, standIns, writable };
}
