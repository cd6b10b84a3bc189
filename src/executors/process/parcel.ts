// Files of the user's that a run needs wherever it is made, such as the test script. A worker is sent those that it lacks.
import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn, statOf } from "../../inputs/paths.js";
import { digest } from "../../text/digest.js";
import { onDisk } from "../../text/file-names.js";
import type { Machine } from "../executor.js";

/** A file or folder, by its absolute path on the user's machine. */
export interface Parcel {
  readonly path: string;
  /** Of a file. A folder is not compared. */
  readonly digest: string | undefined;
}

/** One thing in a parcel, by its path from the parcel's top. A folder has neither `bytes` nor `target`. */
interface Item {
  readonly path: string;
  readonly mode: number;
  readonly mtimeMs: number;
  readonly bytes?: Uint8Array;
  readonly target?: string;
}

const digestOf = (path: string): string | undefined =>
  statOf(path)?.isFile() ? digest(fs.readFileSync(onDisk(path))) : undefined;

export const parcelOf = (path: string): Parcel => ({ path, digest: digestOf(path) });

function itemsUnder(top: string, path = ""): Item[] {
  const place = onDisk(join(top, path));
  const stat = path === "" ? fs.statSync(place) : fs.lstatSync(place);
  const item = { path, mode: stat.mode, mtimeMs: stat.mtimeMs };
  if (stat.isSymbolicLink()) return [{ ...item, target: fs.readlinkSync(place) }];
  if (stat.isFile()) return [{ ...item, bytes: fs.readFileSync(place) }];
  if (!stat.isDirectory()) return [];
  return [item, ...namesIn(join(top, path)).flatMap((name) => itemsUnder(top, join(path, name)))];
}

/** The supplies of a kit that has these parcels. */
export const suppliesOf = (parcels: readonly Parcel[]): Map<string, () => unknown> =>
  new Map(parcels.map(({ path }) => [path, () => itemsUnder(path)]));

function unpack(top: string, { path, mode, mtimeMs, bytes, target }: Item): void {
  const place = onDisk(join(top, path));
  if (target !== undefined) fs.symlinkSync(target, place);
  else if (!bytes) fs.mkdirSync(place);
  else {
    fs.writeFileSync(place, bytes, { mode });
    // `make` goes by these times.
    fs.utimesSync(place, mtimeMs / 1000, mtimeMs / 1000);
  }
}

function isHere(parcel: Parcel): boolean {
  try {
    return statOf(parcel.path) !== undefined && digestOf(parcel.path) === parcel.digest;
  } catch {
    return false; // It is another user's.
  }
}

/** Where each parcel lies on this machine. One that is at its own path is used there, so a script finds what is beside it. */
export async function receive(parcels: readonly Parcel[], { scratch, fetch }: Machine): Promise<Map<string, string>> {
  const places = new Map(parcels.map(({ path }) => [path, path]));
  if (!fetch) return places;
  for (const { path } of parcels.filter((parcel) => !isHere(parcel))) {
    const top = join(scratch.newPath("parcel"), basename(path));
    fs.mkdirSync(dirname(top));
    for (const item of (await fetch(path)) as Item[]) unpack(top, item);
    places.set(path, top);
  }
  return places;
}
