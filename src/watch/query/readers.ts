import { Bag } from "../heap/bag.js";
import { ANY_KEY, type Heap } from "../heap/heap.js";
import type { Read } from "./tracer.js";

export interface Reader {
  /** Called when something that it read may have changed. It must then subscribe again. */
  refresh(): void;
}

/** For each field that a traced condition has read, the tuples for which it did. */
export class Readers {
  readonly #byObject = new WeakMap<object, Map<PropertyKey, Bag<Reader>>>();

  constructor(private readonly heap: Heap) {
    heap.onChange = (object, key) => this.#notify(object, key);
  }

  subscribe(reader: Reader, reads: readonly Read[]): void {
    for (const [object, key] of reads) {
      const byKey = this.#byObject.get(object) ?? new Map<PropertyKey, Bag<Reader>>();
      const readers = byKey.get(key) ?? new Bag();
      readers.toggle(reader, true);
      this.#byObject.set(object, byKey.set(key, readers));
    }
    // Following an object can run queries, so it comes last.
    for (const [object] of reads) this.heap.follow(object);
  }

  #notify(object: object, key: PropertyKey): void {
    const byKey = this.#byObject.get(object);
    if (!byKey) return;
    const keys: PropertyKey[] =
      key === ANY_KEY ? [...byKey.keys()] : [typeof key === "number" ? String(key) : key, ANY_KEY];
    if (typeof key === "string" && key.startsWith("_")) keys.push(key.slice(1));
    const readers = new Set(keys.flatMap((changed) => byKey.get(changed)?.list() ?? []));
    for (const changed of keys) byKey.delete(changed);
    for (const reader of readers) reader.refresh();
  }
}
