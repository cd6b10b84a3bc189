import { constants, existsSync } from "node:fs";
import { cp, lstat, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Run } from "../../failures/run.js";
import type { Change } from "./changes.js";
import { commit } from "./commit.js";
import { asBytes, type Git, readable } from "./git.js";
import { cloneInto, type Repository } from "./repository.js";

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
export class WorkTrees {
  readonly #idle: WorkTree[] = [];
  #made = 0;

  /** `copies` are paths from the top of the user's work tree. Every candidate has them as the user does. */
  constructor(
    readonly parent: string,
    readonly repository: Repository,
    readonly good: string,
    readonly copies: readonly string[],
  ) {}

  /** Runs a test in a work tree that holds GOOD with the changes. */
  async run(changes: readonly Change[], test: (folder: string) => Promise<Run>): Promise<Run> {
    const tree = this.#idle.pop() ?? (await this.#make());
    if (tree.unfinishedSince !== undefined) await this.#removeWrittenSince(tree, tree.unfinishedSince);
    tree.unfinishedSince = await this.#checkOut(tree, changes);
    try {
      const run = await test(tree.folder);
      if (!run.exceeded) tree.unfinishedSince = undefined;
      return run;
    } finally {
      this.#idle.push(tree);
    }
  }

  async #make(): Promise<WorkTree> {
    const folder = join(this.parent, `tree-${++this.#made}`);
    return { folder, git: await cloneInto(folder, this.repository) };
  }

  /** Returns the time of the checkout, by the file system's clock. */
  async #checkOut({ folder, git }: WorkTree, changes: readonly Change[]): Promise<number> {
    const candidate = await commit(git, this.good, changes, this.copies.map(asBytes));
    await git(["checkout", "--quiet", "--force", "--detach", candidate]);
    for (const path of this.copies.filter((path) => !existsSync(join(folder, path)))) {
      await cp(await realpath(join(this.repository.top, path)), join(folder, path), {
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
