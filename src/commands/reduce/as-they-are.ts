// What a command must find as the user has it, though it lies among the inputs.
import { basename, join } from "node:path";
import type { PlacedFile } from "../../executors/process/copying.js";
import { filesOf, type Inputs } from "../../inputs/files.js";
import { PACKAGES } from "../../inputs/packages.js";
import { headOf, isRealFolder, linkStatOf, statOf } from "../../inputs/paths.js";
import type { Source, Sources } from "../../text/source.js";

/** Files by which cargo and other tools with a cache, Python, conda, CMake and ninja mark a folder as theirs. */
const FOLDER_MARKS = ["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta", "CMakeCache.txt", "build.ninja"];
/** What make leaves among the sources. */
const OBJECT_FILE = /\.(?:o|a|so|gch|pch)$/;

const isLinkedProgram = (path: string): boolean =>
  ((statOf(path)?.mode ?? 0) & 0o100) !== 0 && headOf(path, 4) === "\x7fELF";

/** Installed packages hold the tool itself, which a reduction must not rewrite. What a build has made keeps it incremental. */
export function isInstalledOrBuilt(path: string): boolean {
  if ([PACKAGES, "__pycache__"].includes(basename(path))) return true;
  if (statOf("Makefile") && (OBJECT_FILE.test(path) || isLinkedProgram(path))) return true;
  return isRealFolder(path) && FOLDER_MARKS.some((mark) => linkStatOf(join(path, mark)));
}

/** A link in a folder stays a link, and so is no input. A tool that is linked finds its own files from its target. */
export function withoutLinks(inputs: Inputs): Inputs {
  const { base, roots, paths } = inputs.layout;
  const named = new Set(roots);
  const files = new Set(paths.filter((path) => named.has(path) || !linkStatOf(path)?.isSymbolicLink()));
  // A folder of nothing but links is how some builds present their sources.
  if (files.size === 0) return inputs;
  const sources = inputs.sources.filter(({ path }) => files.has(join(base, path)));
  return { ...inputs, sources, paths: [...files], layout: { ...inputs.layout, paths: [...files] } };
}

/**
 * Gives a candidate's files for a run. One that is as it was keeps its time, so that a build stays incremental. An only
 * input is always new, since the build that showed its bug may have left it looking up to date.
 */
export function filesForRuns({ sources: originals, layout, modes }: Inputs): (sources: Sources) => PlacedFile[] {
  const fileOf = (source: Source): PlacedFile => filesOf([source], modes)[0] as PlacedFile;
  const unchanged = new Map(
    (originals.length > 1 ? originals : []).map((source) => {
      const file = { ...fileOf(source), mtimeMs: statOf(join(layout.base, source.path))?.mtimeMs };
      return [source.path, { text: source.text, file }];
    }),
  );
  return (sources) =>
    sources.map((source) => {
      const original = unchanged.get(source.path);
      return original?.text === source.text ? original.file : fileOf(source);
    });
}
