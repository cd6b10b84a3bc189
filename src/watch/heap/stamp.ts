import { UNDER_CONSTRUCTION } from "./schema.js";

/** A value for each stamped object, like a WeakMap's. */
export interface Column<Value> {
  /** Undefined for an object without the stamp. */
  readonly get: (object: object) => Value | undefined;
  /** Several times quicker than `get` where objects have several classes, but only for one that has the stamp. */
  readonly read: (object: object) => Value;
  readonly set: (object: object, value: Value | undefined) => void;
}

export interface Stamp {
  readonly put: (object: object) => void;
  /** Each call makes new functions, so that V8 can optimise each for the few classes that it meets. */
  column<Value>(name: string): Column<Value>;
  /** Evaluates code that names the columns itself. There `new All(o)` stamps, and `new First(o)` puts on only the first columns. */
  readonly compile: (source: string) => never;
}

export const isObject = (value: unknown): value is object =>
  typeof value === "object" ? value !== null : typeof value === "function";

/** The columns that every followed object has: its extents, and the collections that hold it. */
export const [KINDS, CONTAINERS] = ["#kinds", "#containers"];
/** The column of the objects that hold it in a field. */
export const holdersColumn = (field: string): string => `#holders_${Buffer.from(field).toString("hex")}`;
/** The column of the value that an object is indexed under. */
export const valueColumn = (field: string): string => `${holdersColumn(field)}_value`;
/** In place of the extents of a collection that has the stamp but is no longer followed. It has no extent's bit. */
export const RELEASED = -2 * UNDER_CONSTRUCTION;
export const readIfStamped = (object: string, column: string): string =>
  `(${column} in ${object} ? ${object}.${column} : undefined)`;

let serial = 0;

/**
 * Keeps notes on the program's own objects, in private fields: no reflection shows them, they die with the object,
 * and they cost a tenth of a WeakMap's entry. A constructor that returns its argument makes a subclass add its fields
 * to that argument. All the columns go on at once, so that the program's objects keep sharing their hidden classes.
 */
export function createStamp(first: readonly string[], later: readonly string[], initial: unknown): Stamp {
  // The second class lies within the first, so that it can name the fields of both.
  const inside: (source: string) => never = new Function(
    "initial",
    `return class First extends class extends null { constructor(o) { return o; } } {
      ${first.join(";")};
      constructor(o) { super(o); }
      static inside = class All extends First {
        ${later.map((name) => `${name} = initial;`).join(" ")}
        constructor(o) { super(o); }
        static inside = (source) => eval(source);
      }.inside;
    }.inside; // ${serial++}`,
  )(initial);
  // V8 would share the code of equal sources.
  const compile = (source: string): never => inside(`(${source}) // ${serial++}`);
  return {
    put: compile("(o) => { new All(o); }"),
    compile,
    column: (name) =>
      compile(`{ get: (o) => ${readIfStamped("o", name)}, read: (o) => o.${name}, set(o, v) { o.${name} = v; } }`),
  };
}
