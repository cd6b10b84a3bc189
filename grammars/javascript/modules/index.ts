import { posix } from "node:path";
import { isInstalled } from "../../modules/packages.js";
import type { ModuleSystem } from "../../modules/project.js";
import { SCRIPTS } from "../languages.js";
import { importFinder } from "./interface.js";
import { mergeAsObjects, mergeAsSelfImport } from "./merge.js";
import { manifestEntriesOf, repoint } from "./resolve.js";

export const JS_MODULES: ModuleSystem = {
  languages: SCRIPTS,
  importFinder,
  entriesOf: (project) => [
    ...manifestEntriesOf(project),
    ...project.modules.filter(
      (module) =>
        /^(?:main|index|app)\./.test(posix.basename(module.source.path)) &&
        !isInstalled(module.source.path) &&
        project.importersOf(module).length === 0,
    ),
  ],
  merges: [mergeAsObjects, mergeAsSelfImport],
  repoint,
};
