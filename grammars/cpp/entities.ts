// What the names of namespaces, classes and their members refer to. There are no types here, so a name may refer to several.
import { afterName, type Declaration, isContainer, ownRanges } from "./declarations.js";
import { basesOf, hasSpecifier, isSelected, parametersOf, qualifierOf } from "./forms.js";
import { isName, type Tokens } from "./tokens.js";

/** One name in one namespace or class, with all its overloads and specialisations. */
export interface Entity {
  readonly name: string;
  /** The name of that namespace or class, without its own qualifiers. The global namespace has the empty name. */
  readonly scope: string;
  readonly isMember: boolean;
  readonly declarations: Declaration[];
  /** The tokens that declare it. */
  readonly sites: number[];
  /** The tokens that may refer to it. */
  readonly mentions: number[];
}

/** The scopes around a declaration, innermost first. */
interface Context {
  readonly namespaces: readonly string[];
  readonly classes: readonly string[];
  readonly templateParameters: readonly string[];
}

const GLOBAL: Context = { namespaces: [""], classes: [], templateParameters: [] };
const NOTHING: readonly Entity[] = [];

const append = <Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): unknown =>
  lists.get(key)?.push(value) ?? lists.set(key, [value]);

/** `operator ==` and `operator==` are one name, and `1ms` mentions `operator""ms`. */
function nameOf(word: string): string {
  if (word.startsWith("operator")) return word.replace(/\s+/g, "");
  const suffix = /^[\d"']/.test(word) ? /[A-Za-z_]\w*$/.exec(word)?.[0] : undefined;
  return suffix === undefined ? word : `operator""${suffix}`;
}

export class Entities {
  readonly all: Entity[] = [];
  readonly #byName = new Map<string, Entity[]>();
  readonly #declared = new Map<Declaration, Entity[]>();
  readonly #referents = new Map<number, readonly Entity[]>();
  readonly #contexts = new Map<Declaration | undefined, Context>([[undefined, GLOBAL]]);
  readonly #namespaces = new Set<string>();
  /** For each inline namespace, the one that has its members. */
  readonly #inline = new Map<string, string>();
  /** For each namespace, those that its using-directives name. */
  readonly #nominated = new Map<string, string[]>();
  readonly #derived = new Set<string>();

  /** `declarations` are in text order, with the members. */
  constructor(
    private readonly tokens: Tokens,
    declarations: readonly Declaration[],
  ) {
    for (const declaration of declarations) this.#declare(declaration);
    const sites = new Set(this.all.flatMap((entity) => entity.sites));
    for (const declaration of declarations) {
      for (const { from, to } of ownRanges(declaration)) {
        for (let index = from; index < to; index++) {
          if (!sites.has(index) || declaration.kind === "import") this.#resolve(index, declaration);
        }
      }
    }
  }

  named(name: string): readonly Entity[] {
    return this.#byName.get(name) ?? NOTHING;
  }

  declaredBy(declaration: Declaration): readonly Entity[] {
    return this.#declared.get(declaration) ?? NOTHING;
  }

  /** What a token may refer to. */
  at(index: number | undefined): readonly Entity[] {
    return (index !== undefined && this.#referents.get(index)) || NOTHING;
  }

  /** The context inside a declaration. A member that is defined outside its class sees that class. */
  #contextOf(declaration: Declaration): Context {
    const { tokens } = this;
    const { kind, names, headers, parent } = declaration;
    let { namespaces, classes, templateParameters } = this.#contexts.get(parent) as Context;
    const enter = (name: string): void => {
      if (!this.#namespaces.has(name)) classes = [name, ...classes];
      else if (!this.#inline.has(name)) namespaces = [name, ...namespaces];
    };
    const qualifiers: string[] = [];
    for (let at = names[0]; at !== undefined && kind !== "import" && kind !== "namespace"; ) {
      at = qualifierOf(tokens, at);
      if (at !== undefined && isName(tokens.at(at))) qualifiers.unshift(tokens.at(at));
    }
    qualifiers.forEach(enter);
    if (kind === "namespace") for (const name of names) enter(tokens.at(name));
    const own = headers.flatMap((header) => parametersOf(tokens, header)).map(({ name }) => tokens.at(name ?? -1));
    return { namespaces, classes, templateParameters: [...own, ...templateParameters] };
  }

  #declare(declaration: Declaration): void {
    const { tokens } = this;
    const { kind, names, from, members, parent } = declaration;
    if (kind === "namespace") {
      for (const name of names) this.#namespaces.add(tokens.at(name));
      if (tokens.at(from) === "inline")
        this.#inline.set(tokens.at(names.at(-1) ?? -1), this.#contexts.get(parent)?.namespaces[0] ?? "");
    }
    const context = this.#contextOf(declaration);
    const outside = kind === "namespace" ? (this.#contexts.get(parent) as Context) : context;
    const [namespace = "", owner] = [outside.namespaces[0], outside.classes[0]];
    // One in a function counts for the whole namespace, which errs towards finding.
    const directives =
      members.length > 0
        ? []
        : tokens.filter(declaration, (word, at) => word === "using" && tokens.at(at + 1) === "namespace");
    for (const directive of directives) {
      const nominee = tokens.at(afterName(tokens, directive + 2) - 1);
      append(this.#nominated, namespace, this.#inline.get(nominee) ?? nominee);
    }
    const isMember = owner !== undefined && !hasSpecifier(tokens, declaration, "friend");
    for (const site of names) {
      const name = nameOf(tokens.at(site));
      // The name of a constructor or a destructor is a mention of its class.
      if (name === owner || name === "operator") continue;
      const scope = isMember ? owner : namespace;
      let entity = this.named(name).find((other) => other.scope === scope && other.isMember === isMember);
      if (!entity) {
        entity = { name, scope, isMember, declarations: [], sites: [], mentions: [] };
        this.all.push(entity);
        append(this.#byName, name, entity);
      }
      entity.declarations.push(declaration);
      entity.sites.push(site);
      append(this.#declared, declaration, entity);
    }
    const tag = tokens.at(names[0] ?? -1);
    if (basesOf(tokens, declaration).length > 0) this.#derived.add(tag);
    const isClass = kind === "class" || (members.length > 0 && !isContainer(declaration));
    this.#contexts.set(declaration, isClass ? { ...context, classes: [tag, ...context.classes] } : context);
  }

  /** The entities that a namespace has, or sees through its using-directives. */
  #visibleIn(namespace: string, candidates: readonly Entity[]): Entity[] {
    const scopes = new Set([namespace]);
    for (const scope of scopes) for (const other of this.#nominated.get(scope) ?? []) scopes.add(other);
    return candidates.filter(({ isMember, scope }) => !isMember && scopes.has(scope));
  }

  #qualified(qualifier: string, candidates: readonly Entity[]): readonly Entity[] {
    if (qualifier === "::" || this.#namespaces.has(qualifier)) {
      const visible = this.#visibleIn(qualifier === "::" ? "" : qualifier, candidates);
      return visible.length > 0 ? visible : candidates;
    }
    const own = this.#derived.has(qualifier) ? [] : candidates.filter(({ scope }) => scope === qualifier);
    // The qualifier may also be a scoped enum, or another name for a namespace.
    const others = candidates.filter(({ isMember, declarations }) => isMember || declarations[0]?.kind === "enum");
    return [own, others].find((found) => found.length > 0) ?? candidates;
  }

  #unqualified(index: number, { namespaces, classes }: Context, candidates: readonly Entity[]): readonly Entity[] {
    const own = candidates.filter(({ isMember, scope }) => isMember && classes.includes(scope));
    const inherits = classes.some((name) => this.#derived.has(name));
    const members = inherits && own.length === 0 ? candidates.filter(({ isMember }) => isMember) : own;
    // A call also finds functions in the namespaces of its arguments.
    const isCall = this.tokens.at(this.tokens.after(this.tokens.opens(index + 1, "<") ? index + 1 : index)) === "(";
    const found = new Set(namespaces.flatMap((namespace) => this.#visibleIn(namespace, candidates)));
    const isCallable = (entity: Entity): boolean => !entity.isMember && entity.declarations[0]?.kind === "function";
    // A member may hide a type that an earlier member still means.
    const outer = candidates.filter((entity) =>
      own.length > 0 ? found.has(entity) && !isCallable(entity) : found.has(entity) || (isCall && isCallable(entity)),
    );
    return [...members, ...outer];
  }

  #resolve(index: number, declaration: Declaration): void {
    const { tokens } = this;
    const name = nameOf(tokens.at(index));
    const candidates = this.#byName.get(name);
    if (!candidates) return;
    const context = this.#contexts.get(declaration) as Context;
    const qualifier = qualifierOf(tokens, index);
    const isInHead = index < (declaration.body ?? declaration.to) && declaration.kind === "function";
    let found: readonly Entity[];
    if (qualifier !== undefined) found = this.#qualified(tokens.at(qualifier), candidates);
    else if (isSelected(tokens, index) && !(isInHead && tokens.at(index - 1) === "->")) {
      found = candidates.filter(({ isMember }) => isMember);
      if (found.length === 0 && tokens.at(index - 1) !== ".") found = candidates;
    } else if (context.templateParameters.includes(name)) return;
    else found = this.#unqualified(index, context, candidates);
    if (isSelected(tokens, index) && isInHead)
      found = [...new Set([...found, ...candidates.filter(({ isMember }) => isMember)])];
    if (found.length === 0) return;
    this.#referents.set(index, found);
    for (const entity of found) entity.mentions.push(index);
  }
}
