import { readFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { UserFlow } from "@puppeteer/replay";
import mime from "mime";
import { languageOf } from "../../../grammars/index.js";
import { addressOf, IN_FOLDER, linkFinder, pathOf } from "../../../grammars/page/links.js";
import { isCode, PAGE_LANGUAGE } from "../../../grammars/page/media-types.js";
import { sourceMapAddress } from "../../../grammars/page/source-maps.js";
import type { Capture } from "../../executors/browser/exchanges.js";
import { addressesOf, movedTo } from "../../executors/browser/recording.js";
import { isOffered, isWithin, statOf } from "../../inputs/paths.js";
import { reasonOf, UserError } from "../../report/errors.js";
import { readableText, type Source, type Sources, sourceOf } from "../../text/source.js";

/** A page and the files that it loads, the page first. */
export interface Site {
  readonly page: string;
  readonly files: Sources;
  readonly capture?: Capture;
  /** The source maps of some files, by those files' paths. */
  readonly maps: ReadonlyMap<string, string>;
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
  if (/^file:\/\//i.test(name)) throw new UserError(`${name} is an address. Name the file by its path.`);
  if (/^[a-z]+:\/\//i.test(name)) throw new UserError(`cannot load ${name}: it is no http: or https: address`);
  if (!statOf(name) && /^(?:localhost|[\w.-]+:\d+)(?:[:/]|$)/.test(name))
    throw new UserError(`there is no file ${name}. For an address, write http://${name}`);
  if (statOf(name)?.isDirectory())
    throw new UserError(`${name} is a folder. Name the page in it, such as ${join(name, "index.html")}.`);
  if (/\.webarchive$/i.test(name))
    throw new UserError(`${name} is Safari's own archive. Give the page's address, or a HAR file.`);
  if (/\.json$/i.test(name)) throw new UserError(`${name} is not a page. Give a recording as --actions ${name}.`);
}

/** Refuses a file that a browser would not read as a page. Its name counts first, since a page may hold anything. */
function checkIsMarkup(name: string, page: Source): void {
  const type = mime.getType(name);
  if (/[/+](?:ht|x)ml$/.test(type ?? "")) return;
  if (/\.(?:vue|svelte|astro|[jt]sx)$/i.test(name))
    throw new UserError(`${name} is a component's source, and no page. Give the address at which its app is served.`);
  if ((type === null ? /^[^\0]*?<[a-z!]/i : /^\s*</).test(readableText(page))) return;
  const advice = isCode({ ...page, language: languageOf(name) })
    ? "Name the HTML file that loads it."
    : "Give an address, an HTML, HAR or MHTML file, or a Playwright trace.";
  throw new UserError(`${name} is not a page${type === null ? "" : `, but ${type}`}. ${advice}`);
}

/** The source map that lies in the root for each file that names one. */
function mapsIn(root: string, files: Sources): Map<string, string> {
  return new Map(
    files.flatMap((file) => {
      const path = file.language && pathOf(sourceMapAddress(file.text, addressOf(file.path)) ?? "data:");
      return path && isOffered(root, path) ? [[file.path, readableText(read(root, path, undefined))] as const] : [];
    }),
  );
}

/** Reads a page, and follows its links. `root` is the folder that paths start from, outside which nothing is read. */
export function readSite(
  pageFile: string,
  { included, recording, root: rootFolder }: Extras,
): Site & { readonly root: string } {
  checkIsPage(pageFile);
  const root = resolve(rootFolder ?? dirname(pageFile));
  const named = (file: string, language: string | undefined): Source => {
    if (!isWithin(root, file))
      throw new UserError(`${file} is outside ${root}. Name a folder that holds it with --root.`);
    return read(root, relative(root, file), language, file);
  };
  const page = named(pageFile, PAGE_LANGUAGE);
  checkIsMarkup(pageFile, page);
  const files = new Map([[page.path, page]]);
  const follow = (path: string | undefined, language?: string): void => {
    if (path === undefined || files.has(path) || !isOffered(root, path)) return;
    files.set(path, read(root, path, language ?? languageOf(path)));
  };
  for (const file of included.map((name) => named(name, languageOf(name)))) {
    if (!files.has(file.path)) files.set(file.path, file);
  }
  for (const address of recording ? addressesOf(movedTo(recording, addressOf(page.path))) : []) follow(pathOf(address));
  const linksOf = linkFinder(page, IN_FOLDER);
  for (const file of files.values()) {
    for (const { path, language } of linksOf(file)) follow(path, language);
  }
  return { root, page: page.path, files: [...files.values()], maps: mapsIn(root, [...files.values()]) };
}
