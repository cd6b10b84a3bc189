import { existsSync } from "node:fs";
import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Git, gitIn, NO_REPOSITORY, noAnswer, readable, refusal } from "./git.js";

/** The user's repository, which is only ever read. */
export interface Repository {
  readonly git: Git;
  readonly top: string;
  /** The folder with its objects and branches. */
  readonly store: string;
  readonly objectFormat: string;
}

export async function findRepository(): Promise<Repository> {
  const git = gitIn(process.cwd(), process.env);
  const questions = ["--show-toplevel", "--git-common-dir", "--show-object-format"];
  const answers = await git(["rev-parse", "--path-format=absolute", ...questions]).catch(
    refusal((reason) => `"coppice patch" must be run in the work tree of a git repository: ${reason}`),
  );
  const [top = "", store = "", objectFormat = ""] = readable(answers).split("\n");
  return { git, top, store, objectFormat };
}

/** The settings that a checkout depends on: line breaks, and where a partial clone gets the objects that it lacks. */
async function checkoutSettings({ git }: Repository): Promise<string[][]> {
  const pattern = "^(core\\.(autocrlf|eol)|remote\\..*\\.(url|promisor|partialclonefilter))$";
  const listed = readable(await git(["config", "-z", "--get-regexp", pattern]).catch(noAnswer));
  const settings = Array.from(listed.matchAll(/([^\n\0]+)\n([^\0]*)\0/g), ([, ...setting]) => setting);
  const isPromisor = (urlKey: string): boolean => settings.some(([key]) => key === urlKey.replace(/url$/, "promisor"));
  return settings.filter(([key = ""]) => !key.endsWith(".url") || isPromisor(key));
}

/**
 * Makes a repository that borrows the user's objects and has copies of the branches, with nothing checked out.
 * `git clone --shared` borrows nothing from a shallow repository, and so would lose the commits that are on no branch.
 */
export async function cloneInto(folder: string, repository: Repository): Promise<Git> {
  const store = join(folder, ".git");
  await mkdir(folder, { recursive: true });
  // Named outright, so that git never looks for a repository further up, whatever a test has deleted.
  const git = gitIn(folder, { ...process.env, ...NO_REPOSITORY, GIT_DIR: store, GIT_WORK_TREE: folder });
  await git(["init", "--quiet", "--template=", `--object-format=${repository.objectFormat}`]);
  await writeFile(join(store, "objects/info/alternates"), `${join(repository.store, "objects")}\n`);
  const shallow = join(repository.store, "shallow");
  if (existsSync(shallow)) await copyFile(shallow, join(store, "shallow"));
  for (const setting of await checkoutSettings(repository)) await git(["config", "--", ...setting]);
  const refs = await repository.git(["for-each-ref", "--format=create %(refname) %(objectname)"]);
  await git(["update-ref", "--stdin"], refs);
  return git;
}
