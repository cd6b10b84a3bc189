// What Python's modules import.
import { posix } from "node:path";
import { child, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Files, type Import, type Module, textIn } from "../modules/project.js";

export const isImport = ofType("import_statement", "import_from_statement", "future_import_statement");

export const itemsOf = (statement: Node): Node[] =>
  namedChildren(statement).filter(({ field }) => field !== "module_name");
export const pathOf = (item: Node): Node => child(item, "name") ?? item;
export const localOf = (item: Node): Node | undefined => child(item, "alias") ?? item.children[0];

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

/** The `__init__.py` of each package around a module, the outermost first. */
function packagesAround({ source }: Module, { byPath }: Files): Module[] {
  const folders = posix.dirname(source.path).split("/");
  return folders.flatMap((_, depth) => byPath.get(posix.join(...folders.slice(0, depth + 1), "__init__.py")) ?? []);
}

/**
 * Each item of an import statement is one import: of the module that it names, or else of the one that it comes from.
 * It also runs the packages around that module that its importer is not in.
 */
export const importFinder =
  (files: Files) =>
  (from: Module): Import[] => {
    const own = packagesAround(from, files);
    return findAll(from.root, isImport).flatMap((statement) =>
      itemsOf(statement).flatMap((node) => {
        const [base, name] = [textIn(files, child(statement, "module_name")), textIn(files, pathOf(node))];
        const target =
          moduleNamed(base === "" || base.endsWith(".") ? base + name : `${base}.${name}`, from, files) ??
          (base && moduleNamed(base, from, files));
        if (!target) return [];
        const entered = packagesAround(target, files).filter((each) => each !== target && !own.includes(each));
        return [...entered.map((each) => ({ node, from, target: each, isImplicit: true })), { node, from, target }];
      }),
    );
  };

export const moduleNameOf = ({ source }: Module): string =>
  posix.basename(source.path.replace(/\/?__init__\.py$|\.py$/, ""));
