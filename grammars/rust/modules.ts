// Rust's modules. A file first becomes a `mod` block, which keeps every name apart, and the block is then dissolved.
import { posix } from "node:path";
import { choiceOf, type Pass } from "../../src/passes/pass.js";
import { pruning } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, closest, findAll, findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { outermost } from "../../src/text/spans.js";
import { bodyOf } from "../modules/clashes.js";
import { type Files, type Import, type Module, type ModuleSystem, type Project, textIn } from "../modules/project.js";

const isMod = ofType("mod_item");

const importFinder =
  (files: Files) =>
  (from: Module): Import[] =>
    findAll(from.root, (node) => isMod(node) && !child(node, "body")).flatMap((node) => {
      const names: string[] = [];
      for (let mod = closest(node, isMod); mod; mod = closest(mod.parent, isMod))
        names.unshift(textIn(files, child(mod, "name")));
      // A crate's root and a mod.rs have their modules beside them, and any other file in a folder of its name.
      const stems = [from.source.path.replace(/\.rs$/i, ""), posix.dirname(from.source.path)].map((folder) =>
        posix.join(folder, ...names),
      );
      const target = stems
        .flatMap((stem) => [`${stem}.rs`, `${stem}/mod.rs`])
        .map((path) => files.byPath.get(path))
        .find(Boolean);
      return target ? { node, from, target } : [];
    });

function merge(modules: readonly Module[], host: Module, project: Project, draft: Draft): Edit {
  const bodies = new Map<Module, string>();
  const blocksIn = (module: Module): Splice[] =>
    project
      .importsOf(module)
      .flatMap(({ node, target }) =>
        bodies.has(target) ? replace({ start: node.end - 1, end: node.end }, ` {\n${bodies.get(target)}\n}`) : [],
      );
  for (const module of modules) bodies.set(module, bodyOf(module, blocksIn(module), draft));
  return editOf(blocksIn(host));
}

export const RUST_MODULES: ModuleSystem = {
  languages: ["rust"],
  importFinder,
  entriesOf: ({ modules }) => modules.filter(({ source }) => /(?:^|\/)(?:main|lib)\.rs$/.test(source.path)),
  merges: [merge],
};

/** Takes the modules' names out of every path, and drops each `use` that then names what is at hand. */
function unqualified(names: ReadonlySet<string>, root: Node, isLast: boolean, draft: Draft): Splice[] {
  const isGone = (node: Node | undefined): boolean =>
    node !== undefined &&
    draft
      .textOf(node)
      .split("::")
      .every((part) => names.has(part) || (isLast && /^(?:crate|super|self)$/.test(part)));
  const paths = findOutermost(root, (node) => /^scoped_|^use_wildcard$/.test(node.type) && isGone(node.children[0]));
  const isSpare = (path: Node): boolean =>
    path.field === "argument" && !/\bas\b|::.*::\s*[*{]/s.test(draft.text.slice(path.children[0]?.end, path.end));
  return [
    ...pruning(outermost(paths.filter(isSpare).map(({ parent }) => parent as Node)), draft),
    ...paths
      .filter((path) => !isSpare(path))
      .map(({ start, children }) => remove({ start, end: children[1]?.end ?? start })),
  ];
}

/** `mod a { pub fn f() {} } … a::f()` → `pub fn f() {} … f()` */
export const flattenMods: Pass = {
  name: "flatten-mods",
  on: ["source_file"],
  chance: 0.7,
  offers: (root, draft) => {
    const mods = findAll(root, (node) => isMod(node) && child(node, "body") !== undefined);
    return choiceOf(
      mods.flatMap((mod) => child(mod, "name") ?? []),
      (names) => {
        const walls = names.flatMap(({ parent }) => {
          const body = child(parent, "body") as Node;
          return [
            remove({ start: (parent as Node).start, end: body.start + 1 }),
            remove({ start: body.end - 1, end: body.end }),
          ];
        });
        return editOf([
          ...walls,
          ...unqualified(new Set(names.map((name) => draft.textOf(name))), root, names.length === mods.length, draft),
        ]);
      },
    );
  },
};

/** `use a::{B, C}; … B(C)` → `a::B(a::C)` */
export const inlineUses: Pass = {
  name: "inline-uses",
  on: ["use_declaration"],
  chance: 0.7,
  offers: (declaration, draft) => {
    const argument = child(declaration, "argument");
    const [path, list] = [child(argument, "path"), child(argument, "list")];
    const names = list ? namedChildren(list) : [child(argument, "name") ?? []].flat();
    const uses = names
      .flatMap((name) => draft.names.of(name)?.uses ?? [])
      .filter((use) => use.field !== "name" || use.parent?.type === "struct_expression");
    const prefixes = uses.map(({ start }) => insert(start, `${draft.textOf(path)}::`));
    return path && uses.length > 0 ? [{ edit: editOf([...pruning([declaration], draft), ...prefixes]) }] : [];
  },
};
