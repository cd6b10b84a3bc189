import type { Callable } from "../heap/mutators.js";
import { isObject } from "../heap/stamp.js";
import type { Monitor } from "./monitor.js";
import { propertyKey } from "./reference.js";
import { blameCaller } from "./stack.js";

type Watcher = (original: Callable, args: unknown[]) => unknown;

const { apply, ownKeys } = Reflect;
const isEnumerable = Object.prototype.propertyIsEnumerable;

/** For each proxy, the built-in function that it stands for. */
const replaced = new WeakMap<object, Callable>();

/** A proxy has the function's name and length. */
function replace(owner: object, name: string, trap: ProxyHandler<Callable>["apply"]): void {
  const original = Reflect.get(owner, name) as Callable;
  const proxy = new Proxy(original, { apply: trap });
  replaced.set(proxy, original);
  Object.assign(owner, { [name]: proxy });
}

function intercept(owner: object, name: string, watcher: Watcher): void {
  const trap = (original: Callable, _: unknown, args: unknown[]): unknown => {
    try {
      return watcher(original, args);
    } catch (error) {
      throw blameCaller(error);
    }
  };
  replace(owner, name, trap);
}

/** Makes `Function.prototype.toString` show a function as it would be with no watch. */
export function showOriginals(originalOf: (code: string) => string): void {
  replace(Function.prototype, "toString", (toText, code) =>
    originalOf(apply(toText, replaced.get(code as object) ?? code, []) as string),
  );
}

/** Replaces the built-in functions that make or change objects, so that they are seen under any name and in any file. */
export function watchBuiltIns(monitor: Monitor): void {
  /** For a function whose first argument is the object that it changes. */
  const changing =
    (watcher: (run: () => unknown, target: object, args: unknown[]) => unknown): Watcher =>
    (original, args) => {
      const run = (): unknown => apply(original, undefined, args);
      return monitor.heap.concerns(args[0]) ? watcher(run, args[0], args) : run();
    };
  const keyIn = (args: unknown[]): PropertyKey => {
    args[1] = propertyKey(args[1]);
    return args[1] as PropertyKey;
  };
  const defines = changing((run, target, args) => {
    const key = keyIn(args);
    const value = key === "length" ? (args[2] as PropertyDescriptor | undefined)?.value : undefined;
    return monitor.assign(undefined, target, key, value, run);
  });

  intercept(Object, "defineProperty", defines);
  intercept(Reflect, "defineProperty", defines);
  intercept(Reflect, "deleteProperty", defines);
  intercept(Reflect, "set", (original, args) => {
    const receiver = args.length > 3 ? args[3] : args[0];
    const run = (): unknown => apply(original, undefined, args);
    return monitor.heap.concerns(receiver) ? monitor.assign(undefined, receiver, keyIn(args), args[2], run) : run();
  });

  /** Runs one step for each enumerable key. It is one statement, so the rules act only when all are done. */
  const forEachKey = (sources: readonly unknown[], step: (key: PropertyKey, value: unknown) => void): void =>
    monitor.agenda.atOnce(() => {
      for (const source of sources.map(Object)) {
        for (const key of ownKeys(source)) if (isEnumerable.call(source, key)) step(key, source[key]);
      }
    });
  const assigns = changing((_, target, [, ...sources]) => {
    forEachKey(sources, (key, value) =>
      monitor.assign(undefined, target, key, value, () => {
        (target as Record<PropertyKey, unknown>)[key] = value;
      }),
    );
    return target;
  });
  const definesAll = changing((run, target, [, descriptors]) => {
    if (!isObject(descriptors)) return run();
    forEachKey([descriptors], (key, descriptor) => Object.defineProperty(target, key, descriptor as object));
    return target;
  });
  intercept(Object, "assign", assigns);
  intercept(Object, "defineProperties", definesAll);

  intercept(Object, "create", (original, args) => {
    const object = apply(original, undefined, args) as object;
    monitor.heap.created(object);
    return object;
  });
  intercept(Reflect, "construct", (original, args) => {
    const object = apply(original, undefined, args) as object;
    // With a third argument it stands for `super()`, and the subclass's constructor goes on.
    if (args.length < 3) monitor.constructed(undefined, object);
    return object;
  });
}
