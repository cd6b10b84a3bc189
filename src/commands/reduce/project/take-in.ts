// Makes the files that a run read in some packages inputs, at the paths where they are installed.
import { join } from "node:path";
import { type Inputs, readInputs } from "../../../inputs/files.js";
import { MANIFEST, PACKAGES, type Package, packageOf } from "../../../inputs/packages.js";
import { foldersAround, namesIn, statOf } from "../../../inputs/paths.js";
import type { Reads } from "./reads.js";

export interface TakenIn {
  readonly inputs: Inputs;
  /** The rest of those packages, in as few paths as cover it. */
  readonly unread: readonly string[];
}

export function takeIn(inputs: Inputs, packages: readonly Package[], { opened }: Reads): TakenIn {
  const roots = new Set(packages.map(({ root }) => root));
  const read = [...opened, ...[...roots].map((root) => join(root, MANIFEST))];
  const paths = [...new Set(read)]
    .filter((path) => roots.has(packageOf(path)?.root ?? "") && statOf(path)?.isFile())
    .sort();
  if (paths.length === 0) return { inputs, unread: [] };

  const needed = new Set([...paths, ...foldersAround(paths)]);
  const unreadIn = (folder: string): string[] =>
    namesIn(folder).flatMap((name) => {
      const path = join(folder, name);
      if (!needed.has(path)) return name === PACKAGES ? [] : [path];
      return statOf(path)?.isDirectory() && name !== PACKAGES ? unreadIn(path) : [];
    });

  const { layout } = inputs;
  const more = readInputs(paths, { base: layout.base, mayBeEmpty: true });
  return {
    inputs: {
      ...inputs,
      sources: [...inputs.sources, ...more.sources],
      modes: new Map([...inputs.modes, ...more.modes]),
      layout: { ...layout, paths: [...layout.paths, ...paths] },
    },
    unread: [...roots].flatMap(unreadIn),
  };
}
