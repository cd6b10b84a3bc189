// Reduces each package.json by its fields and its scripts. Cut as text, one would soon be nothing that npm installs.
import { basename, dirname } from "node:path";
import {
  DEPENDENCY_FIELDS,
  fieldOf,
  isInPackage,
  MANIFEST,
  type Manifest,
  manifestOf,
} from "../../../inputs/packages.js";
import { foldersAround } from "../../../inputs/paths.js";
import { inTurn, mapSearch } from "../../../search/compose.js";
import { halve } from "../../../search/halve.js";
import type { Search, Strategy } from "../../../search/search.js";
import { readableText, type Source, sourceOf } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";

const PASS = "manifests";
/** What tells of a package and changes nothing that a tool does with it. The result gets its own list of dependencies. */
const SPARE_FIELDS = [
  ...["version", "description", "keywords", "homepage", "bugs", "license", "author", "contributors", "funding"],
  ...["repository", "private", "publishConfig", "files", "engines", "overrides", "resolutions", ...DEPENDENCY_FIELDS],
];
const TRIM_CHANCE = 0.9;

export const isManifest = ({ path }: Pick<Source, "path">): boolean => basename(path) === MANIFEST;

export const manifestIn = (source: Source): Manifest => manifestOf(readableText(source));

export const withManifest = (source: Source, manifest: Manifest): Source =>
  sourceOf(source.path, Buffer.from(`${JSON.stringify(manifest, undefined, 2)}\n`), source.language);

export const filtered = (record: Manifest, keeps: (key: string) => boolean): Manifest =>
  Object.fromEntries(Object.entries(record).filter(([key]) => keeps(key)));

const rewritten = (
  from: Candidate,
  rewrite: (manifest: Manifest, source: Source) => Manifest | undefined,
): Candidate => ({
  ...from,
  sources: from.sources.flatMap((source) => {
    const manifest = isManifest(source) && rewrite(manifestIn(source), source);
    return manifest === false ? source : manifest ? withManifest(source, manifest) : [];
  }),
});

/** The candidate less the manifest of each package that has lost all its other files, unless that has scripts to run. */
export function withoutEmptyPackages(from: Candidate): Candidate {
  const filled = foldersAround([
    MANIFEST,
    ...from.sources.flatMap((source) => (isManifest(source) ? [] : source.path)),
  ]);
  const isEmpty = (source: Source): boolean =>
    !filled.has(dirname(source.path)) && (isInPackage(source.path) || manifestIn(source).scripts === undefined);
  return { ...from, sources: from.sources.filter((source) => !isEmpty(source)) };
}

/** The scripts that some words name, and those that these name in turn. */
function scriptsNamedBy(words: readonly string[], manifests: readonly Manifest[]): Set<string> {
  const named = new Set(words);
  for (const name of named) {
    const lines = manifests.flatMap((manifest) =>
      ["", "pre", "post"].flatMap((time) => fieldOf(manifest, "scripts")[time + name] ?? []),
    );
    for (const word of lines.join(" ").split(/[\s;&|"']+/)) named.add(word);
  }
  return named;
}

/** Drops at once what hardly any bug needs, so that even a result that is stopped early says little of the project. */
export const trimManifests =
  (words: readonly string[]): Strategy<Candidate> =>
  (from) => {
    const manifests = from.sources.filter(isManifest);
    const named = scriptsNamedBy(words, manifests.map(manifestIn));
    const candidate = rewritten(from, (manifest, { path }) => {
      const scripts = filtered(
        fieldOf(manifest, "scripts"),
        (name) => named.has(name) || named.has(name.replace(/^(?:pre|post)/, "")),
      );
      const hasScripts = Object.keys(scripts).length > 0 && !isInPackage(path);
      const isSpare = (key: string): boolean =>
        SPARE_FIELDS.includes(key) || (key === "scripts" && !hasScripts) || (key === "name" && path === MANIFEST);
      return filtered({ ...manifest, scripts }, (key) => !isSpare(key));
    });
    return manifests.length > 0 ? [{ candidate, pass: PASS, chance: TRIM_CHANCE, ifShows: () => [] }] : [];
  };

/** Halves a list of the manifests' parts, each named by a path of keys. `rebuild` makes a manifest of those that stay. */
function cutParts(
  from: Candidate,
  partsOf: (manifest: Manifest, source: Source) => readonly string[],
  rebuild: (manifest: Manifest, stays: (part: string) => boolean, source: Source) => Manifest | undefined,
  someNeeded = false,
): Search<Candidate> {
  const nameOf = ({ path }: Source, part: string): string => `${path}\0${part}`;
  const parts = from.sources
    .filter(isManifest)
    .flatMap((source) => partsOf(manifestIn(source), source).map((part) => nameOf(source, part)));
  return mapSearch(halve(parts, { pass: PASS, oneRound: true, someNeeded }), (kept) =>
    rewritten(from, (manifest, source) =>
      rebuild(manifest, (part) => kept.includes(nameOf(source, part)) || !parts.includes(nameOf(source, part)), source),
    ),
  );
}

/** The project's own stays, since it is what names the packages. */
const dropFiles: Strategy<Candidate> = (from) =>
  cutParts(
    from,
    (_, { path }) => (path === MANIFEST ? [] : [""]),
    (manifest, stays) => (stays("") ? manifest : undefined),
  );

const dropFields: Strategy<Candidate> = (from) => cutParts(from, Object.keys, filtered);

/** The members of a field, such as the scripts or the workspaces. */
const dropMembers: Strategy<Candidate> = (from) =>
  cutParts(
    from,
    (manifest) =>
      Object.keys(manifest).flatMap((field) => {
        const keys = Object.keys(fieldOf(manifest, field));
        return keys.length > 1 ? keys.map((key) => `${field}\0${key}`) : [];
      }),
    (manifest, stays) =>
      Object.fromEntries(
        Object.entries(manifest).map(([field, value]) => {
          if (Array.isArray(value)) return [field, value.filter((_, index) => stays(`${field}\0${index}`))];
          return [
            field,
            typeof value === "object" && value ? filtered(Object(value), (key) => stays(`${field}\0${key}`)) : value,
          ];
        }),
      ),
  );

/** Cuts each script into `pieces`, and joins those that stay. */
const cutScripts =
  (piecesOf: (line: string) => string[], joint: string, isFirstKept: boolean): Strategy<Candidate> =>
  (from) => {
    const linesOf = (manifest: Manifest): [string, string[]][] =>
      Object.entries(fieldOf(manifest, "scripts")).map(([name, line]) => [name, piecesOf(`${line}`)]);
    return cutParts(
      from,
      (manifest) =>
        linesOf(manifest).flatMap(([name, pieces]) =>
          pieces.length > 1 ? pieces.map((_, index) => `${name}\0${index}`).slice(Number(isFirstKept)) : [],
        ),
      (manifest, stays) => {
        const lines = linesOf(manifest).map(([name, pieces]) => [
          name,
          pieces.filter((_, index) => stays(`${name}\0${index}`)).join(joint),
        ]);
        return lines.length > 0 ? { ...manifest, scripts: Object.fromEntries(lines) } : manifest;
      },
      !isFirstKept,
    );
  };

const stepsOf = (line: string): string[] => line.split(/\s+&&\s+/);

/** The command, and then its options, each with the words that follow it. Alone, such a word would mean something else. */
const optionsOf = (line: string): string[] => (/["'&|;]/.test(line) ? [line] : line.split(/\s+(?=-)/));

export const cutManifests: Strategy<Candidate> = inTurn(
  dropFiles,
  dropFields,
  dropMembers,
  cutScripts(stepsOf, " && ", false),
  cutScripts(optionsOf, " ", true),
);
