import { Bag } from "./bag.js";
import { type Column, isObject } from "./stamp.js";
import { atTurnEnd } from "./turn.js";

/** Stands in a slot for several holders, or for one that must not be kept alive. */
export class Indirect {
  constructor(readonly holders: Bag<object> | WeakRef<object>) {}

  list(): readonly object[] {
    if (this.holders instanceof Bag) return this.holders.list();
    const holder = this.holders.deref();
    return holder ? [holder] : [];
  }
}

/**
 * The holders of one value. Nearly always there is one, which stands here bare until the turn ends.
 * Null means none, like undefined, and also that the value has had its chance to be listed.
 */
export type Slot = object | Indirect | null | undefined;

/**
 * To be weakened when the turn ends, a link has to be listed, and that keeps its objects alive until then, at great cost
 * to the garbage collector. So of a turn's links only the first are all listed, and then one in a prime number. That
 * still cuts every long chain of dead holders, whatever the period of the program's loop.
 */
const LISTED = { first: 4096, thenOneIn: 4093 };

/** The index behind every join: for a value, the objects that hold it in one field, or the collections that hold it. */
export class Holders {
  readonly #primitives: Map<unknown, Slot> | undefined;
  /** Values whose slots may hold on strongly, and how many there have been in this turn. */
  readonly #young: unknown[] = [];
  #links = 0;
  #sweepAt = 1024;

  /** An object must have the column's stamp before it is added. */
  constructor(
    private readonly column: Column<Slot>,
    withPrimitives: boolean,
  ) {
    this.#primitives = withPrimitives ? new Map() : undefined;
  }

  addPrimitive(value: unknown, holder: object): void {
    const slot = this.#primitives?.get(value);
    if (slot) this.share(value, slot, holder);
    else if (this.#primitives) this.#hold(value, holder);
  }

  /** Tells of an object whose slot has got its first holder. */
  count(value: object): void {
    if (++this.#links <= LISTED.first || this.#links % LISTED.thenOneIn === 0) this.#list(value);
  }

  remove(value: unknown, holder: object): void {
    const slot = this.#get(value);
    if (slot === holder) this.#set(value, null);
    else if (!(slot instanceof Indirect)) return;
    else if (slot.holders instanceof Bag) slot.holders.remove(holder);
    else if (slot.holders.deref() === holder) this.#set(value, undefined);
  }

  has(value: unknown, holder: object): boolean {
    const slot = this.#get(value);
    if (slot === holder || !(slot instanceof Indirect)) return slot === holder;
    return slot.holders instanceof Bag ? slot.holders.has(holder) : slot.holders.deref() === holder;
  }

  isHeld(value: object): boolean {
    const slot = this.#get(value);
    return slot instanceof Indirect && slot.holders instanceof Bag ? slot.holders.size > 0 : Boolean(slot);
  }

  slotOfPrimitive(value: unknown): Slot {
    return this.#primitives?.get(value);
  }

  #get(value: unknown): Slot {
    return isObject(value) ? this.column.get(value) : this.#primitives?.get(value);
  }

  #set(value: unknown, slot: Slot): void {
    if (isObject(value)) this.column.set(value, slot);
    else if (slot) this.#primitives?.set(value, slot);
    else this.#primitives?.delete(value);
  }

  #hold(value: unknown, holder: object): void {
    this.#set(value, holder);
    this.#list(value);
  }

  #list(value: unknown): void {
    if (this.#young.push(value) === 1) atTurnEnd(() => this.#weaken());
  }

  /** Adds a holder to a slot that is taken. */
  share(value: unknown, slot: object, holder: object): void {
    const known = slot instanceof Indirect ? slot.holders : undefined;
    const first = known instanceof WeakRef ? known.deref() : slot;
    if (known instanceof Bag) known.add(holder);
    else if (!first) this.#hold(value, holder);
    else {
      const bag = new Bag();
      bag.add(first);
      bag.add(holder);
      this.#set(value, new Indirect(bag));
    }
  }

  #weaken(): void {
    for (const value of this.#young.splice(0)) {
      const slot = this.#get(value);
      if (slot !== undefined && !(slot instanceof Indirect))
        this.#set(value, slot ? new Indirect(new WeakRef(slot)) : undefined);
    }
    this.#links = 0;
    if (!this.#primitives || this.#primitives.size < this.#sweepAt) return;
    for (const [value, slot] of this.#primitives)
      if ((slot as Indirect).list().length === 0) this.#primitives.delete(value);
    this.#sweepAt = Math.max(this.#sweepAt, 2 * this.#primitives.size);
  }
}
