import { existsSync } from "node:fs";
import { cp, mkdir, writeFile } from "node:fs/promises";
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

/** What a checkout depends on: how files are written out, and where a partial clone gets the objects that it lacks. */
const CHECKOUT_SETTINGS = [
  "core\\.(autocrlf|eol|symlinks|attributesfile)",
  "filter\\..*",
  "remote\\..*\\.(url|promisor|partialclonefilter)",
];
/** The files of a repository that a checkout depends on. */
const CHECKOUT_FILES = ["shallow", "info/attributes"];

async function checkoutSettings({ git }: Repository): Promise<string[][]> {
  const pattern = `^(${CHECKOUT_SETTINGS.join("|")})$`;
  const listed = readable(await git(["config", "-z", "--get-regexp", pattern]).catch(noAnswer));
  // A key with no value is true.
  const entries = listed.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g);
  const settings = Array.from(entries, ([, key = "", value = "true"]) => [key, value]);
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
  for (const file of CHECKOUT_FILES.filter((name) => existsSync(join(repository.store, name)))) {
    await cp(join(repository.store, file), join(store, file), { dereference: true });
  }
  for (const setting of await checkoutSettings(repository)) await git(["config", "--", ...setting]);
  const refs = await repository.git(["for-each-ref", "--format=create %(refname) %(objectname)"]);
  await git(["update-ref", "--stdin"], refs);
  return git;
}
