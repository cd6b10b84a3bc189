import type { Heap } from "./heap.js";

export type Callable = (this: unknown, ...args: unknown[]) => unknown;

/** Runs a built-in method on a followed collection, and tells the heap what entered and left. */
type Observer = (heap: Heap, collection: never, args: unknown[], run: () => unknown) => unknown;

const NOTHING: readonly unknown[] = [];

/** Makes an observer of a function that is given the collection before the call, and the call's result after it. */
function observer<Collection extends object>(
  prepare: (collection: Collection, args: unknown[]) => (result: never) => readonly (readonly unknown[])[],
): Observer {
  return (heap, collection: Collection, args, run) => {
    const finish = prepare(collection, args);
    const result = run();
    const [added = NOTHING, removed = NOTHING] = finish(result as never);
    heap.changed(collection, added, removed);
    return result;
  };
}

const inserts = observer((_, args) => () => [args]);
const takes = observer(({ length }: unknown[]) => (taken: unknown) => [NOTHING, length > 0 ? [taken] : NOTHING]);
const splices = observer((_, args) => (removed: unknown[]) => [args.slice(2), removed]);
const reorders = observer(() => () => []);
const overwrites = observer((array: unknown[]) => {
  const before = [...array];
  return () => [array.filter((item, at) => item !== before[at]), before.filter((item, at) => item !== array[at])];
});
const adds = observer((keyed: Set<unknown>, [key]) => {
  const isNew = !keyed.has(key);
  return () => [isNew ? [key] : NOTHING];
});
const deletes = observer((_, [key]) => (found: boolean) => [NOTHING, found ? [key] : NOTHING]);
const clears = observer((keyed: Set<unknown>) => {
  const keys = [...keyed.keys()];
  return () => [NOTHING, keys];
});

const METHODS: readonly (readonly [new () => object, Readonly<Record<string, Observer>>])[] = [
  [Array, { push: inserts, unshift: inserts, pop: takes, shift: takes, splice: splices }],
  [Array, { sort: reorders, reverse: reorders, fill: overwrites, copyWithin: overwrites }],
  [Set, { add: adds, delete: deletes, clear: clears }],
  [Map, { set: adds, delete: deletes, clear: clears }],
  [WeakSet, { add: adds, delete: deletes }],
  [WeakMap, { set: adds, delete: deletes }],
];

/** The names of the built-in methods that change a collection. */
export const MUTATOR_NAMES: ReadonlySet<string> = new Set(METHODS.flatMap(([, methods]) => Object.keys(methods)));

export const MUTATORS: ReadonlyMap<unknown, Observer> = new Map(
  METHODS.flatMap(([type, methods]) =>
    Object.entries(methods).map(([name, observe]) => [type.prototype[name], observe]),
  ),
);

/** Runs a call of a built-in mutator on a followed object, and tells the heap. */
export function mutate(heap: Heap, method: Callable, target: object, args: unknown[], run: () => unknown): unknown {
  const isBorrowed = !Array.isArray(target) && Reflect.get(Array.prototype, method.name) === method;
  if (!isBorrowed) return (MUTATORS.get(method) as Observer)(heap, target as never, args, run);
  const result = run();
  heap.rewrote(target);
  return result;
}

/** Runs something that sets, defines or deletes one property, and tells the heap. */
function writeProperty<Result>(heap: Heap, target: object, key: PropertyKey, write: () => Result): Result {
  if (!Array.isArray(target) || !heap.follows(target) || !(key === "length" || isIndex(key))) {
    const result = write();
    heap.wrote(target, key, heap.fieldFor(key));
    return result;
  }
  const { length } = target;
  const index = key === "length" ? -1 : Number(key);
  const old = target[index];
  const result = write();
  // Holes read as undefined.
  if (index < 0) heap.changed(target, target.length > length ? [undefined] : NOTHING, NOTHING);
  else if (index < length) heap.changed(target, [target[index]], [old]);
  else if (index < target.length)
    heap.changed(target, [...(index > length ? [undefined] : []), target[index]], NOTHING);
  return result;
}

/** Like `writeProperty`, with the value if there is one. Only that tells what a shorter `length` will cut off. */
export function writeValue<Result>(
  heap: Heap,
  target: object,
  key: PropertyKey,
  value: unknown,
  write: () => Result,
): Result {
  const cuts = key === "length" && Array.isArray(target) && heap.follows(target) && Number(value) < target.length;
  if (!cuts) return writeProperty(heap, target, key, write);
  const tail = target.slice(Number(value));
  const result = write();
  heap.changed(target, NOTHING, target.length === Number(value) ? tail : NOTHING);
  return result;
}

const isIndex = (key: PropertyKey): boolean => typeof key !== "symbol" && String(Number(key) >>> 0) === String(key);
