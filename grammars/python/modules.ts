// Python's modules and packages.
import { posix } from "node:path";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { contains, outermost } from "../../src/text/spans.js";
import { bodyOf, namerFor, ownPlacesOf, topLevelOf } from "../modules/clashes.js";
import { type Files, type Import, type Module, type ModuleSystem, type Project, textIn } from "../modules/project.js";

export const isImport = ofType("import_statement", "import_from_statement", "future_import_statement");

const itemsOf = (statement: Node): Node[] => namedChildren(statement).filter(({ field }) => field !== "module_name");
const pathOf = (item: Node): Node => child(item, "name") ?? item;
const localOf = (item: Node): Node | undefined => child(item, "alias") ?? item.children[0];

/** The module of a dotted name. An absolute one may start from any folder above its importer, or from the one that was named. */
function moduleNamed(name: string, from: Module, { byPath }: Files): Module | undefined {
  const [, dots = "", rest = ""] = /^(\.*)(.*)$/s.exec(name.replace(/\s/g, "")) ?? [];
  const [folders, path] = [posix.dirname(from.source.path).split("/"), rest.replaceAll(".", "/")];
  const stems = dots
    ? [posix.join(...folders, "../".repeat(dots.length - 1), path)]
    : [
        ...folders.map((_, up) => posix.join(...folders.slice(0, folders.length - up), path)).reverse(),
        path,
        `src/${path}`,
        path.replace(/^[^/]*\//, ""),
      ];
  return stems
    .flatMap((stem) => [`${stem}.py`, posix.join(stem, "__init__.py")])
    .map((each) => byPath.get(each))
    .find((module) => module && module !== from);
}

/** Each item of an import statement is one import: of the module that it names, or else of the one that it comes from. */
const importFinder =
  (files: Files) =>
  (from: Module): Import[] =>
    findAll(from.root, isImport).flatMap((statement) =>
      itemsOf(statement).flatMap((node) => {
        const [base, name] = [textIn(files, child(statement, "module_name")), textIn(files, pathOf(node))];
        const target =
          moduleNamed(base === "" || base.endsWith(".") ? base + name : `${base}.${name}`, from, files) ??
          (base && moduleNamed(base, from, files));
        return target ? { node, from, target } : [];
      }),
    );

const moduleNameOf = ({ source }: Module): string => posix.basename(source.path.replace(/\/?__init__\.py$|\.py$/, ""));

function merge(modules: readonly Module[], host: Module, project: Project, draft: Draft): Edit {
  const members = [host, ...modules];
  const links = members.flatMap((module) => project.importsOf(module)).filter(({ target }) => members.includes(target));
  const linkOf = new Map(links.map((link) => [draft.names.of(localOf(link.node)), link]));
  const [namer, declared] = [namerFor(members, draft), topLevelOf(members, draft)];
  // Two imports of one name from outside mean the same, and a star's names count as from outside.
  const hasStar = links.some(({ node }) => node.type === "wildcard_import");
  const names = new Map(
    declared
      .filter((binding) => !linkOf.has(binding))
      .map((binding): [Binding, string] => {
        const name = namer.claim(binding.name);
        return [
          binding,
          binding.home === host.root || binding.kind === "import" || binding.external || hasStar ? binding.name : name,
        ];
      }),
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
  const futures = modules.flatMap(({ root }) => root.children.filter(ofType("future_import_statement")));
  const splices = [
    ...pruning(outermost([...gone, ...futures]), draft),
    ...links.flatMap(useSplices),
    ...[...names].flatMap(([binding, name]) =>
      name === binding.name ? [] : ownPlacesOf(binding).map((place) => replace(place, name)),
    ),
  ];
  const start = host.root.children.findLast(ofType("future_import_statement"))?.end;
  const text = modules
    .map((module) => bodyOf(module, splices, draft))
    .filter(Boolean)
    .join("\n");
  return editOf([
    start === undefined
      ? insert(host.root.children[0]?.start ?? host.root.start, `${text}\n`)
      : insert(start, `\n${text}`),
    ...splices.filter((splice) => contains(host.file, splice)),
  ]);
}

export const PYTHON_MODULES: ModuleSystem = {
  languages: ["python"],
  importFinder,
  entriesOf: ({ modules }) => modules.filter((module) => /^(?:__main__|main)$/.test(moduleNameOf(module))),
  merges: [merge],
};
