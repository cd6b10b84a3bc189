import type { Offer, Pass } from "../../../src/passes/pass.js";
import type { Node } from "../../../src/syntax/tree.js";
import { editOf, replace, type Splice } from "../../../src/text/edit.js";
import { groupBy } from "../../../src/text/groups.js";
import { removalOf } from "../../modules/passes.js";
import { type Module, type ModuleSystem, type Project, projectAround, textIn } from "../../modules/project.js";
import { reachOf } from "../../shared/reach.js";
import { type Hop, type Imported, interfaceOf, NAMESPACE, routeOf } from "./interface.js";
import { repoint } from "./resolve.js";

/** An import statement, written to take each name from the module that has it. */
interface Shortcut extends Splice {
  readonly source: Node;
  readonly barrel: Module;
  readonly origins: readonly Module[];
}

function shortcutOf(names: readonly Imported[], from: Module, project: Project): Shortcut[] {
  const { source } = names[0] as Imported;
  const [statement, target] = [source.parent as Node, project.targetOf(source)];
  if (!target) return [];
  const ends = names.map(({ local, name }) => ({
    local: textIn(project, local),
    ...(routeOf(target, name, project).at(-1) as Hop),
  }));
  if (ends.every(({ module }) => module === target) || ends.some(({ module }) => module === from)) return [];
  const keyword = statement.children[1]?.type === "type" ? "import type" : "import";
  const lines = ends.map(({ local, name, module }) => {
    const clause =
      name === NAMESPACE
        ? `* as ${local}`
        : name === "default"
          ? local
          : `{${name === local ? name : `${name} as ${local}`}}`;
    return `${keyword} ${clause} from ${repoint(textIn(project, source), from.source.path, module.source.path)};`;
  });
  return [
    { ...replace(statement, lines.join("\n")), source, barrel: target, origins: ends.map(({ module }) => module) },
  ];
}

/** The modules that the shortcuts leave with no way to them. */
function bypassedBy(shortcuts: readonly Shortcut[], project: Project): Module[] {
  const origins = new Map(shortcuts.map((each) => [each.source, each.origins]));
  const tops = project.modules.filter((module) => project.importersOf(module).length === 0);
  const reachedBy = (rerouted: typeof origins): Module[] =>
    reachOf(tops, (module) => project.importsOf(module).flatMap(({ node, target }) => rerouted.get(node) ?? target));
  const still = new Set(reachedBy(origins));
  return reachedBy(new Map()).filter((module) => !still.has(module));
}

/** `import { a } from "./index.js"` → `import { a } from "./a.js"`, and drops the modules that only the barrel reached. */
export const skipBarrels = (system: ModuleSystem): Pass => ({
  name: "skip-barrels",
  on: "root",
  chance: 0.8,
  isUrgent: true,
  stage: "bulk",
  offers: (root, draft) => {
    const project = projectAround(root, system, draft);
    const shortcuts = (project.imports.length > 0 ? project.modules : []).flatMap((module) =>
      groupBy(interfaceOf(module, project).imported, ({ source }) => source).flatMap((names) =>
        shortcutOf(names, module, project),
      ),
    );
    const taking = (chosen: readonly Shortcut[]): Offer => ({
      edit: editOf([...removalOf(bypassedBy(chosen, project)), ...chosen.map((each) => replace(each, each.text))]),
      variant: chosen.length > 1 ? "all" : "one",
    });
    const byBarrel = groupBy(shortcuts, ({ barrel }) => barrel);
    return [...(byBarrel.length > 1 ? [shortcuts] : []), ...byBarrel].map(taking);
  },
});
