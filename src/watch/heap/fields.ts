import type { Holders } from "./holders.js";
import type { FieldNeeds } from "./schema.js";

export type Listener<Detail> = (object: object, detail: Detail, hasLeft?: boolean) => void;

export interface Field extends Readonly<FieldNeeds> {
  readonly name: string;
  /** For an indexed field: its index, and what brings that up to date for an object. */
  readonly holders: Holders | undefined;
  readonly index: ((object: object, kinds: number) => void) | undefined;
  /** Called with each object in which the field may have changed. */
  listener: Listener<void> | undefined;
}

/** Listeners are joined into one function, as a loop over them would keep V8 from inlining the usual only one. */
export function both<Detail>(first: Listener<Detail> | undefined, second: Listener<Detail>): Listener<Detail> {
  if (!first) return second;
  return (object, detail, hasLeft) => {
    first(object, detail, hasLeft);
    second(object, detail, hasLeft);
  };
}
