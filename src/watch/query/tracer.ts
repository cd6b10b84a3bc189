import { types } from "node:util";
import { UserError } from "../../report/errors.js";
import { getterOf, isNative, isPlainGetter, sourceOf } from "../heap/getters.js";
import { ANY_KEY } from "../heap/heap.js";
import { type Callable, MUTATORS } from "../heap/mutators.js";
import { isObject } from "../heap/stamp.js";
import type { Closure, Closures } from "./closures.js";

export type Read = readonly [object: object, key: PropertyKey];

const impure = (): never => {
  throw new UserError("it is not pure: it changes an object");
};

const hasSlots = (object: object): boolean =>
  [types.isSet, types.isMap, types.isWeakSet, types.isWeakMap, types.isDate, types.isRegExp].some((is) => is(object));

/**
 * Finds out what a function reads by running it on read-only views of the objects. This serves the conditions that
 * their text does not explain: loops, callbacks, helper functions and the program's own methods.
 */
export class Tracer {
  /** The reads since this was last emptied. */
  reads: Read[] = [];
  readonly #views = new WeakMap<object, unknown>();
  readonly #originals = new WeakMap<object, object>();

  constructor(private readonly closures: Closures) {}

  /** Compiles `source` again, with views in place of the closure's outer variables. */
  compile(source: string, { captured }: Closure): Callable {
    const make = new Function(...captured.keys(), `"use strict"; return (${source});`);
    return make(...Array.from(captured.values(), (value) => this.view(value)));
  }

  /** Each object has one view, so that views compare as their objects do. */
  view(value: unknown): unknown {
    if (!isObject(value) || this.#originals.has(value)) return value;
    if (this.#views.has(value)) return this.#views.get(value);
    return typeof value === "function"
      ? this.#viewFunction(value as Callable)
      : this.#keep(value, this.#viewObject(value));
  }

  #keep<View extends object>(original: object, view: View): View {
    this.#views.set(original, view);
    this.#originals.set(view, original);
    return view;
  }

  #original(value: unknown): unknown {
    return (isObject(value) && this.#originals.get(value)) || value;
  }

  #viewFunction(code: Callable): unknown {
    if (MUTATORS.has(code)) return impure;
    if (isNative(code) || /^class\b/.test(sourceOf(code))) return code;
    let compiled: Callable | undefined;
    const apply: ProxyHandler<Callable>["apply"] = (_, self, args) => {
      compiled ??= this.#recompile(code);
      return compiled.apply(self, args);
    };
    return this.#keep(code, new Proxy(code, { apply }));
  }

  #recompile(code: Callable): Callable {
    const closure = this.closures.open(code);
    const { script, node, captured } = closure;
    const hidden = script.nodes.find(({ type }) => type === "PrivateIdentifier");
    if (hidden) throw new UserError(`${code.name} reads ${script.textOf(hidden)}, and private fields cannot be traced`);
    return captured.size === 0 ? code : this.compile(script.textOf(node), closure);
  }

  #viewObject(object: object): object {
    if (ArrayBuffer.isView(object)) throw new UserError("it reads a typed array, whose changes cannot be seen");
    const isArray = Array.isArray(object);
    const isSlotted = !isArray && hasSlots(object);
    const note = (key: PropertyKey): void => {
      const last = this.reads.at(-1);
      if (last?.[0] !== object || last[1] !== ANY_KEY) this.reads.push([object, isArray || isSlotted ? ANY_KEY : key]);
    };
    // With the object itself as the target, a frozen object's fields could not be swapped for views.
    return new Proxy(isArray ? [] : {}, {
      get: (_, key, view) => {
        note(key);
        const getter = getterOf(object, key);
        if (getter && !isPlainGetter(String(key), getter)) return (this.view(getter) as Callable).call(view);
        const value: unknown = Reflect.get(object, key);
        const needsSlots = isSlotted && key !== "constructor" && typeof value === "function" && isNative(value);
        return needsSlots && !MUTATORS.has(value) ? this.#slotMethod(object, key, value as Callable) : this.view(value);
      },
      has: (_, key) => {
        note(key);
        return key in object;
      },
      ownKeys: () => {
        note(ANY_KEY);
        return Reflect.ownKeys(object);
      },
      getOwnPropertyDescriptor: (_, key) => {
        note(key);
        const found = Object.getOwnPropertyDescriptor(object, key);
        const configurable = !(isArray && key === "length");
        return found && { value: this.view(found.value), enumerable: found.enumerable, configurable, writable: true };
      },
      getPrototypeOf: () => Object.getPrototypeOf(object),
      set: impure,
      defineProperty: impure,
      deleteProperty: impure,
    });
  }

  /** The methods of a Set or Map do not run on a proxy. Those that list it run on a copy that holds views. */
  #slotMethod(object: object, key: PropertyKey, method: Callable): Callable {
    const view = (value: unknown): unknown => this.view(value);
    return (...args) => {
      const isLookup = key === "has" || key === "get";
      if (!isLookup && types.isSet(object)) return method.apply(new Set(Array.from(object, view)), args);
      if (!isLookup && types.isMap(object))
        return method.apply(new Map(Array.from(object, ([k, v]) => [view(k), view(v)])), args);
      return view(
        method.apply(
          object,
          args.map((arg) => this.#original(arg)),
        ),
      );
    };
  }
}
