// The files of a project, and which imports which.
import type { Draft } from "../../src/syntax/draft.js";
import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding } from "../../src/syntax/names.js";
import { closest, type Node } from "../../src/syntax/tree.js";
import type { Edit } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import type { Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { codeOf, isComponent } from "../html/components.js";

export interface Module {
  readonly source: Source;
  /** Its text, with the line break that stands for the file. */
  readonly file: Node;
  /** Of a component, that of its script or its style. */
  readonly root: Node;
  /** The markup around the root, if the file is a component. */
  readonly document?: Node | undefined;
}

export interface Files {
  readonly text: string;
  /** Every file, in any language, by its path. */
  readonly byPath: ReadonlyMap<string, Module>;
}

export interface Import {
  /** What names the target. */
  readonly node: Node;
  readonly from: Module;
  readonly target: Module;
  /** Nothing names the target, as between the files of a Go package, or for the packages around a Python module. */
  readonly isImplicit?: boolean;
}

export interface Project extends Files {
  /** The files in the system's languages, and those that they import. */
  readonly modules: readonly Module[];
  readonly imports: readonly Import[];
  importsOf(module: Module): readonly Import[];
  importersOf(module: Module): readonly Import[];
  /** The module that an import's node names. */
  targetOf(node: Node | undefined): Module | undefined;
}

/** The edit of `host` that takes in some modules, which come after those that they import. */
export type Merge = (modules: readonly Module[], host: Module, project: Project, draft: Draft) => Edit | undefined;

/** How one language's files import each other. */
export interface ModuleSystem {
  readonly languages: readonly string[];
  /** Makes the function that finds what a module imports from among the files. */
  readonly importFinder: (files: Files) => (module: Module) => readonly Import[];
  /** Where a program starts, if the test does not say. */
  readonly entriesOf: (project: Project) => readonly Module[];
  /** The ways to merge, the one with the plainest result first. */
  readonly merges: readonly Merge[];
  /** The new text of an import's node, when its two files have these paths. */
  readonly repoint?: (written: string, from: string, target: string) => string;
}

export const textIn = ({ text }: Pick<Files, "text">, span: Span | undefined): string =>
  span ? text.slice(span.start, span.end) : "";

type Parsed = Pick<BindContext, "text" | "sources">;

function readProject(system: ModuleSystem, top: Node, { text, sources }: Parsed): Project {
  const all = top.children.map((file, index): Module => {
    const [source, whole] = [sources[index] as Source, file.children[0] as Node];
    const code = isComponent(source) ? codeOf(whole, system.languages) : undefined;
    return { source, file, root: code ?? whole, document: code && whole };
  });
  const files = { text, byPath: new Map(all.map((module) => [module.source.path, module])) };
  const own = all.filter(({ root }) => system.languages.includes(root.language));
  const imports =
    all.length > 1 ? own.flatMap(system.importFinder(files)).filter(({ from, target }) => from !== target) : [];
  const indexBy = (end: "from" | "target"): Project["importsOf"] => {
    const index = new Map(groupBy(imports, (each) => each[end]).map((group) => [group[0]?.[end], group]));
    return (module) => index.get(module) ?? [];
  };
  const importersOf = indexBy("target");
  const modules = all.filter(
    (module) => system.languages.includes(module.root.language) || importersOf(module).length > 0,
  );
  const targets = new Map<Node | undefined, Module>(imports.map(({ node, target }) => [node, target]));
  return { ...files, modules, imports, importsOf: indexBy("from"), importersOf, targetOf: (node) => targets.get(node) };
}

const projects = new WeakMap<Node, Map<ModuleSystem, Project>>();

/** The project that `node`, any node of the tree, lies in. */
export function projectAround(node: Node, system: ModuleSystem, parsed: Parsed): Project {
  const top = closest(node, ({ parent }) => !parent) as Node;
  const known = projects.get(top) ?? new Map<ModuleSystem, Project>();
  const project = known.get(system) ?? readProject(system, top, parsed);
  projects.set(top, known.set(system, project));
  return project;
}

export const targetsIn =
  (project: Project) =>
  (module: Module): Module[] =>
    project.importsOf(module).map(({ target }) => target);

/** A file counts as the declaration of a name that its importers use, so the search knows which files can go together. */
export function moduleBindings(system: ModuleSystem, context: BindContext): Binding[] {
  const [first] = context.roots;
  const project = first && context.sources.length > 1 ? projectAround(first, system, context) : undefined;
  return (project?.modules ?? []).map((module) => ({
    name: "",
    kind: "module",
    keepsName: true,
    declarations: [{ name: { ...module.file, start: module.file.end - 1 }, whole: undefined }],
    uses: (project?.importersOf(module) ?? []).flatMap(({ node, isImplicit }) => (isImplicit ? [] : { ...node })),
  }));
}
