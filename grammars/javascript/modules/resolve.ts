// Finds the file that a specifier names, as Node, TypeScript and bundlers would.
import { posix } from "node:path";
import { pathBetween } from "../../modules/flatten.js";
import {
  foldersAbove,
  type Home,
  homeFinder,
  isInstalled,
  mainsIn,
  manifestIn,
  mappedIn,
  type Preference,
  packageFoldersIn,
  pathsIn,
  strings,
} from "../../modules/packages.js";
import type { Files, Module } from "../../modules/project.js";
import { aliased, configurationsFor, versionedTypesIn } from "./aliases.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json"];

/** What an importer takes from a package, where several of its builds are among the inputs. */
const PREFERENCES = {
  import: { fields: ["module", "main", "browser", "types", "typings"], conditions: ["import"] },
  require: { fields: ["main", "browser", "module", "types", "typings"], conditions: ["require"] },
  types: { fields: ["types", "typings", "main", "module"], conditions: ["types", "import"] },
} satisfies Record<string, Preference>;

export type Loader = keyof typeof PREFERENCES;

export const isDeclarationFile = ({ source }: Module): boolean => /\.d\.[cm]?ts$/.test(source.path);

/** The files that a path may mean. TypeScript's imports name the JavaScript that it will write. */
function* spellingsOf(path: string): Generator<string> {
  yield path;
  yield path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2");
  yield path.replace(/\.js$/, ".tsx");
  yield path.replace(/\.([cm]?)js$/, ".d.$1ts");
  for (const stem of [path, posix.join(path, "index")]) for (const end of EXTENSIONS) yield stem + end;
}

function firstOf(paths: readonly string[], loader: Loader, files: Files): Module | undefined {
  for (const path of paths) {
    for (const spelling of spellingsOf(path)) {
      const module = files.byPath.get(spelling);
      if (module && (loader !== "types" || module.root.language !== "js")) return module;
    }
  }
  return loader === "types" ? firstOf(paths, "import", files) : undefined;
}

/** The files that a package's `browser` table puts in the place of some of its own. */
function browserVersionsOf(paths: readonly string[], folder: string, files: Files): string[] {
  const stemOf = (path: string): string => path.replace(/\.js$/, "");
  const table = manifestIn(folder, files)?.browser;
  return Object.entries(typeof table === "object" ? (table ?? {}) : {})
    .filter(([replaced]) => paths.some((path) => stemOf(path) === stemOf(posix.join(folder, replaced))))
    .flatMap(([, path]) => strings(path).map((each) => posix.join(folder, each)));
}

function packagedIn(home: Home, loader: Loader, files: Files): string[] {
  const paths = pathsIn(home, PREFERENCES[loader], files);
  return [...paths, ...browserVersionsOf(paths, home.folder, files), ...versionedTypesIn(home, files)];
}

/** Makes the function that finds the file which a specifier names. */
export function resolverOf(files: Files): (specifier: string, from: Module, loader: Loader) => Module | undefined {
  const homesOf = homeFinder(files);
  const bare = (specifier: string, importer: string, loader: Loader): string[] => {
    const aliases = configurationsFor(importer, files).flatMap((path) => aliased(specifier, path, files));
    if (specifier.startsWith("#"))
      return [
        ...aliases,
        ...foldersAbove(importer).flatMap((folder) => mappedIn(folder, specifier, PREFERENCES[loader], files)),
      ];
    const homes = [specifier, `@types/${specifier.replace(/^@([^/]*)\//, "$1__")}`].flatMap((name) =>
      homesOf(name, importer),
    );
    return [...aliases, ...homes.flatMap((home) => packagedIn(home, loader, files))];
  };
  const relative = (specifier: string, importer: string, loader: Loader): string[] => {
    const path = posix.join(posix.dirname(importer), specifier).replace(/\/$/, "");
    if (files.byPath.has(path)) return [path];
    const replacements = foldersAbove(importer).flatMap((folder) => browserVersionsOf([path], folder, files));
    return [...mainsIn(path, PREFERENCES[loader], files), path, ...replacements];
  };
  // The files of a folder mostly import the same few things.
  const known = new Map<string, Module | undefined>();
  return (written, { source: { path } }, loader) => {
    const [specifier, key] = [written.replace(/(?<=.)[?#].*/, ""), `${loader}\0${posix.dirname(path)}\0${written}`];
    const pathsOf = /^\.\.?(?:\/|$)/.test(specifier) ? relative : bare;
    if (!known.has(key)) known.set(key, firstOf(pathsOf(specifier, path, loader), loader, files));
    return known.get(key);
  };
}

/** What each of the project's own package.json files names as a way in. */
export const manifestEntriesOf = (files: Files): Module[] =>
  packageFoldersIn(files)
    .filter((folder) => !isInstalled(folder))
    .flatMap((folder) => {
      const bin = manifestIn(folder, files)?.bin;
      const tools = strings(typeof bin === "string" ? bin : Object.values(bin ?? {}));
      return [
        ...mappedIn(folder, ".", PREFERENCES.import, files),
        ...mainsIn(folder, PREFERENCES.import, files),
        ...tools.map((path) => posix.join(folder, path)),
      ].flatMap((path) => firstOf([path], "import", files) ?? []);
    });

/** A quoted specifier for `target`, with an extension like that of the one that was `written`. */
export function repoint(written: string, from: string, target: string): string {
  const [quote, path] = [written.charAt(0), pathBetween(from, target)];
  const [, extension] = /(\.[cm]?[jt]sx?)["'`]$/.exec(written) ?? [];
  // Every tool takes a JavaScript file by its whole name.
  return quote + path.replace(/(?:\.d)?\.[cm]?tsx?$/, extension ?? "") + quote;
}
