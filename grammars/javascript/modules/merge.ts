// Puts modules into their importer, in one scope, as a bundler does.
import { withSpace } from "../../../src/passes/prune.js";
import type { Draft } from "../../../src/syntax/draft.js";
import { child, closest, findAll, type Node, ofType } from "../../../src/syntax/tree.js";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../../src/text/edit.js";
import { contains, holds, outermost } from "../../../src/text/spans.js";
import { bodyOf } from "../../modules/clashes.js";
import type { Import, Merge, Module, Project } from "../../modules/project.js";
import { SCRIPTS } from "../languages.js";
import { Bundle, type Member } from "./bundle.js";
import { interfaceOf, isImportOrExport, memberOf, NAMESPACE, namesOf } from "./interface.js";
import { isDeclarationFile, repoint } from "./resolve.js";

const firstStatementOf = ({ root }: Module): Node | undefined =>
  root.children.find(({ type }) => type !== "hash_bang_line");

const exportListOf = (members: readonly Member[]): string =>
  `{${members.map(({ name, value }) => (value === name ? name : `${value} as ${name}`)).join(", ")}}`;

const isAmongTypes = ofType("type_annotation", "type_alias_declaration", "type_arguments", "type_query");

/** What becomes of the statement or the call that imports a module. */
function importSplices({ node, from, target }: Import, bundle: Bundle): Splice[] {
  const { draft, host, project } = bundle;
  if (!bundle.members.has(target))
    return from === host ? [] : [replace(node, repoint(draft.textOf(node), host.source.path, target.source.path))];
  const parent = node.parent as Node;
  if (parent.type === "arguments") {
    const call = parent.parent as Node;
    const member = memberOf(call);
    // Among types, `import("a").B` is no promise.
    if (member && (isDeclarationFile(from) || closest(call, isAmongTypes)))
      return [replace(call.parent as Node, bundle.valueOf(target, draft.textOf(member)))];
    const namespace = bundle.variableFor(target);
    return [replace(call, child(call, "function")?.type === "import" ? `Promise.resolve(${namespace})` : namespace)];
  }
  if (parent.type === "import_require_clause") return [remove(withSpace(parent.parent as Node, draft))];
  if (parent.type !== "export_statement" || from !== host) return [remove(withSpace(parent, draft))];
  const { exported, stars } = interfaceOf(host, project);
  const names = stars.includes(parent)
    ? namesOf(target, project).filter((name) => name !== "default")
    : [...exported].flatMap(([name, { source }]) => (source === node ? name : []));
  const list = exportListOf(names.map((name) => ({ name, value: bundle.valueOf(host, name) })));
  return [replace(parent, `${parent.children[1]?.type === "type" ? "export type" : "export"} ${list};`)];
}

const needsNoDeclare = ofType("ambient_declaration", "interface_declaration", "type_alias_declaration", "import_alias");

/** Leaves of each export of a merged module only what it declares or does. */
function exportSplices(module: Module, bundle: Bundle): Splice[] {
  const { draft, project } = bundle;
  const exported = [...interfaceOf(module, project).exported.values()];
  return module.root.children.filter(ofType("export_statement")).flatMap((statement) => {
    const [declaration, value, source] = ["declaration", "value", "source"].map((field) => child(statement, field));
    const [keyword, inner] = [statement.children.find(ofType("export")) as Node, declaration ?? value];
    if (inner && inner.type !== "identifier") {
      // A declaration file implies the `declare` that any other file must spell out.
      const isAmbient = isDeclarationFile(module) && !needsNoDeclare(inner);
      const lead = value ? `var ${bundle.variableFor(statement)} = ` : isAmbient ? "declare " : "";
      return [replace({ start: keyword.start, end: inner.start }, lead)];
    }
    if (source && bundle.memberAt(source)) return [];
    // What it hands on from outside the bundle, it now imports.
    const asked = exported.filter(({ whole }) => source && contains(statement, whole) && bundle.isAskedFor(whole));
    const items = asked.map(({ whole, name }) => `${name} as ${bundle.variableFor(whole)}`).join(", ");
    if (!source || asked.length === 0) return [remove(withSpace(statement, draft))];
    return [
      replace(
        { start: statement.start, end: source.start },
        `import ${items.startsWith(NAMESPACE) ? items : `{${items}}`} from `,
      ),
    ];
  });
}

/** Turns a CommonJS module's `exports` into a variable. */
function commonSplices(module: Module, bundle: Bundle): Splice[] {
  const { draft } = bundle;
  const isGlobal = (node: Node): boolean => draft.names.of(node)?.declarations.length === 0;
  const mentions = findAll(module.root, (node) =>
    node.type === "identifier"
      ? draft.textOf(node) === "exports" && isGlobal(node)
      : node.type === "member_expression" && draft.textOf(node) === "module.exports",
  );
  const [first] = mentions;
  if (module.root.children.some(isImportOrExport) || (!first && !bundle.isAskedFor(module))) return [];
  const name = bundle.variableFor(module);
  const declares = first?.field === "left" && first.parent?.parent?.parent === module.root;
  return [
    ...(declares ? [] : [insert(firstStatementOf(module)?.start ?? module.root.start, `var ${name} = {};\n`)]),
    ...mentions.map((mention) => replace(mention, declares && mention === first ? `var ${name}` : name)),
  ];
}

/** For each module whose namespace is asked for, the statements that stand for it. Nothing if there can be none. */
type NamespaceWriter = (namespaces: ReadonlyMap<Module, Member[]>, bundle: Bundle) => Map<Module, string> | undefined;

function merge(
  modules: readonly Module[],
  host: Module,
  project: Project,
  draft: Draft,
  write: NamespaceWriter,
): Edit | undefined {
  const isData = ({ source }: Module): boolean => source.language === "json";
  const suits = (module: Module): boolean =>
    isData(module) ||
    (SCRIPTS.includes(module.root.language) && (module.root.language === "js" || host.root.language !== "js"));
  if (!modules.every(suits)) return undefined;
  const bundle = new Bundle(modules, host, project, draft);
  // The names that come through an `export *` from outside could not be imported under it.
  const opensOut = (module: Module): boolean =>
    interfaceOf(module, project).stars.some((star) => !bundle.memberAt(child(star, "source")));
  if (modules.some(opensOut)) return undefined;
  const imports = [...bundle.members]
    .flatMap((module) => project.importsOf(module))
    .flatMap((each) => importSplices(each, bundle));
  const renames = bundle.renames();
  // A namespace may hold another, which is only then asked for. Importers come later in the list.
  const asked = modules.toReversed().flatMap((module) => {
    const members = bundle.namespaceOf(module);
    return members ? [[module, members] as const] : [];
  });
  const namespaces = write(new Map(asked), bundle);
  if (!namespaces) return undefined;
  const code = modules.filter((module) => !isData(module));
  const statements = editOf([
    ...imports,
    ...code.flatMap((module) => [...exportSplices(module, bundle), ...commonSplices(module, bundle)]),
  ]);
  const replaced = outermost(statements);
  const splices = editOf([...statements, ...renames.filter((splice) => !holds(replaced, splice))]);
  const placed = new Set([host]);
  /** Each module goes where it would first have run. In a circle of `require`s that matters. */
  const insertionsIn = (importer: Module): Splice[] =>
    project.importsOf(importer).flatMap(({ node, target }) => {
      if (!bundle.members.has(target) || placed.has(target)) return [];
      placed.add(target);
      const body = bodyOf(target, [...insertionsIn(target), ...splices], draft).replace(/^(?=[([`])/, ";");
      const text = isData(target)
        ? `var ${bundle.variableFor(target)} = ${body.replace(/^;/, "")};`
        : `${body}\n${namespaces.get(target) ?? ""}`;
      const statement =
        node.field === "source" ? firstStatementOf(importer) : closest(node, ({ parent }) => parent === importer.root);
      return insert(statement?.start ?? importer.root.start, text.trim() && `${text.trim()}\n`);
    });
  return editOf([...insertionsIn(host), ...splices.filter((splice) => contains(host.file, splice))]);
}

const asObjects: NamespaceWriter = (namespaces, bundle) =>
  new Map(
    Array.from(namespaces, ([module, members]) => [
      module,
      // An object could not hold the types of a declaration file.
      isDeclarationFile(module)
        ? `declare namespace ${bundle.variableFor(module)} { export ${exportListOf(members)}; }`
        : `var ${bundle.variableFor(module)} = {${members.map(({ name, value }) => `${name}: ${value}`).join(", ")}};`,
    ]),
  );

const asSelfImport: NamespaceWriter = (namespaces, bundle) => {
  const { host, project, draft } = bundle;
  const members = [...namespaces.values()].flat();
  const names = [...namesOf(host, project), ...members.map(({ name }) => name)];
  const written = project.importsOf(host).find(({ node }) => node.field === "source")?.node;
  const isExportable = new Set(names).size === names.length && members.every(({ value }) => !value.includes("."));
  // A module that imports itself is not merged in its turn, so only the last one may.
  if (!written || namespaces.size === 0 || !isExportable || project.importersOf(host).length > 0) return undefined;
  const self = repoint(draft.textOf(written), host.source.path, host.source.path);
  return new Map(
    Array.from(namespaces, ([module, own]) => [
      module,
      `export ${exportListOf(own)};\nimport * as ${bundle.variableFor(module)} from ${self};`,
    ]),
  );
};

/** A namespace that is used as a value becomes a plain object. */
export const mergeAsObjects: Merge = (...all) => merge(...all, asObjects);

/** A namespace stays a real one: the host exports its names, and imports itself. */
export const mergeAsSelfImport: Merge = (...all) => merge(...all, asSelfImport);
