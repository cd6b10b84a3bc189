import type { Field } from "../heap/fields.js";
import { Heap } from "../heap/heap.js";
import { type Callable, mutate, writeValue } from "../heap/mutators.js";
import { Schema } from "../heap/schema.js";
import type { Place, Site } from "../instrument/sites.js";
import { Agenda, type Checkpoint } from "../rules/agenda.js";
import { callerPlace } from "./stack.js";

/** A site, with what the rules make of it. */
export interface LinkedSite extends Site {
  /** For each of its names, the field as queries read it. */
  fields: readonly (Field | undefined)[];
  /** Those that wait for the end of the function that is defined there. */
  readonly checkpoints: readonly Checkpoint[];
  /** The function that was last called there through a stand-in, and that stand-in. */
  original: unknown;
  standIn: Callable | undefined;
}

/** Tells the heap of each update, remembers where it was made, and then lets the rules act. */
export class Monitor {
  readonly sites: LinkedSite[] = [];
  /** While the rules file loads, no query exists, and this heap follows nothing. */
  heap = new Heap(new Schema(), (reason) => {
    throw new Error(reason);
  });
  agenda = new Agenda(this.heap);
  /** Undefined for an update that a built-in function makes. */
  site: Site | undefined;

  /** While the rules' own code runs: the place in the program that it is attached to. */
  cause: Place | undefined;

  /** The place that answers for the update that the heap is being told of. */
  get place(): Place {
    return this.cause ?? this.site ?? callerPlace();
  }

  onBehalfOf<Result>(cause: Place | undefined, run: () => Result): Result {
    const outer = this.cause;
    this.cause = cause;
    try {
      return run();
    } finally {
      this.cause = outer;
    }
  }

  /** Gives the number by which the probes know the site. */
  add({ file, line, names, callee, isStrict, isQuiet, isAdvised }: Site): number {
    const fields = names.map((name) => this.heap.fields.get(name));
    const checkpoints = this.agenda.checkpoints.filter(({ functions }) => functions.includes(names[0] ?? ""));
    // Spelled out, so that all sites have one hidden class.
    const [original, standIn] = [undefined, undefined];
    return (
      this.sites.push({
        file,
        line,
        names,
        callee,
        isStrict,
        isQuiet,
        isAdvised,
        fields,
        checkpoints,
        original,
        standIn,
      }) - 1
    );
  }

  start(heap: Heap): void {
    this.heap = heap;
    this.agenda = new Agenda(heap);
    for (const site of this.sites) site.fields = site.names.map((name) => heap.fields.get(name));
  }

  settle(): void {
    if (this.agenda.due.length > 0) this.agenda.settle();
  }

  /** Tells of a write to the fields that the site names. */
  wrote(site: LinkedSite, object: object): void {
    const { names, fields } = site;
    this.site = site;
    for (let at = 0; at < names.length; at++) this.heap.wrote(object, names[at] as string, fields[at]);
    this.settle();
  }

  constructed(site: Site | undefined, object: object): void {
    this.site = site;
    this.heap.constructed(object);
    this.agenda.constructed(object);
    this.settle();
  }

  /** Runs something that sets one property to `value`, or defines or deletes it. */
  assign<Result>(
    site: Site | undefined,
    target: object,
    key: PropertyKey,
    value: unknown,
    write: () => Result,
  ): Result {
    return this.#settled(writeValue(this.heap, target, key, value, () => this.#at(site, write())));
  }

  /** Calls a built-in mutator. */
  mutate(site: Site | undefined, method: Callable, target: unknown, args: unknown[]): unknown {
    if (!this.heap.follows(target)) return method.apply(target, args);
    const run = (): unknown => this.#at(site, method.apply(target, args));
    return this.#settled(mutate(this.heap, method, target, args, run));
  }

  /** The site is noted after the write, as a setter or a comparator may pass other sites. */
  #at<Result>(site: Site | undefined, result: Result): Result {
    this.site = site;
    return result;
  }

  #settled<Result>(result: Result): Result {
    this.settle();
    return result;
  }
}
