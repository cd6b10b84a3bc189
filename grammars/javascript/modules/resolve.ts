// Finds the file that a specifier names, as Node, TypeScript and bundlers would.
import { posix } from "node:path";
import { parse } from "jsonc-parser";
import { exports, imports, type Package } from "resolve.exports";
import { readableText } from "../../../src/text/source.js";
import { pathBetween } from "../../modules/flatten.js";
import type { Files, Module } from "../../modules/project.js";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".json"];
/** How many `extends` are followed, which also ends a circle of them. */
const MOST_BASES = 8;

/** The files that a path may mean. TypeScript's imports name the JavaScript that it will write. */
function spellingsOf(path: string): string[] {
  const typed = [
    path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"),
    path.replace(/\.js$/, ".tsx"),
    path.replace(/\.([cm]?)js$/, ".d.$1ts"),
  ];
  return [path, ...typed, ...[path, posix.join(path, "index")].flatMap((stem) => EXTENSIONS.map((end) => stem + end))];
}

const foldersAbove = (path: string): string[] =>
  posix.dirname(path) === "." ? ["."] : [posix.dirname(path), ...foldersAbove(posix.dirname(path))];
const strings = (value: unknown): string[] => [value].flat().filter((each) => typeof each === "string");

interface Configuration {
  readonly extends?: unknown;
  readonly compilerOptions?: { readonly baseUrl?: unknown; readonly paths?: Readonly<Record<string, unknown>> };
}

export interface Resolver {
  resolve(specifier: string, from: Module): Module | undefined;
  /** What each package.json names as a way in. */
  entries(): Module[];
}

export function resolverOf({ byPath }: Files): Resolver {
  const parsed = new Map<string, unknown>();
  function jsonAt<Value>(path: string): Value | undefined {
    const file = byPath.get(path);
    if (file && !parsed.has(path)) parsed.set(path, Object(parse(readableText(file.source).replace(/^\ufeff/, ""))));
    return parsed.get(path) as Value | undefined;
  }
  const manifestIn = (folder: string): Package | undefined => jsonAt(posix.join(folder, "package.json"));
  const packages = [...byPath.keys()]
    .filter((path) => posix.basename(path) === "package.json")
    .map((path) => posix.dirname(path));
  const firstOf = (paths: readonly string[]): Module | undefined =>
    byPath.get(paths.flatMap(spellingsOf).find((path) => byPath.has(path)) ?? "");

  /** What a manifest's `exports` or `imports` give. A reduced manifest may be of any shape, and the library throws on a miss. */
  const mapped = (map: typeof exports | typeof imports, folder: string, subpath: string): string[] =>
    [false, true].flatMap((require) => {
      try {
        return strings(map(manifestIn(folder) as Package, subpath, { require })).map((path) =>
          posix.join(folder, path),
        );
      } catch {
        return [];
      }
    });
  const mainsOf = (folder: string): string[] =>
    ["module", "main", "types"]
      .flatMap((key) => strings(manifestIn(folder)?.[key]))
      .map((path) => posix.join(folder, path));

  /** By `paths` and `baseUrl`, in a configuration and then in its bases. */
  function aliased(specifier: string, path: string, depth = 0): string[] {
    const { compilerOptions: options, extends: bases } = jsonAt<Configuration>(path) ?? {};
    const base = posix.join(posix.dirname(path), strings(options?.baseUrl)[0] ?? ".");
    const own = Object.entries(options?.paths ?? {}).flatMap(([pattern, targets]) => {
      const [before = "", after] = pattern.split("*");
      const fits =
        after === undefined ? specifier === before : specifier.startsWith(before) && specifier.endsWith(after);
      const middle = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
      return fits
        ? strings(targets).map((target) =>
            posix.join(
              base,
              target.replace("*", () => middle),
            ),
          )
        : [];
    });
    const inherited = (depth < MOST_BASES ? strings(bases) : []).flatMap((other) =>
      aliased(specifier, posix.join(posix.dirname(path), other.replace(/(?:\.json)?$/, ".json")), depth + 1),
    );
    return [...own, ...(options?.baseUrl === undefined ? [] : [posix.join(base, specifier)]), ...inherited];
  }

  function packaged(specifier: string, folders: readonly string[]): string[] {
    if (specifier.startsWith("#")) return folders.flatMap((folder) => mapped(imports, folder, specifier));
    const [, name = "", rest = ""] = /^((?:@[^/]*\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
    const homes = [
      ...folders.map((folder) => posix.join(folder, "node_modules", name)),
      ...packages.filter((folder) => manifestIn(folder)?.name === name),
    ];
    return homes.flatMap((home) => [
      ...mapped(exports, home, `.${rest}`),
      ...(rest ? [] : mainsOf(home)),
      posix.join(home, rest),
    ]);
  }

  return {
    resolve(written, { source }) {
      const specifier = written.replace(/(?<=.)[?#].*/, "");
      if (/^\.\.?(?:\/|$)/.test(specifier)) {
        const path = posix.join(posix.dirname(source.path), specifier).replace(/\/$/, "");
        return byPath.get(path) ?? firstOf([...mainsOf(path), path]);
      }
      const folders = foldersAbove(source.path);
      const configurations = folders.flatMap((folder) =>
        ["tsconfig.json", "jsconfig.json"].map((name) => posix.join(folder, name)),
      );
      return firstOf([...configurations.flatMap((path) => aliased(specifier, path)), ...packaged(specifier, folders)]);
    },
    entries: () =>
      packages
        .filter((folder) => !folder.includes("node_modules"))
        .flatMap((folder) => {
          const bin = manifestIn(folder)?.bin;
          const tools = strings(typeof bin === "string" ? bin : Object.values(bin ?? {})).map((path) =>
            posix.join(folder, path),
          );
          return [...mapped(exports, folder, "."), ...mainsOf(folder), ...tools].flatMap(
            (path) => firstOf([path]) ?? [],
          );
        }),
  };
}

/** A quoted specifier for `target`, with an extension like that of the one that was `written`. */
export function repoint(written: string, from: string, target: string): string {
  const [quote, path] = [written.charAt(0), pathBetween(from, target)];
  const [, extension] = /(\.[cm]?[jt]sx?)["'`]$/.exec(written) ?? [];
  // Every tool takes a JavaScript file by its whole name.
  return quote + path.replace(/(?:\.d)?\.[cm]?tsx?$/, extension ?? "") + quote;
}
