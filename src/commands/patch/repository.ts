import { existsSync, readFileSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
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

/** What a scratch repository is made from. */
export interface Template {
  readonly objectFormat: string;
  /** The folders of objects that it borrows. */
  readonly stores: readonly string[];
  readonly files: Readonly<Record<string, Uint8Array>>;
  readonly settings: readonly (readonly string[])[];
  /** The commands of `git update-ref` that make its branches and tags. */
  readonly refs: string;
}

export async function templateOf(repository: Repository): Promise<Template> {
  const { git, store, objectFormat } = repository;
  const names = CHECKOUT_FILES.filter((name) => existsSync(join(store, name)));
  return {
    objectFormat,
    stores: [join(store, "objects")],
    files: Object.fromEntries(names.map((name) => [name, readFileSync(join(store, name))])),
    settings: await checkoutSettings(repository),
    refs: await git(["for-each-ref", "--format=create %(refname) %(objectname)"]),
  };
}

/**
 * Makes a repository that borrows the user's objects and has copies of the branches, with nothing checked out.
 * `git clone --shared` borrows nothing from a shallow repository, and so would lose the commits that are on no branch.
 */
export async function cloneInto(folder: string, template: Template): Promise<Git> {
  const store = join(folder, ".git");
  await mkdir(folder, { recursive: true });
  // Named outright, so that git never looks for a repository further up, whatever a test has deleted.
  const git = gitIn(folder, { ...process.env, ...NO_REPOSITORY, GIT_DIR: store, GIT_WORK_TREE: folder });
  await git(["init", "--quiet", "--template=", `--object-format=${template.objectFormat}`]);
  await writeFile(join(store, "objects/info/alternates"), template.stores.map((path) => `${path}\n`).join(""));
  for (const [name, bytes] of Object.entries(template.files)) {
    await mkdir(dirname(join(store, name)), { recursive: true });
    await writeFile(join(store, name), bytes);
  }
  for (const setting of template.settings) await git(["config", "--", ...setting]);
  await git(["update-ref", "--stdin"], template.refs);
  return git;
}
