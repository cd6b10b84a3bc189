// What the names of namespaces, classes and their members refer to. There are no types here, so a name may refer to several.
import { afterName, type Declaration, isContainer, ownRanges } from "./declarations.js";
import { basesOf, hasSpecifier, isSelected, parametersOf, qualifierOf } from "./forms.js";
import { isName, type Tokens } from "./tokens.js";

/** Tokens that are looked up alike, with what they find. `a::type` may find thousands, so that is worked out only once. */
interface Lookup {
  readonly found: readonly Entity[];
  readonly tokens: number[];
}

/** One name in one namespace or class, with all its overloads and specialisations. */
export class Entity {
  readonly declarations: Declaration[] = [];
  /** The tokens that declare it. */
  readonly sites: number[] = [];
  readonly lookups: Lookup[] = [];
  #mentions: number[] | undefined;

  /** `scope` is the name of that namespace or class, without its own qualifiers. The global namespace has the empty name. */
  constructor(
    readonly name: string,
    readonly scope: string,
    readonly isMember: boolean,
  ) {}

  /** The tokens that may refer to it, in text order. */
  get mentions(): readonly number[] {
    this.#mentions ??= this.lookups.flatMap(({ tokens }) => tokens).sort((a, b) => a - b);
    return this.#mentions;
  }
}

/** The scopes around a declaration, innermost first. */
interface Context {
  readonly namespaces: readonly string[];
  readonly classes: readonly string[];
  readonly templateParameters: readonly string[];
}

/** All that has one name. */
interface Namesakes {
  readonly entities: Entity[];
  readonly members: Map<string, Entity>;
  /** Those that are no members. */
  readonly free: Entity[];
  readonly lookups: Map<string, Lookup>;
}

/** A way to look a name up: a key that is the same for like lookups, and the lookup itself. */
type Way = readonly [key: string, find: () => readonly Entity[]];

const GLOBAL: Context = { namespaces: [""], classes: [], templateParameters: [] };
const NOTHING: readonly Entity[] = [];

const append = <Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): unknown =>
  lists.get(key)?.push(value) ?? lists.set(key, [value]);

/** `operator ==` and `operator==` are one name, and `1ms` mentions `operator""ms`. */
function nameOf(word: string): string {
  const first = word.charAt(0);
  if (first === "o" && word.startsWith("operator")) return word.replace(/\s+/g, "");
  const suffix =
    first <= "9" && /^[\d"']/.test(word) ? /[A-Za-z_]\w*$/.exec(word.slice(-LONGEST_SUFFIX))?.[0] : undefined;
  return suffix === undefined ? word : `operator""${suffix}`;
}

/** Only a literal's end is searched for its suffix. */
const LONGEST_SUFFIX = 64;

const isKind =
  (kind: Declaration["kind"]) =>
  (entity: Entity): boolean =>
    entity.declarations[0]?.kind === kind;

export class Entities {
  readonly all: Entity[] = [];
  readonly #byName = new Map<string, Namesakes>();
  readonly #declared = new Map<Declaration, Entity[]>();
  readonly #referents: (readonly Entity[])[];
  readonly #isSite: Uint8Array;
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
    this.#referents = tokens.words.map(() => NOTHING);
    this.#isSite = new Uint8Array(tokens.words.length);
    for (const declaration of declarations) this.#declare(declaration);
    for (const declaration of declarations) {
      for (const { from, to } of ownRanges(declaration)) {
        for (let index = from; index < to; index++) {
          if (!this.isSite(index) || declaration.kind === "import") this.#resolve(index, declaration);
        }
      }
    }
  }

  named(name: string): readonly Entity[] {
    return this.#byName.get(name)?.entities ?? NOTHING;
  }

  declaredBy(declaration: Declaration): readonly Entity[] {
    return this.#declared.get(declaration) ?? NOTHING;
  }

  /** Whether a token declares an entity. */
  isSite(index: number): boolean {
    return this.#isSite[index] === 1;
  }

  /** What a token may refer to. Tokens that are looked up alike share one list. */
  at(index: number | undefined): readonly Entity[] {
    return (index !== undefined && this.#referents[index]) || NOTHING;
  }

  /** The context inside a declaration. A member that is defined outside its class sees that class. */
  #contextOf({ kind, names, headers, parent }: Declaration): Context {
    const { tokens } = this;
    const outside = this.#contexts.get(parent) as Context;
    const entered = kind === "namespace" ? [...names] : [];
    for (let at = names[0]; at !== undefined && kind !== "import" && kind !== "namespace"; ) {
      at = qualifierOf(tokens, at);
      if (at !== undefined && isName(tokens.at(at))) entered.unshift(at);
    }
    if (entered.length + headers.length === 0) return outside;
    let { namespaces, classes } = outside;
    for (const name of entered.map((index) => tokens.at(index))) {
      if (!this.#namespaces.has(name)) classes = [name, ...classes];
      else if (!this.#inline.has(name)) namespaces = [name, ...namespaces];
    }
    const own = headers.flatMap((header) => parametersOf(tokens, header)).map(({ name }) => tokens.at(name ?? -1));
    return { namespaces, classes, templateParameters: [...own, ...outside.templateParameters] };
  }

  #entityOf(name: string, scope: string, isMember: boolean): Entity {
    const namesakes: Namesakes = this.#byName.get(name) ?? {
      entities: [],
      members: new Map(),
      free: [],
      lookups: new Map(),
    };
    const known = isMember ? namesakes.members.get(scope) : namesakes.free.find((other) => other.scope === scope);
    if (known) return known;
    const entity = new Entity(name, scope, isMember);
    this.#byName.set(name, namesakes);
    this.all.push(entity);
    namesakes.entities.push(entity);
    if (isMember) namesakes.members.set(scope, entity);
    else namesakes.free.push(entity);
    return entity;
  }

  /** A using-directive in a function counts for the whole namespace, which errs towards finding. */
  #noteDirectives({ from, to }: Declaration, namespace: string): void {
    const { tokens } = this;
    for (let index = from; index < to; index++) {
      if (tokens.at(index) !== "using" || tokens.at(index + 1) !== "namespace") continue;
      const nominee = tokens.at(afterName(tokens, index + 2) - 1);
      append(this.#nominated, namespace, this.#inline.get(nominee) ?? nominee);
    }
  }

  #declare(declaration: Declaration): void {
    const { tokens } = this;
    const { kind, names, from, members, parent } = declaration;
    const around = this.#contexts.get(parent) as Context;
    if (kind === "namespace") {
      for (const name of names) this.#namespaces.add(tokens.at(name));
      if (tokens.at(from) === "inline") this.#inline.set(tokens.at(names.at(-1) ?? -1), around.namespaces[0] ?? "");
    }
    const context = this.#contextOf(declaration);
    const home = kind === "namespace" ? around : context;
    const [namespace = "", owner] = [home.namespaces[0], home.classes[0]];
    if (members.length === 0) this.#noteDirectives(declaration, namespace);
    const isMember = owner !== undefined && !hasSpecifier(tokens, declaration, "friend");
    for (const site of names) {
      const name = nameOf(tokens.at(site));
      // The name of a constructor or a destructor is a mention of its class.
      if (name === owner || name === "operator") continue;
      const entity = this.#entityOf(name, isMember ? owner : namespace, isMember);
      entity.declarations.push(declaration);
      entity.sites.push(site);
      this.#isSite[site] = 1;
      append(this.#declared, declaration, entity);
    }
    const tag = tokens.at(names[0] ?? -1);
    if (basesOf(tokens, declaration).length > 0) this.#derived.add(tag);
    const isClass = kind === "class" || (members.length > 0 && !isContainer(declaration));
    this.#contexts.set(declaration, isClass ? { ...context, classes: [tag, ...context.classes] } : context);
  }

  /** The entities that some namespaces have, or see through their using-directives. */
  #visibleIn(namespaces: readonly string[], { free }: Namesakes): Entity[] {
    const scopes = new Set(namespaces);
    for (const scope of scopes) for (const other of this.#nominated.get(scope) ?? []) scopes.add(other);
    return free.filter(({ scope }) => scopes.has(scope));
  }

  #qualified(qualifier: string, namesakes: Namesakes): Way {
    const { entities, members, free } = namesakes;
    const orAll = (found: readonly Entity[]): readonly Entity[] => (found.length > 0 ? found : entities);
    if (qualifier === "::" || this.#namespaces.has(qualifier))
      return [`${qualifier}::`, () => orAll(this.#visibleIn([qualifier === "::" ? "" : qualifier], namesakes))];
    const own = this.#derived.has(qualifier) ? undefined : members.get(qualifier);
    // The qualifier may also be a scoped enum, or another name for a namespace.
    return own
      ? [`${qualifier}::`, () => [own]]
      : ["::", () => orAll([...members.values(), ...free.filter(isKind("enum"))])];
  }

  #unqualified(isCall: boolean, { namespaces, classes }: Context, namesakes: Namesakes): Way {
    const { members, free } = namesakes;
    const own = members.size === 0 ? NOTHING : classes.flatMap((name) => members.get(name) ?? []);
    const inherits = members.size > 0 && own.length === 0 && classes.some((name) => this.#derived.has(name));
    const find = (): Entity[] => {
      const visible = this.#visibleIn(namespaces, namesakes);
      // A member may hide a type that an earlier member still means.
      if (own.length > 0) return [...own, ...visible.filter((entity) => !isKind("function")(entity))];
      // A call also finds functions in the namespaces of its arguments.
      return [
        ...new Set([
          ...(inherits ? members.values() : []),
          ...visible,
          ...(isCall ? free.filter(isKind("function")) : []),
        ]),
      ];
    };
    return [`${namespaces} ${own.length > 0 ? classes : inherits} ${isCall}`, find];
  }

  #wayAt(index: number, declaration: Declaration, namesakes: Namesakes): Way | undefined {
    const { tokens } = this;
    const context = this.#contexts.get(declaration) as Context;
    const qualifier = qualifierOf(tokens, index);
    if (qualifier !== undefined) return this.#qualified(tokens.at(qualifier), namesakes);
    if (isSelected(tokens, index)) {
      // After a declarator, `->` leads to a type.
      const mayBeType =
        tokens.at(index - 1) === "->" && (index < (declaration.body ?? declaration.to) || namesakes.members.size === 0);
      return mayBeType ? ["->", () => namesakes.entities] : [".", () => [...namesakes.members.values()]];
    }
    if (context.templateParameters.includes(tokens.at(index))) return undefined;
    return this.#unqualified(
      tokens.at(tokens.after(tokens.opens(index + 1, "<") ? index + 1 : index)) === "(",
      context,
      namesakes,
    );
  }

  #resolve(index: number, declaration: Declaration): void {
    const namesakes = this.#byName.get(nameOf(this.tokens.at(index)));
    const way = namesakes && this.#wayAt(index, declaration, namesakes);
    if (!way) return;
    const [key, find] = way;
    let lookup = namesakes.lookups.get(key);
    if (!lookup) {
      lookup = { found: find(), tokens: [] };
      namesakes.lookups.set(key, lookup);
      for (const entity of lookup.found) entity.lookups.push(lookup);
    }
    lookup.tokens.push(index);
    this.#referents[index] = lookup.found;
  }
}
