// How a worker gets the git objects of its work trees: from the user's repository if it can read that, and otherwise as packs.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Machine } from "../../executors/executor.js";
import { type Git, noAnswer } from "./git.js";
import { cloneInto, type Template } from "./repository.js";

/** The names of the supplies: GOOD without its history, and what the other end has besides. */
const [BASE, CHANGE] = ["base", "change"];

/** Each pack is made once, when the first worker asks for it. */
export function packsOf(git: Git, good: string, badTree: string): Map<string, () => Promise<Buffer>> {
  const pack = (...revisions: string[]): (() => Promise<Buffer>) => {
    let made: Promise<Buffer> | undefined;
    const make = async (): Promise<Buffer> => {
      const objects = await git(["rev-list", "--objects", "--no-walk", "--no-object-names", ...revisions]);
      return Buffer.from(await git(["pack-objects", "--quiet", "--stdout"], objects), "latin1");
    };
    return () => (made ??= make());
  };
  return new Map([
    [BASE, pack(good)],
    [CHANGE, pack(`${badTree}^{tree}`, `^${good}^{tree}`)],
  ]);
}

/** The template, as it has to be on this machine. */
export async function templateHere(template: Template, good: string, { scratch, fetch }: Machine): Promise<Template> {
  if (!fetch) return template;
  const shared = { ...template, stores: template.stores.filter((store) => existsSync(store)) };
  const hasGood = async (): Promise<string> =>
    (await cloneInto(scratch.newPath("repository"), shared))(["cat-file", "-t", `${good}^{tree}`]);
  const isShared = shared.stores.length > 0 && (await hasGood().catch(noAnswer)) !== "";
  const alone: Template = {
    ...template,
    stores: [],
    files: { ...template.files, shallow: Buffer.from(`${good}\n`) },
    settings: template.settings.filter(([key]) => !key?.startsWith("remote.")),
    refs: "",
  };
  const [here, folder] = [isShared ? shared : alone, scratch.newPath("objects")];
  const git = await cloneInto(folder, alone);
  for (const name of isShared ? [CHANGE] : [BASE, CHANGE]) {
    await git(["index-pack", "--stdin"], ((await fetch(name)) as Buffer).toString("latin1"));
  }
  return { ...here, stores: [...here.stores, join(folder, ".git", "objects")] };
}
