import { getterOf, isPlainGetter } from "./getters.js";
import type { Schema } from "./schema.js";
import { isObject } from "./stamp.js";

/** What is known of the objects that have one prototype. */
export interface Lineage {
  /** The bits of their extents. */
  readonly kinds: number;
  readonly isCollection: boolean;
  /** Whether their getters have been looked at: as members of an extent, and as any object. */
  isVettedAsMember: boolean;
  isVetted: boolean;
}

/** Finds an object's extents from its prototypes. */
export class Classes {
  readonly #lineages = new WeakMap<object, Lineage>();
  /** The last two are remembered, as most programs make objects of few classes at a time. */
  #last: object | null = null;
  #beforeLast: object | null = null;
  #lastLineage: Lineage = { kinds: 0, isCollection: false, isVettedAsMember: false, isVetted: false };
  #lineageBeforeLast = this.#lastLineage;
  readonly #ofNoPrototype = this.#lastLineage;

  constructor(
    private readonly schema: Schema,
    private readonly refuse: (reason: string) => never,
  ) {}

  of(object: object): Lineage {
    const prototype: object | null = Object.getPrototypeOf(object);
    if (prototype === this.#last) return this.#lastLineage;
    if (prototype === this.#beforeLast) return this.#lineageBeforeLast;
    this.#beforeLast = this.#last;
    this.#lineageBeforeLast = this.#lastLineage;
    this.#last = prototype;
    this.#lastLineage =
      prototype === null ? this.#ofNoPrototype : (this.#lineages.get(prototype) ?? this.#learn(prototype));
    return this.#lastLineage;
  }

  /** Refuses a getter that computes a field which queries read, as no write would tell of its changes. */
  vet(object: object, lineage: Lineage, isMember: boolean): void {
    if (isMember ? lineage.isVettedAsMember : lineage.isVetted) return;
    lineage.isVetted = true;
    lineage.isVettedAsMember ||= isMember;
    for (const [name, { ofAnyObject }] of this.schema.fields) {
      const getter = ofAnyObject || isMember ? getterOf(object, name) : undefined;
      if (!getter || isPlainGetter(name, getter)) continue;
      this.refuse(
        `"${name}" is a getter of ${describe(object)} that does more than return this._${name} or a private field. ` +
          "Read the fields that it reads, or read it in a function of the rules file, which is traced as it runs",
      );
    }
  }

  #learn(prototype: object): Lineage {
    let kinds = 0;
    for (let owner: object | null = prototype; owner; owner = Object.getPrototypeOf(owner)) {
      const name: unknown = Object.getOwnPropertyDescriptor(owner, "constructor")?.value?.name;
      for (const { bit, className } of this.schema.extents)
        if (className !== undefined && className === name) kinds |= bit;
    }
    const isCollection = [Array, Set, Map].some((type) => prototype === type.prototype || prototype instanceof type);
    const lineage = { kinds, isCollection, isVettedAsMember: false, isVetted: false };
    this.#lineages.set(prototype, lineage);
    return lineage;
  }
}

export function describe(value: unknown): string {
  return isObject(value) ? `an instance of ${value.constructor?.name ?? "no class"}` : `a ${typeof value}`;
}
