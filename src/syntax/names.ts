import type { Span } from "../text/spans.js";
import { firstEndingAfter, holds, indexHolding } from "../text/spans.js";
import type { Node } from "./tree.js";

export interface Declaration {
  /** The identifier. */
  readonly name: Node;
  /** What can go when nothing uses the name. */
  readonly whole: Node | undefined;
  /** What the name is declared to stand for. */
  readonly value?: Node | undefined;
  /** The uses work without it, as they do without a second prototype. */
  readonly redundant?: boolean;
}

/** One name, with where it is declared and used. A name that the input does not declare has no declarations. */
export interface Binding {
  readonly name: string;
  /** The grammar's word for it, such as "function". The search learns for each kind whether the test needs it declared. */
  readonly kind: string;
  readonly declarations: readonly Declaration[];
  readonly uses: readonly Node[];
  /** The node whose scope it is declared in, unless that is the outermost. */
  readonly home?: Node | undefined;
  /** The uses need one of the declarations, though each alone may be redundant, as overloads are. */
  readonly needsAny?: boolean;
  /** Under another name it would mean something else, as C++'s `main` would need a `return`. */
  readonly keepsName?: boolean;
  /** Something outside the input may use it, as with `main`. */
  readonly external?: boolean;
}

/** Every identifier that declares or uses a name. */
export const placesOf = ({ declarations, uses }: Binding): Node[] => [...declarations.map(({ name }) => name), ...uses];

/** What can go when nothing uses a name. */
export const wholesOf = ({ declarations }: Binding): Node[] => declarations.flatMap(({ whole }) => whole ?? []);

const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const WORD = /[A-Za-z_$\x80-\uffff][\w$\x80-\uffff]*/g;

const SHORT_WORD = /(?<![\w$\x80-\uffff])[A-Za-z]\d*(?![\w$\x80-\uffff])/g;

/** The shortest names that the text does not hold yet. Those of two characters end in a digit, so none is a keyword. */
export function* freshNames(text: string): Generator<string, never> {
  const taken = new Set(text.match(SHORT_WORD));
  for (let round = -1; ; round++) {
    for (const letter of LETTERS) {
      const name = round < 0 ? letter : `${letter}${round}`;
      if (!taken.has(name)) yield name;
    }
  }
}

interface Site extends Span {
  readonly binding: Binding;
  /** From the first use to the last. */
  readonly reach: Span;
  /** It is missed only if the other declarations go too. */
  readonly isRedundant: boolean;
}

/** The bindings of a tree, indexed for the questions that passes and the search ask. */
export class Names {
  /** The declaring identifiers that uses depend on, in text order. */
  readonly #sites: readonly Site[];
  #byNode: Map<Node, Binding> | undefined;

  constructor(readonly bindings: readonly Binding[]) {
    const sites: Site[] = [];
    for (const binding of bindings) {
      if (binding.uses.length === 0) continue;
      const reach = { start: Number.MAX_SAFE_INTEGER, end: 0 };
      for (const { start, end } of binding.uses) {
        reach.start = Math.min(reach.start, start);
        reach.end = Math.max(reach.end, end);
      }
      binding.declarations.forEach(({ name, redundant = false }, index) => {
        if (redundant && !(binding.needsAny && index === 0)) return;
        sites.push({ start: name.start, end: name.end, binding, reach, isRedundant: redundant });
      });
    }
    this.#sites = sites.sort((a, b) => a.start - b.start);
  }

  /** The binding that an identifier declares or uses. */
  of(node: Node | undefined): Binding | undefined {
    if (!this.#byNode) {
      this.#byNode = new Map();
      for (const binding of this.bindings) {
        for (const use of binding.uses) this.#byNode.set(use, binding);
        for (const { name } of binding.declarations) this.#byNode.set(name, binding);
      }
    }
    return node && this.#byNode.get(node);
  }

  /** The bindings that a span declares for uses outside it, where it goes as one of `all`. */
  #exportsOf({ start, end }: Span, all: readonly Span[]): Binding[] {
    const exported: Binding[] = [];
    for (let index = firstEndingAfter(this.#sites, start); index < this.#sites.length; index++) {
      const site = this.#sites[index] as Site;
      if (site.end > end) break;
      if (site.isRedundant && !site.binding.declarations.every(({ name }) => holds(all, name))) continue;
      if (site.reach.start < start || site.reach.end > end) exported.push(site.binding);
    }
    return exported;
  }

  /** The kinds of the names that would be used but not declared without the `removed` spans. */
  danglingKinds(removed: readonly Span[]): Set<string> {
    const kinds = new Set<string>();
    for (const span of removed) {
      for (const binding of this.#exportsOf(span, removed)) {
        if (!kinds.has(binding.kind) && !binding.uses.every((use) => holds(removed, use))) kinds.add(binding.kind);
      }
    }
    return kinds;
  }

  /** Of the parts that are to go, those that can: the others declare what the remaining text needs, however indirectly. */
  dispensable<Part extends Span>(parts: readonly Part[]): Part[] {
    // Parts need bindings, and bindings need parts. A link from part to part would be quadratic for an overloaded name.
    const declarers = new Map<Binding, number[]>();
    parts.forEach((part, index) => {
      for (const binding of this.#exportsOf(part, parts)) {
        if (!declarers.get(binding)?.push(index)) declarers.set(binding, [index]);
      }
    });
    const needed = new Set<Binding>();
    const usedBy = new Map<number, Binding[]>();
    for (const binding of declarers.keys()) {
      for (const use of binding.uses) {
        const user = indexHolding(parts, use);
        if (user < 0) {
          needed.add(binding);
          break;
        }
        if (!usedBy.get(user)?.push(binding)) usedBy.set(user, [binding]);
      }
    }
    const spared = new Set<number>();
    for (const binding of needed) {
      for (const index of declarers.get(binding) ?? []) {
        if (!spared.has(index)) for (const used of usedBy.get(index) ?? []) needed.add(used);
        spared.add(index);
      }
    }
    return parts.filter((_, index) => !spared.has(index));
  }
}
