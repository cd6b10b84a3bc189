import { isUnlisted } from "../heap/collections.js";
import type { Heap } from "../heap/heap.js";
import { Indirect } from "../heap/holders.js";
import { UNDER_CONSTRUCTION } from "../heap/schema.js";
import { isObject } from "../heap/stamp.js";
import type { CompiledQuery } from "./compile.js";
import { Pool } from "./pool.js";
import type { Reader, Readers } from "./readers.js";
import { Table } from "./table.js";
import type { Tracer } from "./tracer.js";

/** A tuple of the result, or one that a traced condition may yet let in. */
export class Row implements Reader {
  holds = false;
  /** The listener's note of the update that last made it hold. */
  finding: unknown;

  constructor(
    readonly query: Query,
    /** Emptied when the row leaves its table. */
    public values: readonly unknown[],
  ) {}

  refresh(): void {
    if (this.values.length > 0) this.query.consider(this.values, this);
  }
}

export interface Listener {
  entered(row: Row): void;
  /** The condition threw, other than by reading a field of null or undefined. */
  failed(error: unknown): never;
}

interface Plan {
  start(): void;
  holds(values: readonly unknown[]): boolean;
}

const TOOLS = { $Pool: Pool, $Indirect: Indirect, $isObject: isObject, $isUnlisted: isUnlisted };
const GONE: readonly unknown[] = [];
const READS_NOTHING =
  /^Cannot (read properties of|destructure property .*|convert) (undefined|null)|(undefined|null) is not iterable/;

/** A query's result, kept up to date by the listeners that its plan leaves with the heap. */
export class Query {
  readonly #table: Table<Row>;
  readonly #plan: Plan;

  constructor(
    { labels, code, constants }: CompiledQuery,
    private readonly heap: Heap,
    private readonly tracer: Tracer,
    private readonly readers: Readers | undefined,
    private readonly listener: Listener,
  ) {
    this.#table = new Table(labels.length);
    const install: (...args: unknown[]) => Plan = heap.stamp.compile(
      `($heap, $query, $tools, ${constants.map(({ name }) => name)}) => {${code}}`,
    );
    this.#plan = install(heap, this, TOOLS, ...constants.map(({ value }) => value));
  }

  get size(): number {
    return this.#table.size;
  }

  start(): void {
    this.#plan.start();
  }

  /** The tuples that hold: all of them, or those with this value in this column. */
  result(column?: number, value?: unknown): Row[] {
    return this.#rows(column, value).filter(({ holds }) => holds);
  }

  reconsider(column?: number, value?: unknown): void {
    for (const row of this.#rows(column, value)) row.refresh();
  }

  /** Evaluates the condition for one tuple, and adds it to the result or takes it out. */
  consider(values: readonly unknown[], known?: Row): void {
    const holds = this.#evaluate(values);
    const { reads } = this.tracer;
    const stays = holds || reads.length > 0;
    if (!stays && this.#table.size === 0) return;
    let row = known ?? this.#table.get(values);
    if (!row) {
      if (!stays) return;
      row = new Row(this, values);
      this.#table.add(row);
    }
    const enters = holds && !row.holds;
    row.holds = holds;
    if (enters) this.listener.entered(row);
    if (reads.length > 0) {
      this.tracer.reads = [];
      this.readers?.subscribe(row, reads);
    } else if (!holds) {
      this.#table.delete(row);
      row.values = GONE;
    }
  }

  #rows(column: number | undefined, value: unknown): Row[] {
    return column === undefined ? this.#table.all() : this.#table.with(column, value);
  }

  #evaluate(values: readonly unknown[]): boolean {
    try {
      return this.#plan.holds(values);
    } catch (error) {
      if (error instanceof TypeError && READS_NOTHING.test(error.message)) return false;
      // The end of the construction brings the tuple here again.
      if (!values.some((value) => this.heap.kindsOf(value) & UNDER_CONSTRUCTION)) this.listener.failed(error);
      this.heap.knowsAllFields = false;
      return false;
    }
  }
}
