// The headers that are among the inputs.
import { posix } from "node:path";
import type { Pass } from "../../src/passes/pass.js";
import type { Draft } from "../../src/syntax/draft.js";
import { child, findAll, type Node, ofType } from "../../src/syntax/tree.js";
import { type Edit, editOf, remove, replace, type Splice } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import { lengthOf } from "../../src/text/spans.js";
import { bodyOf } from "../modules/clashes.js";
import { pathBetween } from "../modules/flatten.js";
import {
  type Files,
  type Import,
  type Module,
  type ModuleSystem,
  type Project,
  projectAround,
  textIn,
} from "../modules/project.js";

/** A header lies beside its includer, or under some folder that the compiler is told of. */
const importFinder =
  (files: Files) =>
  (from: Module): Import[] =>
    findAll(from.root, ofType("preproc_include")).flatMap((include) => {
      const node = child(include, "path");
      const path = textIn(files, node).slice(1, -1);
      const target =
        files.byPath.get(posix.join(posix.dirname(from.source.path), path)) ??
        [...files.byPath.values()].find(({ source }) => `/${source.path}`.endsWith(`/${path}`));
      return node && target ? { node, from, target } : [];
    });

const directiveOf = ({ node }: Import, text: string): Splice =>
  replace({ start: (node.parent as Node).start, end: node.end }, text);

/** Each header takes the place of the first include that the preprocessor would meet, as if all had guards. */
function merge(modules: readonly Module[], host: Module, project: Project, draft: Draft): Edit {
  const pasted = new Set<Module>();
  const splicesIn = (module: Module): Splice[] =>
    project.importsOf(module).flatMap((include) => {
      const { target } = include;
      if (!modules.includes(target)) return [];
      if (pasted.has(target)) return directiveOf(include, "");
      pasted.add(target);
      return directiveOf(include, bodyOf(target, splicesIn(target), draft));
    });
  return editOf(splicesIn(host));
}

export const C_MODULES: ModuleSystem = {
  languages: ["c", "cpp"],
  importFinder,
  entriesOf: ({ modules }) => modules.filter(({ source }) => !/\.(?:h\w*|inc|def)$/i.test(source.path)),
  merges: [merge],
  repoint: (_, from, target) => `"${pathBetween(from, target).replace(/^\.\//, "")}"`,
};

/** `#include "a.h"` → the text of a.h, in each of several files that include it. */
export const inlineIncludes: Pass = {
  name: "inline-includes",
  on: "root",
  chance: 0.9,
  offers: (root, draft) => {
    const project = projectAround(root, C_MODULES, draft);
    return project.modules.flatMap((header) => {
      const users = groupBy(project.importersOf(header), ({ from }) => from).map(([first]) => first?.from as Module);
      if (users.length < 2 || users.some(({ source }) => source.encoding !== header.source.encoding)) return [];
      const edit = editOf([remove(header.file), ...users.flatMap((user) => merge([header], user, project, draft))]);
      // Each file mostly needs its own part of a header.
      return { edit, frees: (users.length - 1) * lengthOf(header.file) };
    });
  },
};
