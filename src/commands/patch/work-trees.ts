import { constants, existsSync } from "node:fs";
import { cp, lstat, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Opener } from "../../executors/executor.js";
import type { Limits } from "../../executors/process/launch.js";
import { type Parcel, receive } from "../../executors/process/parcel.js";
import { runProcess } from "../../executors/process/process.js";
import type { Scratch } from "../../executors/process/scratch.js";
import { planView } from "../../executors/process/view/plan.js";
import type { View } from "../../executors/process/view/view.js";
import type { Run } from "../../failures/run.js";
import { commit } from "./commit.js";
import { type Git, NO_REPOSITORY, readable } from "./git.js";
import { templateHere } from "./objects.js";
import { cloneInto, type Template } from "./repository.js";

export interface TreeSetup {
  readonly template: Template;
  readonly good: string;
  /** The top of the user's work tree, and the paths from there that every candidate has as the user does. */
  readonly top: string;
  readonly copies: readonly string[];
  /** For a worker: the copies, and the scripts that lie outside the work tree. */
  readonly parcels: readonly Parcel[];
  readonly writable: readonly string[];
}

export interface TreeRequest {
  /** The commands of `git fast-import` that make the candidate of GOOD. */
  readonly commands: string;
  readonly argv: readonly string[];
  readonly limits: Omit<Limits, "signal">;
}

interface WorkTree {
  readonly folder: string;
  readonly git: Git;
  /** When the last run began, if Coppice ended it early. */
  unfinishedSince?: number | undefined;
}

/**
 * Scratch work trees, one for each job, which are used again and again. Each is a repository of its own whose HEAD is
 * the candidate. Git rewrites only the files that differ from the last candidate, and what a build left stays.
 */
class WorkTrees {
  readonly #idle: WorkTree[] = [];

  /** `copies` has where each lies on this machine, by its path from the top. */
  constructor(
    readonly scratch: Scratch,
    readonly template: Template,
    readonly good: string,
    readonly copies: ReadonlyMap<string, string>,
  ) {}

  /** Runs a test in a work tree that holds what the commands make of GOOD. */
  async run(commands: string, test: (folder: string) => Promise<Run>): Promise<Run> {
    const tree = this.#idle.pop() ?? (await this.#make());
    if (tree.unfinishedSince !== undefined) await this.#removeWrittenSince(tree, tree.unfinishedSince);
    tree.unfinishedSince = await this.#checkOut(tree, commands);
    try {
      const run = await test(tree.folder);
      if (!run.exceeded) tree.unfinishedSince = undefined;
      return run;
    } finally {
      this.#idle.push(tree);
    }
  }

  async #make(): Promise<WorkTree> {
    const folder = this.scratch.newPath("tree-");
    return { folder, git: await cloneInto(folder, this.template) };
  }

  /** Returns the time of the checkout, by the file system's clock. */
  async #checkOut({ folder, git }: WorkTree, commands: string): Promise<number> {
    const candidate = await commit(git, this.good, commands);
    await git(["checkout", "--quiet", "--force", "--detach", candidate]);
    for (const [path, origin] of this.copies) {
      if (existsSync(join(folder, path))) continue;
      await cp(await realpath(origin), join(folder, path), {
        recursive: true,
        preserveTimestamps: true,
        verbatimSymlinks: true,
        mode: constants.COPYFILE_FICLONE,
      });
    }
    return (await lstat(join(folder, ".git", "index"))).mtimeMs;
  }

  /** A killed build can leave a half-written file, which the next build would take to be up to date. */
  async #removeWrittenSince({ folder, git }: WorkTree, started: number): Promise<void> {
    for (const lock of ["index.lock", "HEAD.lock"]) await rm(join(folder, ".git", lock), { force: true });
    const untracked = readable(await git(["ls-files", "--others", "-z"])).match(/[^\0]+/g) ?? [];
    for (const path of untracked.map((name) => join(folder, name))) {
      const stats = await lstat(path).catch(() => undefined);
      if (stats && stats.mtimeMs >= started) await rm(path, { recursive: true, force: true });
    }
  }
}

export const openWorkTrees: Opener<TreeSetup, TreeRequest, Run> = (setup, machine) => {
  const { good, top, writable } = setup;
  const prepare = async (): Promise<{
    trees: WorkTrees;
    placeOf: (path: string) => string;
    view: View | undefined;
  }> => {
    const places = await receive(setup.parcels, machine);
    const placeOf = (path: string): string => places.get(path) ?? path;
    const copies = new Map(setup.copies.map((path) => [path, placeOf(join(top, path))]));
    const template = await templateHere(setup.template, good, machine);
    const view = await planView(machine.scratch, { around: [top], writable });
    return { trees: new WorkTrees(machine.scratch, template, good, copies), placeOf, view };
  };
  let ready: ReturnType<typeof prepare> | undefined;
  return {
    async run({ commands, argv, limits }, signal) {
      ready ??= prepare();
      const { trees, placeOf, view } = await ready;
      const launch = { argv: argv.map(placeOf), env: NO_REPOSITORY, view };
      return trees.run(commands, (cwd) =>
        runProcess(machine.scratch, { ...launch, cwd, own: [cwd] }, { ...limits, signal }),
      );
    },
  };
};
