import type { Holders } from "./holders.js";
import type { FieldNeeds } from "./schema.js";
import type { Column } from "./stamp.js";

export type Listener<Detail> = (object: object, detail: Detail, hasLeft?: boolean) => void;

export interface Field extends Readonly<FieldNeeds> {
  readonly name: string;
  readonly read: (object: object) => unknown;
  /** Called with each object in which the field may have changed. */
  listener: Listener<void> | undefined;
}

export interface IndexedField extends Field {
  readonly holders: Holders;
  /** The value that `holders` has the object under. */
  readonly indexedValue: Column<unknown>;
}

/** Listeners are joined into one function, as a loop over them would keep V8 from inlining the usual only one. */
export function both<Detail>(first: Listener<Detail> | undefined, second: Listener<Detail>): Listener<Detail> {
  if (!first) return second;
  return (object, detail, hasLeft) => {
    first(object, detail, hasLeft);
    second(object, detail, hasLeft);
  };
}

/** A function for each field, so that each read has an inline cache of its own. */
export const readerOf = (name: string): Field["read"] =>
  new Function("o", `return o[${JSON.stringify(name)}]`) as Field["read"];

/** A subclass's getter throws until the constructors above it have ended and its private field exists. */
export function readIfReady(object: object, field: Field): unknown {
  try {
    return field.read(object);
  } catch {
    return undefined;
  }
}
