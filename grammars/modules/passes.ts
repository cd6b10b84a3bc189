// Takes a project of modules to one file.
import type { Offer, Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { type Edit, editOf, remove } from "../../src/text/edit.js";
import { reachOf } from "../shared/reach.js";
import { type Module, type ModuleSystem, type Project, projectAround, targetsIn } from "./project.js";

/** About what an import and its export take, in units. */
const IMPORT_SIZE = 50;

/** The modules that the test names. */
export const namedEntries = ({ modules }: Project, { settings }: Draft): Module[] =>
  modules.filter(({ source }) => settings.entries?.includes(source.path));

export const removalOf = (modules: readonly Module[]): Edit => editOf(modules.map(({ file }) => remove(file)));

/** Drops every module that the program's entries do not import, however indirectly. */
const dropUnreached = (system: ModuleSystem): Pass => ({
  name: "drop-unreached",
  on: "root",
  chance: 0.85,
  effect: "pruned",
  stage: "bulk",
  offers: (root, draft) => {
    const project = projectAround(root, system, draft);
    if (project.modules.length < 2) return [];
    const named = namedEntries(project, draft);
    const entries = named.length > 0 ? named : system.entriesOf(project);
    const reached = new Set(reachOf(entries, targetsIn(project)));
    const others = project.modules.filter((module) => !reached.has(module) && !draft.isLocked(module.file));
    return entries.length > 0 ? [{ edit: removalOf(others), boost: named.length > 0 ? 1 : 0.5 }] : [];
  },
});

/** The modules that are reached only through `host`, each after those that it imports. */
function dominatedBy(host: Module, project: Project, isFree: (module: Module) => boolean): Module[] {
  const reached = reachOf([host], targetsIn(project)).filter((module) => module !== host);
  const inside = new Set([host, ...reached]);
  const shared = reached.filter(
    (module) => !isFree(module) || project.importersOf(module).some(({ from }) => !inside.has(from)),
  );
  const staying = new Set(reachOf(shared, (module) => (module === host ? [] : targetsIn(project)(module))));
  return reached.filter((module) => !staying.has(module));
}

function mergesIn(project: Project, system: ModuleSystem, draft: Draft): Offer[] {
  const entries = namedEntries(project, draft);
  const isFree = (module: Module): boolean =>
    !draft.isLocked(module.file) && !entries.includes(module) && !module.document;
  const merging = (modules: readonly Module[], host: Module, variant: string): Offer => ({
    reach: IMPORT_SIZE * modules.length,
    offers: () =>
      system.merges.flatMap((merge, way) => {
        const own =
          modules.every(({ source }) => source.encoding === host.source.encoding) &&
          merge(modules, host, project, draft);
        const frees = (IMPORT_SIZE / 2) * modules.length;
        return own
          ? { edit: editOf([...removalOf(modules), ...own]), variant: `${variant} ${way}`, frees, boost: 1 / (1 + way) }
          : [];
      }),
  });
  const hosts = project.modules.filter((module) => project.importsOf(module).length > 0);
  const wholes = hosts.map((host) => ({
    reach: IMPORT_SIZE * project.modules.length,
    offers: (): Offer[] => {
      const modules = dominatedBy(host, project, isFree);
      return modules.length > 1 ? [merging(modules, host, "all")] : [];
    },
  }));
  const singles = project.modules.filter(isFree).flatMap((module) => {
    const [host, ...others] = new Set(project.importersOf(module).map(({ from }) => from));
    return host && others.length === 0 ? merging([module], host, "one") : [];
  });
  return [...wholes, ...singles];
}

/** Puts a module into its only importer, or at once all that are reached only through one. Names that clash are renamed. */
const mergeModules = (system: ModuleSystem): Pass => ({
  name: "merge-modules",
  on: "root",
  chance: 0.8,
  isUrgent: true,
  offers: (root, draft) => mergesIn(projectAround(root, system, draft), system, draft),
});

export const modulePasses = (system: ModuleSystem): Pass[] => [dropUnreached(system), mergeModules(system)];
