// Binds C++'s names: those of namespaces and classes from the tokens, and local ones from the tree, much as in C.
import type { BindContext } from "../../src/syntax/grammar.js";
import type { Binding, Declaration as Site } from "../../src/syntax/names.js";
import { type Binder, resolveScopes, type Scope } from "../../src/syntax/scopes.js";
import { child, type Node, ofType, sprout, walk } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { declaratorOf } from "../c/declarators.js";
import { includedBy, meet as meetAsInC } from "../c/names.js";
import { type Declaration, isContainer } from "./declarations.js";
import type { Entity } from "./entities.js";
import { hasSpecifier, isSelected, isStandard, patternOf, qualifierOf } from "./forms.js";
import { LANGUAGE, MOST_UNITS, type Unit, unitIn } from "./unit.js";

const opensScope = (node: Node): boolean =>
  /^(?:function_definition|template_declaration|(?:lambda|requires)_expression|(?:compound|for|if|while)_statement|for_range_loop|catch_clause|preproc_function_def)$/.test(
    node.type,
  ) ||
  (node.type === "parameter_list" && !hasBody(node));

/** Whether a list of parameters shares the scope of a body. */
function hasBody(list: Node): boolean {
  let owner = list.parent;
  while (owner?.type.endsWith("_declarator")) owner = owner.parent;
  return /^(?:function_definition|(?:lambda|requires)_expression|catch_clause)$/.test(owner?.type ?? "");
}

/** The kind of a local name that is declared in a way that C does not have. */
function localKindOf(node: Node): string | undefined {
  let declarator = node;
  while (declarator.parent?.type.endsWith("_declarator") && !/^(?:value|size|parameters)$/.test(declarator.field ?? ""))
    declarator = declarator.parent;
  const [{ parent, field }, owner] = [node, declarator.parent as Node];
  if (parent?.type.endsWith("type_parameter_declaration")) return field === "default_type" ? undefined : "parameter";
  if (parent?.type === "lambda_capture_initializer") return field === "left" ? "parameter" : undefined;
  if (
    field === "name" &&
    (parent?.type === "alias_declaration" || (parent?.type.endsWith("_specifier") && child(parent, "body")))
  )
    return "class";
  const isNew = ofType("optional_parameter_declaration", "variadic_parameter_declaration", "for_range_loop")(owner);
  return declarator.field === "declarator" && (isNew || !declaratorOf(node)) ? "parameter" : undefined;
}

function localsOf(roots: readonly Node[], { tokens, entities }: Unit): readonly Binding[] {
  const meet = (node: Node, scope: Scope, binder: Binder): void => {
    if (!node.type.endsWith("identifier")) return;
    const [index, name] = [tokens.indexAt(node.start), tokens.text.slice(node.start, node.end)];
    if (tokens.start(index) === node.start) {
      const isLookedUpElsewhere =
        qualifierOf(tokens, index) !== undefined || (node.type === "field_identifier" && isSelected(tokens, index));
      const isConstructor =
        tokens.at(index + 1) === "(" && node.field === "declarator" && entities.at(index).length > 0;
      if (entities.isSite(index) || isConstructor || (isLookedUpElsewhere && entities.at(index).length > 0)) return;
    }
    const kind = localKindOf(node);
    if (kind)
      binder.declare(scope, name, kind, {
        name: node,
        whole: node.parent?.type === "alias_declaration" ? node.parent : undefined,
      });
    else if (node.type === "namespace_identifier" || node.parent?.type.endsWith("_specifier"))
      binder.use(scope, name, "type", node);
    else meetAsInC(node, scope, binder);
  };
  return resolveScopes(roots, tokens.text, { opensScope, meet }).bindings;
}

/** Entities that one mention may stand for have to be renamed together. */
function groupsOf({ entities }: Unit): Entity[][] {
  const isShared = (entity: Entity): boolean => entity.lookups.some(({ found }) => found.length > 1);
  return groupBy(entities.all, (entity) =>
    entities.named(entity.name).length > 1 && isShared(entity) ? entity.name : entity,
  );
}

function kindOf({ tokens }: Unit, declaration: Declaration): string {
  const { kind, parent, headers } = declaration;
  if (kind === "alias") return "type";
  if (kind !== "variable") return kind;
  if (headers.length > 0) return "template";
  return parent && !isContainer(parent) && !hasSpecifier(tokens, declaration, "static") ? "field" : "variable";
}

export function bind({ roots, text }: BindContext): Binding[] {
  if (roots.length === 0 || text.length > MOST_UNITS) return [];
  const unit = unitIn(text, roots);
  const { tokens, entities } = unit;
  const [leaves, items] = [new Map<number, Node>(), new Map<number, Node>()];
  for (const root of roots) {
    walk(root, (node) => {
      if (node.children.length === 0) leaves.set(node.start, node);
      if (/^(?:translation_unit|(?:field_)?declaration_list|preproc_(?:if|el).*)$/.test(node.parent?.type ?? ""))
        items.set(node.start, node);
    });
  }
  const nodeAt = (index: number): Node => {
    const [start, end] = [tokens.start(index), tokens.end(index)];
    const leaf = leaves.get(start);
    // A declaration that is not parsed has no nodes, but its names count.
    return leaf?.end === end
      ? leaf
      : Object.assign(sprout(undefined, "name", LANGUAGE, start, end), { parent: roots[0] });
  };

  const locals = localsOf(roots, unit);
  const isLocal = new Set(
    locals.flatMap((local) =>
      local.declarations.length > 0 ? [...local.uses, ...local.declarations.map(({ name }) => name)] : [],
    ),
  );
  const others = locals
    .map((local) =>
      local.declarations.length > 0
        ? local
        : { ...local, uses: local.uses.filter((use) => entities.at(tokens.indexAt(use.start)).length === 0) },
    )
    .filter(({ declarations, uses }) => declarations.length + uses.length > 0);

  const globals = groupsOf(unit).map((group): Binding => {
    const all = group.flatMap(({ declarations }) => declarations);
    const [{ name }, first] = [group[0] as Entity, all[0] as Declaration];
    const sites = group.flatMap(({ sites, declarations }) =>
      sites.map((site, index): Site => {
        const declaration = declarations[index] as Declaration;
        // In a library only slicing drops declarations, since it knows which the language uses unseen.
        const goesAlone =
          declaration.names.length === 1 && !isContainer(declaration) && !isStandard(tokens, declaration);
        // Of overloads any one may go, but a template's specialisations need its first declaration.
        const isPrimary =
          index === 0 &&
          group.length === 1 &&
          declaration.kind === "class" &&
          patternOf(tokens, declaration) === undefined;
        const whole = goesAlone ? items.get(tokens.start(declaration.from)) : undefined;
        return { name: nodeAt(site), whole, redundant: all.length > 1 && !isPrimary };
      }),
    );
    const mentions = [...new Set(group.flatMap((entity) => entity.lookups))]
      .flatMap((lookup) => lookup.tokens)
      .sort((a, b) => a - b);
    const uses = mentions.map(nodeAt).filter((use) => !isLocal.has(use));
    return {
      name,
      kind: kindOf(unit, first),
      declarations: sites,
      uses,
      external: name === "main",
      keepsName: name === "main",
      needsAny: all.length > 1,
    };
  });
  const bindings = [...globals, ...others];
  const included = includedBy(roots, bindings);
  return included.declarations.length > 0 ? [included, ...bindings] : bindings;
}
