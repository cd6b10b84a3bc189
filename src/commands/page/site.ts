import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { UserFlow } from "@puppeteer/replay";
import { languageOf } from "../../../grammars/index.js";
import { addressOf, linksOf, pathOf } from "../../../grammars/page/links.js";
import { PAGE_LANGUAGE } from "../../../grammars/page/media-types.js";
import { addressesOf, movedTo } from "../../executors/browser/recording.js";
import { isOffered, isWithin, statOf } from "../../inputs/paths.js";
import { reasonOf, UserError } from "../../report/errors.js";
import { type Source, type Sources, sourceOf } from "../../text/source.js";

/** A page and the files that it links, the page first. */
export interface Site {
  /** The folder that paths start from. Nothing outside it is read. */
  readonly root: string;
  readonly page: string;
  readonly files: Sources;
}

export interface Extras {
  /** Files that the page loads without naming them. */
  readonly included: readonly string[];
  /** The pages that it reaches beside the first are part of the site too. */
  readonly recording: UserFlow | undefined;
  readonly root: string | undefined;
}

function read(root: string, path: string, language: string | undefined, name = join(root, path)): Source {
  try {
    return sourceOf(path, readFileSync(join(root, path)), language);
  } catch (error) {
    throw new UserError(`cannot read ${name}: ${reasonOf(error)}`);
  }
}

/** Refuses what is easily given in place of a page, and would only be told that it does not fail. */
function checkIsPage(name: string): void {
  const save = 'Save the page ("Save page as", complete), and name its HTML file.';
  if (/^file:\/\//i.test(name)) throw new UserError(`${name} is an address. Name the file by its path.`);
  if (/^[a-z]+:\/\//i.test(name)) throw new UserError(`${name} is an address. ${save}`);
  if (statOf(name)?.isDirectory())
    throw new UserError(`${name} is a folder. Name the page in it, such as ${join(name, "index.html")}.`);
  if (/\.(?:mht|mhtml|webarchive|har)$/i.test(name)) throw new UserError(`${name} is an archive. ${save}`);
  if (/\.json$/i.test(name)) throw new UserError(`${name} is not a page. Give a recording as --actions ${name}.`);
}

/** Reads a page, and follows its links. */
export function readSite(pageFile: string, { included, recording, root: rootFolder }: Extras): Site {
  checkIsPage(pageFile);
  const root = resolve(rootFolder ?? dirname(pageFile));
  const named = (file: string, language: string | undefined): Source => {
    if (!isWithin(root, file))
      throw new UserError(`${file} is outside ${root}. Name a folder that holds it with --root.`);
    return read(root, relative(root, file), language, file);
  };
  const page = named(pageFile, PAGE_LANGUAGE);
  const files = new Map([[page.path, page]]);
  const follow = (path: string | undefined, language?: string): void => {
    if (path === undefined || files.has(path) || !isOffered(root, path)) return;
    files.set(path, read(root, path, language ?? languageOf(path)));
  };
  for (const file of included.map((name) => named(name, languageOf(name)))) {
    if (!files.has(file.path)) files.set(file.path, file);
  }
  for (const address of recording ? addressesOf(movedTo(recording, addressOf(page.path))) : []) follow(pathOf(address));
  for (const file of files.values()) {
    for (const { path, language } of linksOf(file, page.path)) follow(path, language);
  }
  return { root, page: page.path, files: [...files.values()] };
}
