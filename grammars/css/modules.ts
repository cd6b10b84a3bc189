// Style sheets as modules.
import { posix } from "node:path";
import { isInstalled } from "../modules/packages.js";
import type { Module, ModuleSystem, Project } from "../modules/project.js";
import { importFinder, isSheet, STYLE_LANGUAGES } from "./imports.js";
import { merge, repoint } from "./merge.js";

const SHEET_NAME = /(?<![\w.-])[\w.-]+\.(?:s?css|sass|less)\b/g;

/** The sheets that a script, a page or a manifest names. Failing those, the project's own that are no part of another. */
function entriesOf(project: Project): Module[] {
  const isOwn = ({ source }: Module): boolean => !isInstalled(source.path);
  const nameOf = ({ source }: Module): string => posix.basename(source.path);
  const others = [...project.byPath.values()].filter(
    (file) => !isSheet(file) && file.source.language !== undefined && (isOwn(file) || file.source.language !== "json"),
  );
  const names = new Set(others.flatMap(({ source }) => source.text.match(SHEET_NAME) ?? []));
  const named = project.modules.filter((sheet) => names.has(nameOf(sheet)));
  const tops = project.modules.filter(
    (sheet) => isOwn(sheet) && !nameOf(sheet).startsWith("_") && project.importersOf(sheet).length === 0,
  );
  return named.length > 0 ? named : tops;
}

export const STYLE_MODULES: ModuleSystem = {
  languages: STYLE_LANGUAGES,
  importFinder,
  entriesOf,
  merges: [merge],
  repoint,
};
