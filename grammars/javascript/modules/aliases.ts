// The other names that TypeScript's configuration gives to files.
import { posix } from "node:path";
import { foldersAbove, type Home, jsonAt, manifestIn, strings } from "../../modules/packages.js";
import type { Files } from "../../modules/project.js";
import { reachOf } from "../../shared/reach.js";

interface Configuration {
  readonly extends?: unknown;
  readonly references?: unknown;
  readonly compilerOptions?: { readonly baseUrl?: unknown; readonly paths?: unknown };
}

/** What a table such as `{ "@/*": ["src/*"] }` makes of a name. */
const substituted = (name: string, table: unknown): string[] =>
  Object.entries(table ?? {}).flatMap(([pattern, targets]) => {
    const [before = "", after] = pattern.split("*");
    const fits = after === undefined ? name === before : name.startsWith(before) && name.endsWith(after);
    const middle = name.slice(before.length, name.length - (after?.length ?? 0));
    return fits ? strings(targets).map((target) => target.replace("*", () => middle)) : [];
  });

/** The configurations that one extends or refers to, each named by its file or its folder. */
function linkedFrom(path: string, files: Files): string[] {
  const { extends: bases, references } = jsonAt<Configuration>(path, files) ?? {};
  return [...strings(bases), ...[references].flat().flatMap((reference) => strings(Object(reference).path))]
    .map((written) => posix.join(posix.dirname(path), written))
    .flatMap((other) => [other, `${other}.json`, posix.join(other, "tsconfig.json")])
    .filter((other) => files.byPath.has(other));
}

/** The configurations that may govern a file. Each comes before those that it links to, unless they lie nearer. */
export function configurationsFor(importer: string, files: Files): string[] {
  const above = foldersAbove(importer)
    .flatMap((folder) => ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)))
    .filter((path) => files.byPath.has(path));
  return [...new Set(above.flatMap((path) => reachOf([path], (each) => linkedFrom(each, files)).reverse()))];
}

/** The paths that a specifier may mean by one configuration's `paths` and `baseUrl`. */
export function aliased(specifier: string, configuration: string, files: Files): string[] {
  const { baseUrl, paths } = jsonAt<Configuration>(configuration, files)?.compilerOptions ?? {};
  return [...substituted(specifier, paths), ...(baseUrl === undefined ? [] : [specifier])].map((path) =>
    posix.join(posix.dirname(configuration), strings(baseUrl)[0] ?? ".", path),
  );
}

/** The paths that a package's `typesVersions` give, for any version of TypeScript. */
export function versionedTypesIn({ folder, rest }: Home, files: Files): string[] {
  const { typesVersions, types, typings } = Object(manifestIn(folder, files)) as Record<string, unknown>;
  const name = posix.normalize(rest.slice(1) || (strings([types, typings])[0] ?? "index"));
  return Object.values(typesVersions ?? {})
    .flatMap((table) => substituted(name, table))
    .map((path) => posix.join(folder, path));
}
