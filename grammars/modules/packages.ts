// Finds the files of npm packages that are among the inputs, whether installed or in a workspace.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { exports, imports, type Package } from "resolve.exports";
import { groupBy } from "../../src/text/groups.js";
import { readableText, type Source } from "../../src/text/source.js";
import type { Files } from "./project.js";

/** The conditions of `exports` that exclude each other. A tool sets at most one of them, beside any others. */
const PLATFORMS = ["node", "browser"];

/** Which of a package's files some kind of importer wants. */
export interface Preference {
  /** The fields of package.json that name a main file, best first. */
  readonly fields: readonly string[];
  /** The conditions of `exports` that it surely sets. */
  readonly conditions: readonly string[];
}

export const foldersAbove = (path: string): string[] => {
  const folder = posix.dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
};

export const isInstalled = (path: string): boolean => path.split("/").includes("node_modules");

/** A reduced file may hold a value of any shape where strings belong. */
export const strings = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

const values = new WeakMap<Source, unknown>();

export function jsonAt<Value>(path: string, { byPath }: Files): Value | undefined {
  const source = byPath.get(path)?.source;
  if (source && !values.has(source)) values.set(source, Object(parse(readableText(source).replace(/^\ufeff/, ""))));
  return source && (values.get(source) as Value);
}

export const manifestIn = (folder: string, files: Files): Package | undefined =>
  jsonAt(posix.join(folder, "package.json"), files);

/** The folders that have a package.json. */
export const packageFoldersIn = ({ byPath }: Files): string[] =>
  [...byPath.keys()].filter((path) => posix.basename(path) === "package.json").map((path) => posix.dirname(path));

const conditionsIn = (map: unknown): string[] =>
  Object.entries(typeof map === "object" ? (map ?? {}) : {}).flatMap(([key, inner]) => [
    ...(/^[.#\d]/.test(key) ? [] : [key]),
    ...conditionsIn(inner),
  ]);

const conditions = new WeakMap<Package, string[]>();

/**
 * What a manifest's `exports` give for a subpath, or its `imports` for a name with `#`. Which other conditions the tool
 * sets is not known, so each is tried: the file that is among the inputs tells.
 */
export function mappedIn(folder: string, subpath: string, preference: Preference, files: Files): string[] {
  const [manifest, isOwn] = [manifestIn(folder, files), subpath.startsWith("#")];
  if (!manifest?.[isOwn ? "imports" : "exports"]) return [];
  if (!conditions.has(manifest))
    conditions.set(manifest, [...new Set(conditionsIn([manifest.exports, manifest.imports]))]);
  const guesses = ["default", ...(conditions.get(manifest) ?? [])].flatMap((extra) =>
    [...PLATFORMS, "default"].flatMap((platform) => [
      [...preference.conditions, platform, extra],
      [platform, extra],
    ]),
  );
  const paths: string[] = [];
  for (const guess of guesses) {
    try {
      paths.push(...strings((isOwn ? imports : exports)(manifest, subpath, { unsafe: true, conditions: guess })));
    } catch (error) {
      // The library throws on a miss. Only a miss of conditions can end otherwise with the next guess.
      if (!String(error).includes("No known conditions")) break;
    }
  }
  return [...new Set(paths)].map((path) => posix.join(folder, path));
}

/** The main files that a folder's package.json names. */
export const mainsIn = (folder: string, { fields }: Preference, files: Files): string[] =>
  fields.flatMap((field) => strings(manifestIn(folder, files)?.[field])).map((path) => posix.join(folder, path));

/** A place where a package may lie, and the rest of the specifier, which is empty or starts with a slash. */
export interface Home {
  readonly folder: string;
  readonly rest: string;
}

/** Makes the function that lists where a bare specifier's package may lie for an importer, the nearest place first. */
export function homeFinder(files: Files): (specifier: string, importer: string) => Home[] {
  const nameIn = (folder: string): unknown => manifestIn(folder, files)?.name;
  const byName = new Map(groupBy(packageFoldersIn(files), nameIn).map((group) => [nameIn(group[0] as string), group]));
  return (specifier, importer) => {
    const [, name = "", rest = ""] = /^((?:@[^/]*\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
    const installed = foldersAbove(importer).map((folder) => posix.join(folder, "node_modules", name));
    // Links are not among the inputs, so a workspace's package, or one in pnpm's store, is known by its name.
    return [...new Set([...installed, ...(byName.get(name) ?? [])])].map((folder) => ({ folder, rest }));
  };
}

/** The paths that a specifier may mean in one package. They may lack an extension. */
export const pathsIn = ({ folder, rest }: Home, preference: Preference, files: Files): string[] => [
  ...mappedIn(folder, `.${rest}`, preference, files),
  ...mainsIn(posix.join(folder, rest), preference, files),
  posix.join(folder, rest),
];
