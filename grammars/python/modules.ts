import type { ModuleSystem } from "../modules/project.js";
import { importFinder, moduleNameOf } from "./imports.js";
import { merge, mergeUnconditional } from "./merge.js";

export const PYTHON_MODULES: ModuleSystem = {
  languages: ["python"],
  importFinder,
  entriesOf: ({ modules }) => modules.filter((module) => /^(?:__main__|main)$/.test(moduleNameOf(module))),
  merges: [merge, mergeUnconditional],
};
