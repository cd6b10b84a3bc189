import { posix } from "node:path";
import type { Draft } from "../../src/syntax/draft.js";
import { editOf, replace } from "../../src/text/edit.js";
import type { Sources } from "../../src/text/source.js";
import { namedEntries } from "./passes.js";
import { type Module, type ModuleSystem, projectAround } from "./project.js";

/** The path from one file to another, as imports write it. */
export const pathBetween = (from: string, to: string): string =>
  posix.relative(posix.dirname(from), to).replace(/^(?!\.\.\/)/, "./");

/** Moves the modules to the top folder, or beside the entry that the test names. One whose name is taken there stays. */
export const flattening =
  (system: ModuleSystem) =>
  (draft: Draft): Sources | undefined => {
    const project = projectAround(draft.root, system, draft);
    const { mayMoveTo } = draft.settings;
    if (!mayMoveTo || (project.imports.length > 0 && !system.repoint)) return undefined;
    const entries = namedEntries(project, draft);
    const folder = posix.dirname(entries[0]?.source.path ?? "");
    // A name may be taken by a folder too, and in another letter case.
    const taken = new Set(
      draft.sources
        .flatMap(({ path }) => [path, posix.join(folder, posix.relative(folder, path).replace(/\/.*/, ""))])
        .map((path) => path.toLowerCase()),
    );
    const moves = new Map<string, string>();
    for (const { source } of project.modules.filter((module) => !entries.includes(module))) {
      const path = posix.join(folder, posix.basename(source.path));
      if (taken.has(path.toLowerCase()) || !mayMoveTo(path)) continue;
      moves.set(source.path, path);
      taken.add(path.toLowerCase());
    }
    const pathOf = ({ source }: Pick<Module, "source">): string => moves.get(source.path) ?? source.path;
    const splices = project.imports
      .filter(({ from, target }) => moves.has(from.source.path) || moves.has(target.source.path))
      .map(({ node, from, target }) =>
        replace(node, system.repoint?.(draft.textOf(node), pathOf(from), pathOf(target)) ?? ""),
      );
    if (moves.size === 0 || !draft.allows(editOf(splices))) return undefined;
    return draft.print(editOf(splices)).map((source) => ({ ...source, path: pathOf({ source }) }));
  };
