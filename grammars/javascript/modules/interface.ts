// What a module imports and exports.
import {
  child,
  findAll,
  findOutermost,
  isComment,
  type Node,
  namedChildren,
  ofType,
} from "../../../src/syntax/tree.js";
import { type Files, type Import, type Module, type Project, textIn } from "../../modules/project.js";
import { argumentsOf } from "../../shared/expressions.js";
import { isDeclarationFile, type Loader, resolverOf } from "./resolve.js";

/** The name under which a module's whole namespace is imported. */
export const NAMESPACE = "*";

/** A name that a module takes from another. */
export interface Imported {
  readonly local: Node;
  readonly name: string;
  /** The specifier's string. */
  readonly source: Node;
}

export interface Export {
  /** What goes if nothing imports it. */
  readonly whole: Node;
  /** The module's own name for it. */
  readonly local?: Node | undefined;
  /** For a re-export, the specifier's string and the name there. */
  readonly source?: Node | undefined;
  readonly name?: string;
}

export interface Interface {
  readonly imported: readonly Imported[];
  readonly exported: ReadonlyMap<string, Export>;
  /** The statements that say `export * from`. */
  readonly stars: readonly Node[];
}

export const isImportOrExport = ofType("import_statement", "export_statement");
const unquoted = (text: string): string => text.replace(/^["'`]|["'`]$/g, "");

/** The string of `require("a")` or `import("a")`. */
function requiredBy(call: Node, files: Pick<Files, "text">): Node | undefined {
  const callee = call.type === "call_expression" ? child(call, "function") : undefined;
  const loads = callee?.type === "import" || (callee?.type === "identifier" && textIn(files, callee) === "require");
  return loads ? argumentsOf(call).slice(0, 1).find(ofType("string")) : undefined;
}

/** The string of TypeScript's `/// <reference path="a.ts" />` or `types="a"`, which has no node. */
function referenceIn(comment: Node, files: Files): Node[] {
  const [, lead = "", path] =
    /^(\/\/\/\s*<reference\s+(?:path|types)\s*=\s*)("[^"]*"|'[^']*')/.exec(textIn(files, comment)) ?? [];
  const start = comment.start + lead.length;
  return path
    ? [{ ...comment, type: "string", field: "source", parent: comment, start, end: start + path.length }]
    : [];
}

function loaderOf(specifier: Node, from: Module): Loader {
  const parent = specifier.parent as Node;
  if (isDeclarationFile(from) || isComment(parent) || parent.children[1]?.type === "type") return "types";
  return isImportOrExport(parent) || child(parent.parent, "function")?.type === "import" ? "import" : "require";
}

export function importFinder(files: Files): (from: Module) => Import[] {
  const resolve = resolverOf(files);
  return (from) => {
    const { root } = from;
    const calls = /\b(?:require|import)\s*\(/.test(from.source.text)
      ? findAll(root, ofType("call_expression", "import_require_clause"))
      : [];
    const specifiers = [...root.children.filter(isImportOrExport), ...calls].flatMap(
      (node) => child(node, "source") ?? requiredBy(node, files) ?? [],
    );
    return [...specifiers, ...root.children.filter(isComment).flatMap((comment) => referenceIn(comment, files))]
      .sort((a, b) => a.start - b.start)
      .flatMap((node) => {
        const isPath = isComment(node.parent as Node) && /\spath\s*=/.test(textIn(files, node.parent));
        const target = resolve((isPath ? "./" : "") + unquoted(textIn(files, node)), from, loaderOf(node, from));
        return target ? { node, from, target } : [];
      });
  };
}

function importedBy(statement: Node, files: Files): Imported[] {
  const required = statement.children.find(ofType("import_require_clause"));
  const source = child(required ?? statement, "source");
  const clauses = namedChildren(statement.children.find(ofType("import_clause")));
  if (!source) return [];
  if (required) return [{ local: required.children[0] as Node, name: NAMESPACE, source }];
  return clauses.flatMap((clause) => {
    if (clause.type === "identifier") return { local: clause, name: "default", source };
    return namedChildren(clause).map((item) =>
      clause.type === "namespace_import"
        ? { local: item, name: NAMESPACE, source }
        : {
            local: child(item, "alias") ?? child(item, "name") ?? item,
            name: unquoted(textIn(files, child(item, "name"))),
            source,
          },
    );
  });
}

/** The names that a declaration brings in. */
function declaredBy(declaration: Node): Node[] {
  const inner =
    declaration.type === "ambient_declaration" ? (namedChildren(declaration)[0] ?? declaration) : declaration;
  const targets = [inner, ...inner.children.filter(ofType("variable_declarator"))].flatMap(
    (node) => child(node, "name") ?? [],
  );
  return targets.flatMap((target) =>
    findOutermost(target, ofType("identifier", "type_identifier", "shorthand_property_identifier_pattern")),
  );
}

function exportedBy(statement: Node, files: Files): [string, Export][] {
  const [source, declaration, value] = ["source", "declaration", "value"].map((field) => child(statement, field));
  const nameOf = (node: Node | undefined): string => unquoted(textIn(files, node));
  const locals = declaration ? declaredBy(declaration) : value?.type === "identifier" ? [value] : [];
  if (statement.children.some(ofType("default"))) return [["default", { whole: statement, local: locals[0] }]];
  const namespace = statement.children.find(ofType("namespace_export"));
  if (namespace) return [[nameOf(namespace.children.at(-1)), { whole: statement, source, name: NAMESPACE }]];
  const specifiers = namedChildren(statement.children.find(ofType("export_clause")));
  return [
    ...locals.map((local): [string, Export] => [nameOf(local), { whole: statement, local }]),
    ...specifiers.map((specifier): [string, Export] => {
      const [name, whole] = [child(specifier, "name"), specifiers.length === 1 ? statement : specifier];
      return [
        nameOf(child(specifier, "alias") ?? name),
        source ? { whole, source, name: nameOf(name) } : { whole, local: name },
      ];
    }),
  ];
}

/** The `a` of TypeScript's `export = a`, which stands for the whole module. */
export const assignedExportOf = ({ root }: Module): Node | undefined =>
  root.children
    .find(({ type, children }) => type === "export_statement" && children[1]?.type === "=")
    ?.children.find(ofType("identifier"));

const interfaces = new WeakMap<Module, Interface>();

export function interfaceOf(module: Module, files: Files): Interface {
  const read = (): Interface => {
    const exports = module.root.children.filter(ofType("export_statement"));
    return {
      imported: module.root.children
        .filter(ofType("import_statement"))
        .flatMap((statement) => importedBy(statement, files)),
      exported: new Map(exports.flatMap((statement) => exportedBy(statement, files))),
      stars: exports.filter((statement) => statement.children.some(ofType("*")) && child(statement, "source")),
    };
  };
  if (!interfaces.has(module)) interfaces.set(module, read());
  return interfaces.get(module) as Interface;
}

/** A name as one module exports it. With no `export`, the name is the namespace, or a property of a CommonJS module. */
export interface Hop {
  readonly module: Module;
  readonly name: string;
  readonly export?: Export | undefined;
}

const starred = new WeakMap<Module, ReadonlyMap<string, Export>>();

/** The names that come to a module through its `export *`, each with the first statement that brings it. */
function starredBy(module: Module, project: Project): ReadonlyMap<string, Export> {
  const known = starred.get(module);
  if (known) return known;
  const [names, seen] = [new Map<string, Export>(), new Set([module])];
  const unseenBehind = (star: Node): Module[] => {
    const target = project.targetOf(child(star, "source"));
    return target && !seen.has(target) && seen.add(target) ? [target] : [];
  };
  for (const whole of interfaceOf(module, project).stars) {
    const behind = unseenBehind(whole);
    for (const each of behind) {
      const { exported, stars } = interfaceOf(each, project);
      for (const name of exported.keys())
        if (name !== "default" && !names.has(name)) names.set(name, { whole, name, source: child(whole, "source") });
      behind.push(...stars.flatMap(unseenBehind));
    }
  }
  starred.set(module, names);
  return names;
}

/** The modules that hand a name on, from the one that is asked to the one that has it. */
export function routeOf(start: Module, asked: string, project: Project): Hop[] {
  const route: Hop[] = [];
  let [module, name]: [Module | undefined, string] = [start, asked];
  while (module && !route.some((hop) => hop.module === module && hop.name === name)) {
    const { exported, imported } = interfaceOf(module, project);
    const own: Export | undefined =
      name === NAMESPACE ? undefined : (exported.get(name) ?? starredBy(module, project).get(name));
    route.push({ module, name, export: own });
    const next: Pick<Export, "source" | "name"> | undefined = own?.local
      ? imported.find(({ local }) => textIn(project, local) === textIn(project, own.local))
      : own;
    [module, name] = [project.targetOf(next?.source), next?.name ?? name];
  }
  return route;
}

/** All names that a module exports, with those of its `export *`. */
export const namesOf = (module: Module, project: Project): string[] => [
  ...new Set([...interfaceOf(module, project).exported.keys(), ...starredBy(module, project).keys()]),
];

/** The `b` of `a.b`, where `use` is the `a`. */
export const memberOf = (use: Node): Node | undefined =>
  use.field === "object" || use.field === "module"
    ? (child(use.parent, "property") ?? child(use.parent, "name"))
    : undefined;
