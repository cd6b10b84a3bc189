// Where a source's data is read from, and where its examples go.
import { basename, isAbsolute, join, normalize, resolve } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { shortPath, statOf } from "../../inputs/paths.js";
import type { OutputFile } from "../../text/source.js";
import type { Source } from "../graph/graph.js";
import { inOrder, type Line } from "../graph/lines.js";
import type { Sample } from "./sample.js";

/** A path may list several, with commas between. Those within braces belong to a pattern. */
const partsOf = (path: string): string[] => path.split(/,(?![^{]*\})/).map((part) => part.replace(/^file:(\/\/)?/, ""));

function filesAt(folder: string, name: string): string[] {
  const path = resolve(folder, name);
  const stat = statOf(path);
  if (stat && !stat.isDirectory()) return [path];
  if (!stat && !isDynamicPattern(name)) return [];
  // Hadoop leaves notes such as _SUCCESS beside the parts of a result.
  const found = globSync(stat ? "**" : [name, `${name}/**`], { cwd: stat ? path : folder, absolute: true });
  return found.filter((file) => !basename(file).startsWith("_")).sort();
}

/** The files of a source, from the first of `folders` that has any. Failing its path, its last name will do. */
export function filesOf({ path }: Source, folders: readonly string[]): string[] {
  const find = (part: string): string[] => {
    const names = isAbsolute(part) || part.includes("://") ? [part, basename(part)] : [part];
    const places = names.flatMap((name) => folders.map((folder) => filesAt(folder, name)));
    return places.find((files) => files.length > 0) ?? [];
  };
  return partsOf(path).flatMap(find).map(shortPath);
}

/** A name within the output folder for each source: its own path where that stays inside, so that the script runs there. */
export function outputNames(sources: readonly Source[]): Map<Source, string> {
  const names = new Map<Source, string>();
  const clashes = (name: string): boolean =>
    [...names.values()].some((other) => `${other}/`.startsWith(`${name}/`) || name.startsWith(`${other}/`));
  for (const source of sources) {
    const [first = ""] = partsOf(source.path);
    const path = normalize(first.replace(/\{([^,}]*)[^}]*\}|\[(.)[^\]]*\]/g, "$1$2").replace(/[*?]/g, "x"));
    const inside = isAbsolute(path) || path.startsWith("..") || first.includes("://") ? basename(path) : path;
    const wanted = inside.replace(/\/$|\.gz$/, "").replace(/^\.*$/, "data");
    let name = wanted;
    for (let number = 2; clashes(name); number++) name = join(String(number), wanted);
    names.set(source, name);
  }
  return names;
}

/** Real lines keep their bytes. A source that skips a header gets its own back, or else a stand-in. */
export const outputFiles = (
  names: ReadonlyMap<Source, string>,
  samples: ReadonlyMap<Source, Sample>,
  lines: readonly Line[],
): OutputFile[] =>
  Array.from(names, ([source, path]) => {
    const own = inOrder(lines).filter((line) => line.source === source);
    const bytes = own.map(({ text, origin }) =>
      origin ? Buffer.from(`${origin.bytes}\n`, "latin1") : Buffer.from(`${text}\n`),
    );
    if (source.hasHeader) bytes.unshift(Buffer.from(`${samples.get(source)?.header ?? "header"}\n`, "latin1"));
    return { path, bytes: Buffer.concat(bytes) };
  });
