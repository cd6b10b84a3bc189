import type { Heap } from "./heap.js";

export type Callable = (this: unknown, ...args: unknown[]) => unknown;

/** Runs a built-in method on a followed collection, and tells the heap what entered and left. */
type Observer = (heap: Heap, collection: never, args: unknown[], run: () => unknown) => unknown;

const NOTHING: readonly unknown[] = [];

function told(heap: Heap, collection: object, result: unknown, added = NOTHING, removed = NOTHING): unknown {
  heap.changed(collection, added, removed);
  return result;
}

const inserts: Observer = (heap, array, args, run) => told(heap, array, run(), args);
const reorders: Observer = (heap, array, _, run) => told(heap, array, run());
const takes: Observer = (heap, array: unknown[], _, run) => {
  const [isEmpty, taken] = [array.length === 0, run()];
  return told(heap, array, taken, NOTHING, isEmpty ? NOTHING : [taken]);
};
const splices: Observer = (heap, array, args, run) => {
  const removed = run() as unknown[];
  return told(heap, array, removed, args.length > 2 ? args.slice(2) : NOTHING, removed);
};
const overwrites: Observer = (heap, array: unknown[], _, run) => {
  const [before, result] = [[...array], run()];
  const differs = (_: unknown, at: number): boolean => array[at] !== before[at];
  return told(heap, array, result, [...array].filter(differs), before.filter(differs));
};
const adds: Observer = (heap, keyed: Set<unknown>, [key], run) => {
  const added = keyed.has(key) ? NOTHING : [key];
  return told(heap, keyed, run(), added);
};
const deletes: Observer = (heap, keyed: Set<unknown>, [key], run) => {
  const removed = keyed.has(key) ? [key] : NOTHING;
  return told(heap, keyed, run(), NOTHING, removed);
};
const clears: Observer = (heap, keyed: Set<unknown>, _, run) => {
  const keys = [...keyed.keys()];
  return told(heap, keyed, run(), NOTHING, keys);
};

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
