import { Classes, type Lineage } from "./classes.js";
import { Collections, isCollection, membersOf } from "./collections.js";
import { both, type Field, type Listener } from "./fields.js";
import { Holders } from "./holders.js";
import { compileLinks, type Links, NOTHING } from "./links.js";
import { type Schema, UNDER_CONSTRUCTION } from "./schema.js";
import {
  CONTAINERS,
  type Column,
  createStamp,
  holdersColumn,
  isObject,
  KINDS,
  RELEASED,
  type Stamp,
  valueColumn,
} from "./stamp.js";

/** Stands for the key of a change that has no single one. */
export const ANY_KEY = Symbol("any key");
/**
 * The part of the program's heap that queries can reach, with an index from each value back to what holds it.
 * An object is followed once it is in an extent, or a followed object holds it in a collection or an indexed field.
 * Every update runs through here, so loops are plain and nothing is allocated that need not be.
 */
export class Heap {
  readonly fields = new Map<string, Field>();
  /** For a value, the collections that hold it. */
  readonly containers: Holders;
  readonly collections: Collections;
  /** Called for every change to a followed object. */
  onChange: Listener<PropertyKey> | undefined;
  /** The bits of the extents that have had a member. */
  populated = 0;
  /** Whether the indexes note all that queries read, so that they show if a constructor has changed any of it unseen. */
  knowsAllFields: boolean;

  readonly #classes: Classes;
  /** On every followed object: its extents, its slot in each index, and the values that it is indexed under. */
  readonly stamp: Stamp;
  readonly #links: Links;
  /** One column, with a reader for each kind of object. Apart, each meets few enough classes to be quick. */
  readonly #kinds: Column<number>;
  readonly #kindsOfArrays: Column<number>;
  readonly #kindsOfUnfinished: Column<number>;
  readonly #kindsOfHeld: Column<number>;
  readonly #kindsOfConstructed: Column<number>;
  readonly #holders: readonly Holders[];
  readonly #sizes: Field[];
  readonly #unexplored: object[] = [];
  readonly #joined: object[] = [];
  /** Made by `Object.create`, so no constructor will finish them. */
  #created: WeakSet<object> | undefined;
  #pinned: WeakSet<object> | undefined;
  #onJoin: Listener<number> | undefined;
  #onMember: Listener<unknown> | undefined;

  constructor(
    readonly schema: Schema,
    refuse: (reason: string) => never,
  ) {
    this.#classes = new Classes(schema, refuse);
    const indexed = [...schema.fields].filter(([, needs]) => needs.indexed);
    const names = indexed.map(([name]) => name);
    const stamp = createStamp([KINDS, CONTAINERS, ...names.map(holdersColumn)], names.map(valueColumn), NOTHING);
    this.knowsAllFields = indexed.length === schema.fields.size && !schema.everything;
    this.stamp = stamp;
    this.#kinds = stamp.column(KINDS);
    this.#kindsOfArrays = stamp.column(KINDS);
    this.#kindsOfUnfinished = stamp.column(KINDS);
    this.#kindsOfHeld = stamp.column(KINDS);
    this.#kindsOfConstructed = stamp.column(KINDS);
    this.containers = new Holders(stamp.column(CONTAINERS), schema.primitiveMembers);
    this.collections = new Collections(this.containers, (array) => this.follows(array), refuse);
    this.#holders = indexed.map(
      ([name, needs]) => new Holders(stamp.column(holdersColumn(name)), needs.withPrimitives),
    );
    this.#links = compileLinks(schema, indexed, stamp, {
      containers: this.containers,
      holders: this.#holders,
      meet: (object) => this.#meet(object),
      drop: (object) => schema.members && isCollection(object) && this.#release(object),
    });
    for (const [name, needs] of schema.fields) {
      const [holders, index] = [this.#holders[names.indexOf(name)], this.#links.indexers.get(name)];
      this.fields.set(name, { name, ...needs, listener: undefined, holders, index });
    }
    this.#sizes = ["length", "size"].flatMap((name) => this.fields.get(name) ?? []);
  }

  /** The listener is given an object and its extents when it has joined them, and again when it is fully constructed. */
  onJoin(listener: Listener<number>): void {
    this.#onJoin = both(this.#onJoin, listener);
  }

  onWrite(name: string, listener: Listener<void>): void {
    const field = this.fields.get(name) as Field;
    field.listener = both(field.listener, listener);
  }

  /** The listener is given a collection, each value that has entered or left it, and whether it has left. */
  onMember(listener: Listener<unknown>): void {
    this.#onMember = both(this.#onMember, listener);
  }

  follows(value: unknown): value is object {
    return isObject(value) && this.#noted(value) !== undefined;
  }

  /** Like `follows`, for an object in its constructor, where it has other hidden classes. */
  hasMetEarly(object: object): boolean {
    return this.#kindsOfUnfinished.get(object) !== undefined;
  }

  /** Whether a write to this value can matter: it is followed, or is an instance that has not been met yet. */
  concerns(value: unknown): value is object {
    if (!isObject(value)) return false;
    return this.#noted(value) !== undefined || (!Array.isArray(value) && this.#classes.of(value).kinds !== 0);
  }

  /** The bits of a value's extents, and `UNDER_CONSTRUCTION`. */
  kindsOf(value: unknown): number {
    return isObject(value) ? (this.#noted(value) ?? 0) : 0;
  }

  holdersOf(field: string): Holders {
    return this.fields.get(field)?.holders as Holders;
  }

  /** The field that a write to `key` changes, if queries read it: `_parent` backs the getter `parent`. */
  fieldFor(key: PropertyKey): Field | undefined {
    if (typeof key === "symbol") return undefined;
    const name = String(key);
    return this.fields.get(name) ?? (name.startsWith("_") ? this.fields.get(name.slice(1)) : undefined);
  }

  /** Follows an object for as long as it lives. */
  follow(object: object): void {
    if (isCollection(object)) this.#pinned = (this.#pinned ?? new WeakSet()).add(object);
    if (this.follows(object)) return;
    this.#meet(object);
    this.#settle();
  }

  /** Tells of the end of a `new`. Class fields and unwatched constructors have set fields without a word. */
  constructed(object: object): void {
    const early = this.#kindsOfConstructed.get(object);
    if (early && early & UNDER_CONSTRUCTION && this.knowsAllFields && this.#links.isCurrent(object)) {
      this.#kindsOfConstructed.set(object, early & ~UNDER_CONSTRUCTION);
      return;
    }
    const lineage = this.#classes.of(object);
    if (lineage.kinds !== 0) this.#join(object, lineage, lineage.kinds, early);
  }

  /** Tells of an object literal, with the extents whose keys it has. */
  evaluated(literal: object, kinds: number): void {
    if (kinds !== 0) this.#join(literal, this.#classes.of(literal), kinds, undefined);
  }

  /** Tells of `Object.create`. The object joins its extents when it is first used, as it may be meant as a prototype. */
  created(object: object): void {
    if (this.#classes.of(object).kinds === 0) return;
    this.#created = (this.#created ?? new WeakSet()).add(object);
  }

  /** Gives up waiting for the end of a constructor. */
  assumeConstructed(object: object): void {
    this.#kinds.set(object, this.kindsOf(object) & ~UNDER_CONSTRUCTION);
  }

  /** Tells of a write to an object that is not followed. It may be an instance that has not been met yet. */
  discover(object: object, stamped: number | undefined): void {
    const lineage = this.#classes.of(object);
    if (lineage.kinds !== 0) this.#join(object, lineage, this.#kindsOnMeeting(object, lineage), stamped);
  }

  wrote(object: object, key: PropertyKey, field: Field | undefined): void {
    const stamped = Array.isArray(object) ? this.#kindsOfArrays.get(object) : this.#kinds.get(object);
    if (stamped === undefined || stamped === RELEASED) {
      this.discover(object, stamped);
      return;
    }
    if (field !== undefined) {
      field.index?.(object, stamped);
      this.#settle();
      field.listener?.(object);
    }
    this.onChange?.(object, key);
  }

  /** Tells that any of an object's fields may have changed. */
  rewrote(object: object): void {
    for (const field of this.fields.values()) this.wrote(object, field.name, field);
    this.wrote(object, ANY_KEY, undefined);
  }

  /** Tells of a change to a followed collection. With no member added or removed, its order or a value has changed. */
  changed(collection: object, added: readonly unknown[], removed: readonly unknown[]): void {
    if (this.schema.members) {
      // Holes read as undefined, and are not counted. So a collection stays listed under that, and conditions decide.
      for (let at = 0; at < removed.length; at++)
        if (removed[at] !== undefined) this.containers.remove(removed[at], collection);
      for (let at = 0; at < added.length; at++) this.#links.addMember(added[at], collection);
      this.#settle();
      for (let at = 0; at < removed.length; at++) this.#onMember?.(collection, removed[at], true);
      for (let at = 0; at < added.length; at++) this.#onMember?.(collection, added[at]);
    }
    this.#resized(collection);
  }

  /** The commonest change. */
  appended(array: unknown[], member: unknown): void {
    if (this.schema.members) {
      this.#links.addMember(member, array);
      this.#settle();
      this.#onMember?.(array, member);
    }
    this.#resized(array);
  }

  #resized(collection: object): void {
    if (this.#sizes.length > 0) for (const field of this.#sizes) this.wrote(collection, field.name, field);
    this.onChange?.(collection, ANY_KEY);
  }

  /** An object's extents, or undefined if it is not followed. */
  #noted(object: object): number | undefined {
    const kinds = this.#stamped(object);
    return kinds === RELEASED ? undefined : kinds;
  }

  #stamped(object: object): number | undefined {
    return Array.isArray(object) ? this.#kindsOfArrays.get(object) : this.#kindsOfHeld.get(object);
  }

  #join(object: object, lineage: Lineage, kinds: number, old: number | undefined): void {
    const all = ((old ?? 0) & ~UNDER_CONSTRUCTION) | kinds;
    if (old === undefined) {
      this.#admit(object, lineage, all);
      if (lineage.isCollection) this.#unexplored.push(object);
    } else {
      this.#kinds.set(object, all);
      this.populated |= all;
    }
    this.#links.indexAll(object, all);
    this.#settle();
    this.#onJoin?.(object, all);
    if (old !== undefined) this.onChange?.(object, ANY_KEY);
  }

  /** An instance that turns up before its `new` has ended is still being constructed. */
  #kindsOnMeeting(object: object, { kinds }: Lineage): number {
    if (kinds === 0 || !this.#created?.has(object)) return kinds && kinds | UNDER_CONSTRUCTION;
    return Object.hasOwn(object, "constructor") ? 0 : kinds;
  }

  #meet(object: object): void {
    const stamped = this.#stamped(object);
    if (stamped === RELEASED) {
      this.#kinds.set(object, 0);
      this.#unexplored.push(object);
    }
    if (stamped !== undefined) return;
    if (this.#links.stampArray(object)) {
      this.#unexplored.push(object);
      return;
    }
    const lineage = this.#classes.of(object);
    const kinds = this.#kindsOnMeeting(object, lineage);
    this.#admit(object, lineage, kinds);
    this.#unexplored.push(object);
    if (kinds !== 0) this.#joined.push(object);
  }

  #admit(object: object, lineage: Lineage, kinds: number): void {
    this.stamp.put(object);
    this.#kinds.set(object, kinds);
    this.populated |= kinds;
    this.#classes.vet(object, lineage, kinds !== 0);
  }

  /** Mostly nothing has been met, so this is small enough for V8 to inline. */
  #settle(): void {
    if (this.#unexplored.length + this.#joined.length > 0) this.#explore();
  }

  /** Indexes all that has been met, without recursion, as lists can be long. Only then may queries run. */
  #explore(): void {
    while (this.#unexplored.length > 0) {
      const object = this.#unexplored.pop() as object;
      this.#links.indexAll(object, this.#kindsOfArrays.read(object));
      if (!this.schema.members || !isCollection(object)) continue;
      const members = membersOf(object);
      for (let at = 0; at < members.length; at++) this.#links.addMember(members[at], object);
    }
    while (this.#joined.length > 0) {
      const object = this.#joined.pop() as object;
      this.#onJoin?.(object, this.kindsOf(object));
    }
  }

  /** Drops a collection that nothing holds. Else `list = [...list, item]` would leave each item with ever more holders. */
  #release(collection: object): void {
    if (this.#kindsOfArrays.read(collection) !== 0 || this.#unexplored.length > 0 || this.#pinned?.has(collection))
      return;
    if (this.containers.isHeld(collection) || this.#holders.some((holders) => holders.isHeld(collection))) return;
    const members = membersOf(collection);
    for (let at = 0; at < members.length; at++) this.containers.remove(members[at], collection);
    this.#kinds.set(collection, RELEASED);
  }
}
