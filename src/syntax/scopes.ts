// Resolves names by scope. After an edit, only the names where it fell are read and resolved again.
import type { Edit } from "../text/edit.js";
import { contains, holds, lengthOf, type Span } from "../text/spans.js";
import type { Binding, Declaration } from "./names.js";
import { type Node, walk } from "./tree.js";

export interface Scope {
  /** Undefined for the outermost scope, which all files share. */
  readonly node: Node | undefined;
  readonly parent: Scope | undefined;
  readonly depth: number;
}

/** What a grammar calls as it meets identifiers. A `key` is a name with a prefix for its name space, if any. */
export interface Binder {
  readonly text: string;
  readonly global: Scope;
  /** The kind that the text so far has first declared a name to be, in the outermost scope. */
  kindOf(key: string): string | undefined;
  declare(
    scope: Scope,
    key: string,
    kind: string,
    declaration: Omit<Declaration, "redundant">,
    external?: boolean,
  ): void;
  /** `kind` counts only if nothing declares the name. */
  use(scope: Scope, key: string, kind: string, node: Node): void;
}

export interface Scoping {
  readonly opensScope: (node: Node, text: string) => boolean;
  /**
   * Called for each named leaf, in text order, with the innermost scope around it. It may look at the leaf's statement
   * and at what lies around that, but not at other statements.
   */
  readonly meet: (node: Node, scope: Scope, binder: Binder) => void;
}

/** An identifier as a grammar has read it. */
interface Occurrence {
  readonly node: Node;
  readonly key: string;
  readonly kind: string;
  /** The scope that it declares a name in, or that the search for its declaration starts from. */
  readonly scope: Scope;
  readonly declaration: Declaration | undefined;
  readonly external: boolean;
  /** The index of its binding. Until it is resolved, that of the binding which it had before the edit, or -1. */
  owner: number;
}

export interface Resolution {
  readonly bindings: readonly Binding[];
  /** In text order. */
  readonly occurrences: readonly Occurrence[];
}

/** An earlier resolution, and the edit since. */
export interface Earlier {
  readonly resolution: Resolution;
  readonly edit: Edit;
  /** The statements that the edit touched, where they lay before it and where they lie now. */
  readonly before: readonly Span[];
  readonly after: readonly Span[];
}

interface GrowingBinding extends Binding {
  readonly declarations: Declaration[];
  readonly uses: Node[];
  external: boolean;
}

/** The node that stands to `now` as `relative` stood to `old`, in a copy of the tree. */
function counterpart(relative: Node | undefined, old: Node, now: Node): Node | undefined {
  if (!relative) return undefined;
  let from: Node | undefined = old;
  let to: Node | undefined = now;
  for (; from && from !== relative && (contains(relative, from) || !contains(from, relative)); from = from.parent)
    to = to?.parent;
  if (from === relative) return to;
  const path: number[] = [];
  for (let inner = relative; inner.parent && inner !== from; inner = inner.parent)
    path.unshift(inner.parent.children.indexOf(inner));
  return path.reduce((outer, index) => outer?.children[index], to);
}

/** An occurrence that an edit has left alone, at its `node` in the new tree. */
function carried(old: Occurrence, node: Node, innermost: Scope): Occurrence {
  let scope = innermost;
  while (scope.depth > old.scope.depth) scope = scope.parent as Scope;
  const declaration = old.declaration && {
    name: node,
    whole: counterpart(old.declaration.whole, old.node, node),
    value: counterpart(old.declaration.value, old.node, node),
  };
  return { node, key: old.key, kind: old.kind, scope, declaration, external: old.external, owner: old.owner };
}

/** All occurrences, and the keys of those that an edit has added or removed. */
function occurrencesIn(
  roots: readonly Node[],
  text: string,
  { opensScope, meet }: Scoping,
  earlier: Earlier | undefined,
): { occurrences: Occurrence[]; changed: Set<string> } {
  const global: Scope = { node: undefined, parent: undefined, depth: 0 };
  const [occurrences, changed]: [Occurrence[], Set<string>] = [[], new Set()];
  const kinds = new Map<string, string>();
  const keep = (occurrence: Occurrence): void => {
    const { key, kind, scope, declaration } = occurrence;
    if (declaration && scope === global && !kinds.has(key)) kinds.set(key, kind);
    occurrences.push(occurrence);
  };
  const add = (occurrence: Occurrence): void => {
    keep(occurrence);
    if (earlier) changed.add(occurrence.key);
  };
  const binder: Binder = {
    text,
    global,
    kindOf: (key) => kinds.get(key),
    declare: (scope, key, kind, declaration, external = false) =>
      add({ node: declaration.name, key, kind, scope, declaration, external, owner: -1 }),
    use: (scope, key, kind, node) =>
      add({ node, key, kind, scope, declaration: undefined, external: false, owner: -1 }),
  };
  const { edit = [], before = [], after = [] } = earlier ?? {};
  const olds = earlier?.resolution.occurrences ?? [];
  let [next, splices, shift] = [0, 0, 0];
  /** Keeps the earlier occurrences that now lie at a leaf, and passes over those that the edit touched. */
  const carryTo = (node: Node | undefined, scope: Scope): void => {
    for (let old = olds[next]; old; old = olds[++next]) {
      if (holds(before, old.node)) {
        changed.add(old.key);
        continue;
      }
      for (let splice = edit[splices]; splice && splice.end <= old.node.start; splice = edit[++splices])
        shift += splice.text.length - lengthOf(splice);
      if (node && old.node.start + shift > node.start) return;
      if (old.node.start + shift === node?.start) keep(carried(old, node, scope));
    }
  };
  for (const root of roots) {
    let scope = global;
    walk(root, (node) => {
      if (!node.named || node.start === node.end) return;
      while (scope.node && node.start >= scope.node.end) scope = scope.parent as Scope;
      if (node.children.length > 0) {
        if (opensScope(node, text)) scope = { node, parent: scope, depth: scope.depth + 1 };
        return;
      }
      carryTo(node, scope);
      if (!earlier || holds(after, node)) meet(node, scope, binder);
    });
  }
  carryTo(undefined, global);
  return { occurrences, changed };
}

/** Resolves each use to the nearest scope that declares it, before or after the use. */
export function resolveScopes(roots: readonly Node[], text: string, scoping: Scoping, earlier?: Earlier): Resolution {
  const { occurrences, changed } = occurrencesIn(roots, text, scoping, earlier);
  const bindings: GrowingBinding[] = [];
  const open = ({ node, kind, scope, declaration }: Occurrence): number => {
    const [name, home] = [text.slice(node.start, node.end), declaration && scope.node];
    return bindings.push({ name, kind, declarations: [], uses: [], home, external: false }) - 1;
  };
  const tables = new Map<Scope, Map<string, number>>();
  const enter = (scope: Scope, key: string, owner: number): unknown =>
    tables.get(scope)?.set(key, owner) ?? tables.set(scope, new Map([[key, owner]]));
  const lookUp = (occurrence: Occurrence): number => {
    const { key, scope, declaration } = occurrence;
    let home = scope;
    while (!declaration && home.parent && !tables.get(home)?.has(key)) home = home.parent;
    const owner = tables.get(home)?.get(key) ?? open(occurrence);
    // The scopes on the way remember the answer, or deep nesting would take quadratic time.
    for (let inner = scope; inner !== home; inner = inner.parent as Scope) enter(inner, key, owner);
    enter(home, key, owner);
    return owner;
  };
  const successors = new Int32Array(earlier?.resolution.bindings.length ?? 0).fill(-1);
  const bindingOf = (occurrence: Occurrence): GrowingBinding => {
    const { owner, key } = occurrence;
    const isSettled = owner >= 0 && !changed.has(key);
    if (isSettled && successors[owner] === -1) successors[owner] = open(occurrence);
    occurrence.owner = isSettled ? (successors[owner] as number) : lookUp(occurrence);
    return bindings[occurrence.owner] as GrowingBinding;
  };
  for (const occurrence of occurrences) {
    if (!occurrence.declaration) continue;
    const binding = bindingOf(occurrence);
    binding.declarations.push(occurrence.declaration);
    binding.external ||= occurrence.external;
  }
  for (const occurrence of occurrences) if (!occurrence.declaration) bindingOf(occurrence).uses.push(occurrence.node);
  return { bindings, occurrences };
}

/** The nearest scope at or around `scope` whose node matches, or the outermost one. */
export function nearestScope(scope: Scope, matches: (node: Node) => boolean): Scope {
  let current = scope;
  while (current.node && !matches(current.node)) current = current.parent as Scope;
  return current;
}
