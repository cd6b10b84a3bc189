// Gives files other paths, by the strings that name them. That serves a tool's configuration as well as an import.
import { posix } from "node:path";
import { pathBetween } from "../../../../grammars/modules/flatten.js";
import { isInPackage, packageOf } from "../../../inputs/packages.js";
import { inRegExp } from "../../../report/text.js";
import { mapSearch } from "../../../search/compose.js";
import { halve } from "../../../search/halve.js";
import type { Search, Strategy } from "../../../search/search.js";
import type { Source, Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import { isManifest, withoutEmptyPackages } from "./manifests.js";

const QUOTED_PATH = /(?<=["'`])~?[\w@.][\w@./+-]*(?=["'`])/g;
/** Names that every project has, and that tools look for. */
export const CUSTOMARY =
  /^(?:src|lib|apps?|packages|tests?|__tests__|spec|public|static|pages|routes|views|components|styles|dist|main|index|build|mod|setup|__init__|__main__|conftest|.|.*config.*|package|node_modules|Makefile|CMakeLists|Cargo|go|pyproject|cmd|)$/i;
const OWN_FILES = "own-files";
const LETTERS = "abcdefghijklmnopqrstuvwxyz";
/** More files than this are not a result that anyone will read by its names. */
const MOST_MOVED = LETTERS.length;

const stemOf = (name: string): string => name.replace(/\..*/s, "");
const withoutExtension = (path: string): string => posix.join(posix.dirname(path), stemOf(posix.basename(path)));

function freeNames(sources: Sources): string[] {
  const taken = new Set(sources.flatMap(({ path }) => path.split("/").map((name) => stemOf(name).toLowerCase())));
  return [...LETTERS].filter((letter) => !taken.has(letter));
}

/** Whether a string in the file at `from` names a package's file. `isAlone` says that the package has no other. */
function names(written: string, from: string, file: string, isAlone: boolean): boolean {
  const { root = "", name = "" } = packageOf(`/${file}`) ?? {};
  const ways = [file, name + `/${file}`.slice(root.length)].flatMap((path) => [
    path,
    withoutExtension(path),
    path.replace(/\/index\.[^/]*$/, ""),
  ]);
  const meant = written.startsWith(".")
    ? [posix.join(posix.dirname(from), written), posix.join(written)]
    : [written.replace(/^~/, "")];
  return meant.some((path) => ways.includes(path) || (isAlone && path === name));
}

/** The sources with some files of packages moved beside the first file of the user's that names one. */
function movedOut(sources: Sources, moving: readonly Source[]): Sources {
  const rootOf = ({ path }: Source): string | undefined => packageOf(`/${path}`)?.root;
  const isAlone = (file: Source): boolean =>
    sources.filter((other) => !isManifest(other) && rootOf(other) === rootOf(file)).length === 1;
  const namedBy = (written: string, from: Source): Source | undefined =>
    moving.find((file) => names(written, from.path, file.path, isAlone(file)));
  const host = sources.find(
    (source) =>
      !isInPackage(source.path) && source.text.match(QUOTED_PATH)?.some((written) => namedBy(written, source)),
  );
  const letters = freeNames(sources);
  const pathOf = (source: Source): string => {
    const name = posix.basename(source.path);
    const letter = letters[moving.indexOf(source)];
    return letter === undefined
      ? source.path
      : posix.join(posix.dirname(host?.path ?? ""), letter + name.slice(name.search(/(?:\.d)?\.[^.]*$|$/)));
  };
  return sources.map((source) => {
    const repointed = (written: string): string => {
      const target = namedBy(written, source);
      // TypeScript wants no extension of its own in an import.
      return target ? pathBetween(pathOf(source), pathOf(target)).replace(/(?:\.d)?\.tsx?$/, "") : written;
    };
    return { ...source, path: pathOf(source), text: source.text.replace(QUOTED_PATH, repointed) };
  });
}

const takenIn = ({ sources }: Candidate): Source[] =>
  sources.filter((source) => isInPackage(source.path) && !isManifest(source));

/** Makes all that was taken in the project's own files, in one run. No run is then spent on cutting a package's long path. */
export function* moveAllOutOfPackages(from: Candidate): Search<Candidate> {
  const files = takenIn(from);
  if (files.length === 0 || files.length > MOST_MOVED) return;
  const candidate = withoutEmptyPackages({ ...from, sources: movedOut(from.sources, files) });
  yield { candidate, pass: OWN_FILES, chance: 0.6, ifShows: () => [] };
}

/** Makes what is left of the packages that were taken in the project's own files. */
export const moveOutOfPackages: Strategy<Candidate> = (from) => {
  const files = takenIn(from);
  if (files.length > MOST_MOVED) return [];
  return mapSearch(halve(files, { pass: OWN_FILES, oneRound: true, chance: 0.8 }), (staying) => ({
    ...from,
    sources: movedOut(
      from.sources,
      files.filter((file) => !staying.includes(file)),
    ),
  }));
};

/** Gives files and folders names that say nothing of the project. What the command itself names stays. */
export function blankFileNames(from: Candidate, words: readonly string[]): Search<Candidate> {
  const own = from.sources.filter(({ path }) => !isInPackage(path));
  const spoken = new Set(words.flatMap((word) => word.split(/[^\w-]+/)));
  const stems = [...new Set(own.flatMap(({ path }) => path.split("/").map(stemOf)))].filter(
    (stem) => !CUSTOMARY.test(stem) && !spoken.has(stem),
  );
  const letters = freeNames(from.sources);
  if (stems.length > letters.length) return [];
  return mapSearch(halve(stems, { pass: "file-names", oneRound: true, chance: 0.7 }), (staying) => {
    const going = stems.filter((stem) => !staying.includes(stem));
    const anyOf = going.map(inRegExp).join("|");
    // In a text, only what is plainly a part of a path.
    const inText = new RegExp(`(?<=/)(?:${anyOf})(?![\\w-])|(?<=["'\`]|^|\\s)(?:${anyOf})(?=/|\\.\\w+["'\`\\s])`, "g");
    const inPath = new RegExp(`(?<=^|/)(?:${anyOf})(?=[./]|$)`, "g");
    const blanked = (stem: string): string => letters[going.indexOf(stem)] ?? stem;
    const sources = from.sources.map((source) =>
      own.includes(source)
        ? { ...source, path: source.path.replace(inPath, blanked), text: source.text.replace(inText, blanked) }
        : source,
    );
    return { ...from, sources };
  });
}
