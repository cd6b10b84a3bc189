// Puts Python modules into their importer, in one scope.
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import { bodyOf, type Namer, namerFor, ownPlacesOf, topLevelOf } from "../modules/clashes.js";
import type { Import, Merge, Module, Project } from "../modules/project.js";
import { reachOf } from "../shared/reach.js";
import { isImport, itemsOf, localOf, moduleNameOf, pathOf } from "./imports.js";

const futuresOf = ({ root }: Module): Node[] => root.children.filter(ofType("future_import_statement"));

/** Puts each module where it would first have run. Those that only a function imports follow the host's own imports. */
function placings(
  modules: readonly Module[],
  host: Module,
  splices: readonly Splice[],
  project: Project,
  draft: Draft,
): Splice[] {
  const [waiting, joined] = [new Set(modules), editOf(splices)];
  const placed = (place: number, text: string): Splice => {
    // A row of imports goes as one, and nothing can be put inside that.
    const at = joined.find(({ start, end }) => start < place && place < end)?.start ?? place;
    return insert(at, /[^\n]/.test(draft.text.charAt(at - 1)) ? `\n${text}\n` : `${text}\n`);
  };
  const placing = (place: number, module: Module): Splice[] => {
    const body = waiting.delete(module) && bodyOf(module, [...placingsIn(module), ...splices], draft);
    return body ? [placed(place, body)] : [];
  };
  const placingsIn = (importer: Module): Splice[] =>
    project.importsOf(importer).flatMap(({ node, target }) => {
      const statement = closest(node, ({ parent }) => parent === importer.root) as Node;
      return closest(node, ofType("function_definition")) ? [] : placing(statement.start, target);
    });
  const [early, top] = [
    placingsIn(host),
    futuresOf(host).at(-1)?.end ?? host.root.children[0]?.start ?? host.root.start,
  ];
  const futures = new Set(modules.flatMap(futuresOf).map((future) => draft.textOf(future)));
  return [
    ...Array.from(futures, (future) => placed(top, future)),
    ...early,
    ...modules.toReversed().flatMap((module) => placing(early.at(-1)?.start ?? top, module)),
  ];
}

/** What an import from outside stands for. Two that agree in this can share a name. */
function originOf({ declarations }: Binding, draft: Draft): string {
  const item = closest(declarations[0]?.name, ({ parent }) => isImport(parent)) as Node;
  return `${draft.textOf(child(item.parent, "module_name"))} ${draft.textOf(child(item, "name") ?? item.children[0])}`;
}

/** The names of some bindings in one scope. A star's names cannot be followed, so what it hands on keeps its own. */
function namesOf(
  bindings: readonly Binding[],
  namer: Namer,
  fixed: ReadonlySet<Node>,
  draft: Draft,
): Map<Binding, string> {
  const isFixed = ({ home, external, declarations }: Binding): boolean =>
    fixed.has(home as Node) ||
    external === true ||
    // `import a.b` cannot call `a` anything else.
    declarations.some(({ name }) => name.parent?.type === "dotted_name" && name.parent.children.length > 1);
  const [names, shared] = [new Map<Binding, string>(), new Map<string, string>()];
  for (const binding of [...bindings.filter(isFixed), ...bindings.filter((each) => !isFixed(each))]) {
    const key = binding.kind === "import" ? `${binding.name} ${originOf(binding, draft)}` : undefined;
    const claimed = (key && shared.get(key)) ?? namer.claim(binding.name);
    names.set(binding, isFixed(binding) ? binding.name : claimed);
    if (key) shared.set(key, names.get(binding) as string);
  }
  return names;
}

const renaming = (place: Node, name: string): Splice =>
  place.parent?.type === "dotted_name" && isImport(place.parent.parent)
    ? insert(place.end, ` as ${name}`)
    : replace(place, name);

export function merge(modules: readonly Module[], host: Module, project: Project, draft: Draft): Edit {
  const members = [host, ...modules];
  const links = members
    .flatMap((module) => project.importsOf(module))
    .filter(({ target, isImplicit }) => members.includes(target) && !isImplicit);
  const linkOf = new Map(links.map((link) => [draft.names.of(localOf(link.node)), link]));
  const declared = topLevelOf(members, draft);
  const starred = links.filter(({ node }) => node.type === "wildcard_import").map(({ target }) => target.root);
  const names = namesOf(
    declared.filter((binding) => !linkOf.has(binding)),
    namerFor(members, draft),
    new Set([host.root, ...starred]),
    draft,
  );
  const nameIn = (module: Module, name: string, seen: readonly Import[] = []): string => {
    const binding = declared.find((each) => each.home === module.root && each.name === name);
    const link = binding && linkOf.get(binding);
    if (link && !seen.includes(link)) return nameIn(link.target, draft.textOf(pathOf(link.node)), [...seen, link]);
    return (binding && names.get(binding)) ?? name;
  };
  const useSplices = ({ node, from, target }: Import): Splice[] => {
    const path = draft.textOf(pathOf(node));
    const isModule =
      node.parent?.type === "import_statement" ||
      (path === moduleNameOf(target) && !declared.some(({ home, name }) => home === target.root && name === path));
    const uses = (draft.names.of(localOf(node))?.uses ?? []).filter((use) => contains(from.root, use));
    if (!isModule) return uses.map((use) => replace(use, nameIn(target, path)));
    const prefix = draft.textOf(child(node, "alias") ?? node);
    return uses.flatMap((use) => {
      const member = closest(
        use,
        ({ parent }) => parent?.type !== "attribute" || draft.textOf(parent).length > prefix.length,
      )?.parent;
      return member && draft.textOf(child(member, "object")) === prefix
        ? replace(member, nameIn(target, draft.textOf(child(member, "attribute"))))
        : [];
    });
  };
  const gone = outermost(
    links.map(({ node }) => (itemsOf(node.parent as Node).length === 1 ? (node.parent as Node) : node)),
  );
  const splices = [
    ...pruning(outermost([...gone, ...modules.flatMap(futuresOf)]), draft),
    ...links.flatMap(useSplices),
    ...[...names].flatMap(([binding, name]) =>
      name === binding.name ? [] : ownPlacesOf(binding).map((place) => renaming(place, name)),
    ),
  ];
  return editOf([
    ...placings(modules, host, splices, project, draft),
    ...splices.filter((splice) => contains(host.file, splice)),
  ]);
}

/** What only a function, an `if` or a `try` imports may need something that is not installed. It is left out. */
export const mergeUnconditional: Merge = (modules, host, project, draft) => {
  const reached = reachOf([host], (module) =>
    project.importsOf(module).flatMap(({ node, target }) => (node.parent?.parent === module.root ? target : [])),
  );
  const sure = modules.filter((module) => reached.includes(module));
  return sure.length > 0 && sure.length < modules.length ? merge(sure, host, project, draft) : undefined;
};
