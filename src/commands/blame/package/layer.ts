// Another release of a package as a candidate: its files in the installed one's place, whose other files are hidden.
import * as fs from "node:fs";
import { join, relative } from "node:path";
import type { PlacedFile } from "../../../executors/process/copying.js";
import { filesUnder } from "../../../inputs/files.js";
import { commandsOf, MANIFEST, manifestOf, PACKAGES, type Package } from "../../../inputs/packages.js";
import { foldersAround, isRealFolder, namesIn, statOf } from "../../../inputs/paths.js";
import { shellQuote } from "../../../report/text.js";
import { onDisk } from "../../../text/file-names.js";
import { isInstalledOrBuilt } from "../../reduce/as-they-are.js";

export interface Layer {
  readonly files: readonly PlacedFile[];
  readonly hides: readonly string[];
}

/** The folder of commands beside the `node_modules` entry by which the project reaches the package. */
function commandFolderOf(name: string, from = process.cwd()): string {
  const isHere = statOf(join(from, PACKAGES, name)) !== undefined || from === "/";
  return isHere ? join(from, PACKAGES, ".bin") : commandFolderOf(name, join(from, ".."));
}

/** The project's links to the package's commands lead nowhere in a release that has those in other files. */
function startersOf(installed: Package, release: Package): PlacedFile[] {
  const [known, folder] = [new Map(commandsOf(installed)), commandFolderOf(installed.name)];
  return commandsOf(release)
    .filter(([command, path]) => known.get(command) !== path)
    .map(([command, path]) => ({
      path: join(folder, command),
      bytes: Buffer.from(`#!/bin/sh\nexec "$(dirname "$0")"/${shellQuote(relative(folder, path))} "$@"\n`),
      mode: 0o755,
    }));
}

/** `folder` holds the release. */
export function layerOf(installed: Package, folder: string): Layer {
  // A layer holds no links, and a copy of a command would not find its modules.
  const files = filesUnder(folder, (path) => path.endsWith(`/${PACKAGES}/.bin`)).map((inner) => ({
    path: join(installed.root, inner),
    bytes: fs.readFileSync(onDisk(join(folder, inner))),
    mode: statOf(join(folder, inner))?.mode,
  }));
  const paths = new Set(files.map(({ path }) => path));
  const folders = foldersAround([...paths]);
  const strayIn = (top: string): string[] =>
    namesIn(top)
      .map((name) => join(top, name))
      .flatMap((path) =>
        folders.has(path) ? (isRealFolder(path) ? strayIn(path) : []) : paths.has(path) ? [] : [path],
      );
  const manifest = manifestOf(fs.readFileSync(join(folder, MANIFEST), "utf8"));
  return { files: [...files, ...startersOf(installed, { ...installed, manifest })], hides: strayIn(installed.root) };
}

/** What a tool reads as its settings, and not as its input. */
const SETTINGS = /\.json$|(?:^|\/)\.|[./]config\.\w+$/;

/** The project as it is installed, with nothing in its sources. */
export const emptiedProject = (): Layer => ({
  files: filesUnder(process.cwd(), isInstalledOrBuilt)
    .filter((inner) => !SETTINGS.test(inner))
    .map((inner) => ({ path: join(process.cwd(), inner), bytes: Buffer.of(), mode: statOf(inner)?.mode })),
  hides: [],
});
