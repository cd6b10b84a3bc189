// Writes a candidate into a fresh folder, and runs a process there. `file-runner.ts` decides what goes where.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Run } from "../../failures/run.js";
import { isWithin, statOf } from "../../inputs/paths.js";
import { onDisk } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";
import type { Opener } from "../executor.js";
import { freshFolders, type Lend, type Plan } from "./folders.js";
import { type Launch, type Limits, ROOT, sideFile } from "./launch.js";
import { type Parcel, receive } from "./parcel.js";
import { runProcess } from "./process.js";
import type { Scratch } from "./scratch.js";

export interface FolderSetup {
  readonly plan: Plan;
  readonly parcels: readonly Parcel[];
}

/** An argument that names a file of the user's. The run gets a copy, and the reply says if that was changed. */
export interface Guarded {
  /** The argument's place in `argv`, and what it has before the path. */
  readonly index: number;
  readonly prefix: string;
  /** Absolute. */
  readonly path: string;
  /** The argument leads to the run's own copy as it stands, if there is one. */
  readonly isRelative: boolean;
}

/** The paths of files and folders are absolute, and are put under the run's root. */
export interface FolderRequest {
  /** Its texts may hold `ROOT`, and the marks of side files. */
  readonly launch: Launch;
  readonly limits: Omit<Limits, "signal">;
  readonly files: readonly (OutputFile & { readonly ifAbsent?: boolean })[];
  readonly folders: readonly string[];
  readonly sideFiles?: Readonly<Record<string, string>> | undefined;
  readonly guarded?: readonly Guarded[] | undefined;
}

/** Where each parcel lies on this machine. */
type Places = ReadonlyMap<string, string>;

/** A side file is a log, whose start tells enough. */
const LONGEST_SIDE_FILE = 2 ** 21;
/** The folder of a run for the copies that cannot lie at their own paths. */
const SPARE = "named";

function layOut(root: string, { files, folders }: FolderRequest): void {
  for (const folder of folders) fs.mkdirSync(onDisk(root + folder), { recursive: true });
  for (const { path, bytes, mode, ifAbsent } of files) {
    const place = root + path;
    if (ifAbsent && statOf(place)) continue;
    fs.mkdirSync(onDisk(dirname(place)), { recursive: true });
    // As a neighbour of another input it may be there already, as a link to the user's file.
    fs.rmSync(onDisk(place), { force: true });
    fs.writeFileSync(onDisk(place), bytes, { mode });
  }
}

/** The launch with a path in place of each mark. */
function filledIn(launch: Launch, paths: ReadonlyMap<string, string>): Launch {
  const fill = (text: string): string => text.replace(/\0[^\0]+\0/g, (mark) => paths.get(mark) ?? mark);
  const { argv, under, cwd, stdin, root, env = {} } = launch;
  return {
    ...launch,
    argv: argv.map(fill),
    under: under?.map(fill),
    cwd: fill(cwd),
    stdin: stdin && fill(stdin),
    root: root && fill(root),
    env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value && fill(value)])),
  };
}

/** The run's own copy of a file. One that the run reaches by a link, as in node_modules, is copied now. */
function copyOf(path: string, root: string): string {
  const usual = root + path;
  if (!statOf(path) || (statOf(usual) && isWithin(fs.realpathSync(root), fs.realpathSync(usual)))) return usual;
  const spare = join(root, SPARE, path);
  fs.mkdirSync(dirname(spare), { recursive: true });
  fs.copyFileSync(path, spare);
  return spare;
}

function stampOf(path: string): string {
  const stat = statOf(path);
  return `${stat?.ino} ${stat?.size} ${stat?.mtimeMs}`;
}

function readStart(path: string): Buffer {
  const start = Buffer.alloc(Math.min(LONGEST_SIDE_FILE, statOf(path)?.size ?? 0));
  if (start.length === 0) return start;
  const file = fs.openSync(path, "r");
  fs.readSync(file, start);
  fs.closeSync(file);
  return start;
}

async function runIn(
  root: string,
  request: FolderRequest,
  { scratch, places }: { readonly scratch: Scratch; readonly places: Places },
  signal: AbortSignal,
): Promise<Run> {
  layOut(root, request);
  const sides = Object.entries(request.sideFiles ?? {}).map(([name, text]) => ({
    name,
    text,
    path: scratch.newPath(name),
  }));
  const marks = new Map([[ROOT, root], ...sides.map(({ name, path }) => [sideFile(name), path] as const)]);
  const launch = filledIn(request.launch, marks);
  const argv = launch.argv.map((word) => places.get(word) ?? word);
  const watched = (request.guarded ?? []).map(({ index, prefix, path, isRelative }) => {
    const copy = copyOf(path, root);
    if (!isRelative || copy !== root + path) argv[index] = prefix + copy;
    return { path, copy, stamp: stampOf(copy) };
  });
  try {
    for (const { path, text } of sides) fs.writeFileSync(path, text);
    const run = await runProcess(scratch, { ...launch, argv }, { ...request.limits, signal });
    return {
      ...run,
      scratch: scratch.path,
      changed: watched.filter(({ copy, stamp }) => stampOf(copy) !== stamp).map(({ path }) => path),
      sideFiles: Object.fromEntries(sides.map(({ name, path }) => [name, readStart(path)])),
    };
  } finally {
    for (const { path } of sides) fs.rmSync(path, { force: true });
  }
}

export const openFolders: Opener<FolderSetup, FolderRequest, Run> = ({ plan, parcels }, machine) => {
  const { scratch } = machine;
  let ready: Promise<{ readonly places: Places; readonly lend: Lend }> | undefined;
  return {
    async run(request, signal) {
      ready ??= receive(parcels, machine).then((places) => ({ places, lend: freshFolders(scratch, plan, places) }));
      const { places, lend } = await ready;
      return lend((root) => runIn(root, request, { scratch, places }, signal));
    },
  };
};
