// Puts a candidate in its place, and runs a process there. `file-runner.ts` decides what goes where.
import * as fs from "node:fs";
import type { Run } from "../../failures/run.js";
import { statOf } from "../../inputs/paths.js";
import { codeOf } from "../../report/errors.js";
import type { Machine, Opener } from "../executor.js";
import type { PlacedFile } from "./copying.js";
import { type Launch, type Limits, ROOT, sideFile } from "./launch.js";
import { type Parcel, receive } from "./parcel.js";
import { copies } from "./places/copy.js";
import { freshFolders } from "./places/fresh-folder.js";
import { layers } from "./places/layer.js";
import type { Candidate, Lend, Place, Project } from "./places/place.js";
import { runProcess } from "./process.js";
import type { Scratch } from "./scratch.js";
import { planView } from "./view/plan.js";
import { NO_OVERLAY } from "./view/view.js";

/** A command has a `project`. A script has a fresh folder, with the candidate in `top`. */
export type FolderSetup = {
  readonly parcels: readonly Parcel[];
  /** The folders that should look writable, besides the project's. */
  readonly around: readonly string[];
  readonly writable: readonly string[];
} & ({ readonly project: Project } | { readonly top: string });

/** The paths of files are absolute, and are put under the place's root. */
export interface FolderRequest extends Candidate {
  /** Its texts may hold `ROOT`, and the marks of side files. */
  readonly launch: Launch;
  readonly limits: Omit<Limits, "signal">;
  readonly sideFiles?: Readonly<Record<string, string>> | undefined;
}

/** An executor's means, once it has them. */
interface Opened {
  readonly lend: Lend;
  /** Where each parcel lies on this machine. */
  readonly parcels: ReadonlyMap<string, string>;
  /** The files of the project that this machine lacks. */
  readonly sent: readonly PlacedFile[];
}

/** A side file is a log, whose start tells enough. */
export const LONGEST_SIDE_FILE = 2 ** 21;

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

function readStart(path: string): Buffer {
  const start = Buffer.alloc(Math.min(LONGEST_SIDE_FILE, statOf(path)?.size ?? 0));
  if (start.length === 0) return start;
  const file = fs.openSync(path, "r");
  fs.readSync(file, start);
  fs.closeSync(file);
  return start;
}

async function runIn(
  { root, view, own = [], bend }: Place,
  request: FolderRequest,
  scratch: Scratch,
  signal: AbortSignal,
): Promise<Run> {
  const sides = Object.entries(request.sideFiles ?? {}).map(([name, text]) => ({
    name,
    text,
    path: scratch.newPath(name),
  }));
  const marks = new Map([[ROOT, root], ...sides.map(({ name, path }) => [sideFile(name), path] as const)]);
  const { argv } = request.launch;
  const launch = filledIn({ ...request.launch, argv: bend?.(argv) ?? argv }, marks);
  try {
    for (const { path, text } of sides) fs.writeFileSync(path, text);
    const confined = { ...launch, view, own: [...own, ...(launch.own ?? []), ...sides.map(({ path }) => path)] };
    const run = await runProcess(scratch, confined, { ...request.limits, signal });
    return {
      ...run,
      root,
      scratch: scratch.path,
      sideFiles: Object.fromEntries(sides.map(({ name, path }) => [name, readStart(path)])),
    };
  } finally {
    for (const { path } of sides) fs.rmSync(path, { force: true });
  }
}

async function lenderOf(scratch: Scratch, setup: FolderSetup): Promise<Lend> {
  const { around, writable } = setup;
  if ("top" in setup) return freshFolders(scratch, await planView(scratch, { around, writable }), setup.top);
  const { project } = setup;
  let copying: Promise<Lend> | undefined;
  const copier = (): Promise<Lend> =>
    planView(scratch, { around: [...project.folders, ...around], writable }).then((outer) =>
      copies(scratch, project, writable, outer),
    );
  const { confinement } = await scratch.supervisor.ability;
  const view = await planView(scratch, { project: project.folders, around, writable });
  if (!confinement || !view) return copier();
  const layered = layers(scratch, confinement, view, project.hidden);
  // Some file systems take no overlay, and only trying tells.
  return async (...request) => {
    try {
      if (!copying) return await layered(...request);
    } catch (error) {
      if (codeOf(error) !== NO_OVERLAY) throw error;
    }
    copying ??= copier();
    return (await copying)(...request);
  };
}

async function open(setup: FolderSetup, machine: Machine): Promise<Opened> {
  const [parcels, lend] = [await receive(setup.parcels, machine), await lenderOf(machine.scratch, setup)];
  const sent = ("project" in setup ? setup.project.named : []).flatMap((path) => {
    const origin = parcels.get(path) ?? path;
    if (origin === path) return [];
    const { mode, mtimeMs } = fs.statSync(origin);
    return { path, bytes: fs.readFileSync(origin), mode, mtimeMs };
  });
  return { lend, parcels, sent };
}

export const openFolders: Opener<FolderSetup, FolderRequest, Run> = (setup, machine) => {
  let opening: Promise<Opened> | undefined;
  return {
    async run(request, signal) {
      opening ??= open(setup, machine);
      const { lend, parcels, sent } = await opening;
      const launch = { ...request.launch, argv: request.launch.argv.map((word) => parcels.get(word) ?? word) };
      const candidate = { files: [...sent, ...request.files], dropped: request.dropped };
      return lend(candidate, signal, (place) => runIn(place, { ...request, launch }, machine.scratch, signal));
    },
  };
};
