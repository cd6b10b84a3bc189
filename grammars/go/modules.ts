// Go's packages. A folder's first file stands for its package, and counts as importing the others.
import { posix } from "node:path";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { placesOf } from "../../src/syntax/names.js";
import { child, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import { contains, holds, outermost } from "../../src/text/spans.js";
import { bodyOf, namerFor } from "../modules/clashes.js";
import { foldersAbove } from "../modules/packages.js";
import { type Files, type Import, type Module, type ModuleSystem, type Project, textIn } from "../modules/project.js";

const folderOf = ({ source }: Module): string => posix.dirname(source.path);
const clauseOf = ({ root }: Module): Node | undefined => root.children.find(ofType("package_clause"));
const specsOf = ({ root }: Module): Node[] =>
  root.children
    .filter(ofType("import_declaration"))
    .flatMap((declaration) => findAll(declaration, ofType("import_spec")));
const hasMain = ({ source }: Module): boolean => /^func main\(/m.test(source.text);

/** The path by which a file's package is imported, if its go.mod is among the inputs. */
function importPathOf(module: Module, { byPath }: Files): string | undefined {
  const home = foldersAbove(module.source.path).find((folder) => byPath.has(posix.join(folder, "go.mod")));
  const manifest = byPath.get(posix.join(home ?? "", "go.mod"))?.source.text ?? "";
  const name = /^\s*module\s+"?([^\s"]+)/m.exec(manifest)?.[1];
  return home && name && posix.join(name, posix.relative(home, folderOf(module)));
}

function importFinder(files: Files): (from: Module) => Import[] {
  const all = [...files.byPath.values()].filter(({ root }) => root.language === "go");
  const packages = groupBy(
    all.toSorted((a, b) => Number(hasMain(b)) - Number(hasMain(a))),
    folderOf,
  ) as [Module, ...Module[]][];
  const heads = packages.map(([head]) => head).sort((a, b) => folderOf(b).length - folderOf(a).length);
  const byPath = new Map(heads.map((head) => [importPathOf(head, files), head]));
  return (from) => {
    const [clause, siblings] = [clauseOf(from), packages.find(([head]) => head === from)?.slice(1) ?? []];
    const own = specsOf(from).flatMap((node) => {
      const path = textIn(files, child(node, "path")).slice(1, -1);
      const target = byPath.get(path) ?? heads.find((head) => path.endsWith(`/${folderOf(head)}`));
      return target ? { node, from, target } : [];
    });
    return [...own, ...(clause ? siblings.map((target) => ({ node: clause, from, target, isImplicit: true })) : [])];
  };
}

/** Of a name that several packages declare, each package but the first gets a spelling of its own. */
function clashesAmong(
  members: readonly Module[],
  draft: Draft,
): { splices: Splice[]; nameIn(folder: string, name: string): string } {
  const [namer, names, splices] = [namerFor(members, draft), new Map<string, string>(), [] as Splice[]];
  const packages = groupBy(members, folderOf).map((files) => ({
    folder: folderOf(files[0] as Module),
    spans: outermost(files.map(({ file }) => file)),
  }));
  for (const binding of draft.names.bindings.filter(
    ({ home, kind, name }) => !home && kind !== "property" && name !== "init" && name !== "",
  )) {
    for (const { folder, spans } of packages
      .filter((each) => binding.declarations.some(({ name }) => holds(each.spans, name)))
      .slice(1)) {
      const name = namer.fresh();
      names.set(`${folder} ${binding.name}`, name);
      splices.push(
        ...placesOf(binding)
          .filter((place) => holds(spans, place))
          .map((place) => replace(place, name)),
      );
    }
  }
  return { splices, nameIn: (folder, name) => names.get(`${folder} ${name}`) ?? name };
}

function merge(modules: readonly Module[], host: Module, project: Project, draft: Draft): Edit | undefined {
  const [members, clause] = [[host, ...modules], clauseOf(host)];
  const imports = members.flatMap((module) => project.importsOf(module));
  // A package cannot move without all of its files.
  if (
    !clause ||
    imports.some(({ from, target, isImplicit }) => isImplicit && from !== host && !members.includes(target))
  )
    return undefined;
  const links = imports.filter(({ target, isImplicit }) => !isImplicit && members.includes(target));
  const { splices: renames, nameIn } = clashesAmong(members, draft);
  const qualified = links.flatMap(({ node, target }) => {
    const uses = draft.names.of(child(node, "name") ?? child(node, "path")?.children[1])?.uses ?? [];
    return uses.map(({ parent }) =>
      replace(parent as Node, nameIn(folderOf(target), draft.textOf(parent?.children.at(-1)))),
    );
  });
  const isLink = (spec: Node): boolean => links.some(({ node }) => node === spec);
  const known = specsOf(host).map((spec) => draft.textOf(spec));
  const added = new Set(
    modules
      .flatMap(specsOf)
      .filter((spec) => !isLink(spec))
      .map((spec) => draft.textOf(spec)),
  );
  const heads = modules
    .flatMap(({ root }) => root.children.filter(ofType("package_clause", "import_declaration")))
    .map(remove);
  const splices = [...heads, ...qualified, ...renames, ...pruning(specsOf(host).filter(isLink), draft)];
  return editOf([
    insert(
      clause.end,
      [...added]
        .filter((spec) => !known.includes(spec))
        .map((spec) => `\nimport ${spec}`)
        .join(""),
    ),
    ...splices.filter((splice) => contains(host.file, splice)),
    insert(host.root.end, `\n${modules.map((module) => bodyOf(module, splices, draft)).join("\n")}`),
  ]);
}

export const GO_MODULES: ModuleSystem = {
  languages: ["go"],
  importFinder,
  entriesOf: ({ modules }) => modules.filter(hasMain),
  merges: [merge],
};
