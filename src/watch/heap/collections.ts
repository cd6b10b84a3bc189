import { describe } from "./classes.js";
import type { Holders } from "./holders.js";
import { isObject } from "./stamp.js";

/** Up to this length, searching an array is quicker than asking the index. */
const SHORT = 16;

export const isCollection = (value: object): boolean =>
  Array.isArray(value) || value instanceof Set || value instanceof Map;

/** It can be searched, but not gone through. */
export const isUnlisted = (value: unknown): boolean =>
  typeof value === "string" || value instanceof WeakSet || value instanceof WeakMap;

/** An array's elements, a Set's values or a Map's keys: what `includes` and `has` test. */
export const membersOf = (collection: object): readonly unknown[] =>
  Array.isArray(collection) ? collection : [...(collection as Set<unknown>).keys()];

/** How a query goes through the program's collections, and searches them. */
export class Collections {
  constructor(
    private readonly containers: Holders,
    private readonly isIndexed: (array: object) => boolean,
    private readonly refuse: (reason: string) => never,
  ) {}

  /** What a join goes through. Nothing, if there is no collection yet. */
  members(collection: unknown): readonly unknown[] {
    if (Array.isArray(collection)) return collection;
    this.expectListed(collection);
    return collection ? membersOf(collection) : [];
  }

  expectListed(collection: unknown): void {
    if (collection === undefined || collection === null || isCollection(collection)) return;
    this.refuse(
      `a join goes through ${describe(collection)}, which is not an array, Set or Map. ` +
        "Move that test into a function of the rules file, which is traced as it runs",
    );
  }

  /** What `collection.includes(value)` or `collection.has(value)` gives, without a search through a long array. */
  contains(collection: unknown, value: unknown): boolean {
    if (Array.isArray(collection)) {
      const useIndex = collection.length > SHORT && isObject(value) && this.isIndexed(collection);
      return useIndex ? this.containers.has(value, collection) : collection.includes(value);
    }
    if (typeof collection === "string") return collection.includes(value as string);
    const isKeyed = collection instanceof Set || collection instanceof Map || isUnlisted(collection);
    if (isKeyed) return (collection as Set<unknown>).has(value);
    return this.refuse(`a condition searches ${describe(collection)}, which is not an array, Set, Map or string`);
  }
}
