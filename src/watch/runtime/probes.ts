import { type Callable, MUTATORS } from "../heap/mutators.js";
import { isObject } from "../heap/stamp.js";
import { atTurnEnd } from "../heap/turn.js";
import type { Closures } from "../query/closures.js";
import type { Advisor } from "../rules/advisor.js";
import type { LinkedSite, Monitor } from "./monitor.js";
import { type Access, accessAt, propertyKey, Reference } from "./reference.js";

const { push } = Array.prototype;
const { call } = Function.prototype;

/** What rewritten code calls. `Rewriter` shows the form in which each probe appears. */
export class Probes {
  /** Temporaries of the rewritten code: an object and a key. */
  t: unknown;
  k: unknown;
  readonly #sites: readonly LinkedSite[];
  #isChainCut = false;
  #isClearingDue = false;

  constructor(
    private readonly monitor: Monitor,
    private readonly advisor: Advisor,
    private readonly closures: Closures,
  ) {
    this.#sites = monitor.sites;
  }

  closure(id: number, capture: () => object, code: Callable): Callable {
    return this.closures.note(id, capture, code);
  }

  made(site: number, object: object): object {
    this.monitor.constructed(this.#sites[site], object);
    return object;
  }

  /** A literal with spread or computed keys comes without its `kinds`. */
  literal(site: number, object: object, kinds?: number): object {
    const monitor = this.monitor;
    monitor.site = this.#sites[site];
    monitor.heap.evaluated(object, kinds ?? monitor.heap.schema.kindsOfLiteral(object));
    monitor.settle();
    return object;
  }

  wrote(site: number, object: unknown, result: unknown): unknown {
    if (!this.#isClearingDue) this.#clearAtTurnEnd();
    if (isObject(object)) this.monitor.wrote(this.#sites[site] as LinkedSite, object);
    return result;
  }

  /** Like a class field, a default counts from the end of the `new`, unless a query has met the object already. */
  initialized(site: number, object: object, result: unknown): unknown {
    return this.monitor.heap.hasMetEarly(object) ? this.wrote(site, object, result) : result;
  }

  wroteEarly(site: number, object: object, result: unknown): unknown {
    const { monitor } = this;
    if (monitor.heap.hasMetEarly(object)) return this.wrote(site, object, result);
    monitor.site = this.#sites[site];
    monitor.heap.discover(object, undefined);
    monitor.settle();
    return result;
  }

  pushed(site: number, list: unknown[], result: unknown): unknown {
    if (!this.#isClearingDue) this.#clearAtTurnEnd();
    const monitor = this.monitor;
    // Any other `push` is the program's own, and tells of its updates itself.
    if (!monitor.heap.follows(list) || list.push !== push) return result;
    monitor.site = this.#sites[site];
    if (Array.isArray(list)) monitor.heap.appended(list, list[list.length - 1]);
    else monitor.heap.rewrote(list);
    monitor.settle();
    return result;
  }

  on(site: number, object: unknown, key: unknown): unknown {
    const matters = this.monitor.heap.concerns(object);
    this.k = matters ? "value" : key;
    return matters ? this.ref(site, object, key) : object;
  }

  ref(id: number, object: unknown, key: unknown): Reference {
    const site = this.#sites[id] as LinkedSite;
    return new Reference(this.monitor, this.advisor, site, object, key, accessAt(site));
  }

  closed(id: number, object: unknown, key: unknown, get: Access["get"], set: Access["set"]): Reference {
    return new Reference(this.monitor, this.advisor, this.#sites[id] as LinkedSite, object, key, { get, set });
  }

  remove(id: number, object: unknown, rawKey: unknown): boolean {
    const site = this.#sites[id] as LinkedSite;
    const [access, key] = [accessAt(site), propertyKey(rawKey)];
    if (!isObject(object)) return access.remove(object, key);
    const remove = (): boolean => this.monitor.assign(site, object, key, undefined, () => access.remove(object, key));
    if (!site.isAdvised) return remove();
    const old = (): unknown => access.get(object, key);
    return this.advisor.update(site, { target: object, name: key, value: undefined }, old, remove) !== false;
  }

  removeIfThere(site: number, object: unknown, key: unknown): boolean {
    return object === undefined || object === null || this.remove(site, object, key);
  }

  method(site: number, object: unknown, code: unknown): unknown {
    if (!this.#isClearingDue) this.#clearAtTurnEnd();
    const { original, standIn, isQuiet, isAdvised } = this.#sites[site] as LinkedSite;
    const isIdle =
      standIn !== undefined && original === code && isQuiet && !isAdvised && !this.monitor.heap.follows(object);
    const chosen = isIdle ? code : this.callee(site, code);
    this.t = object;
    return chosen;
  }

  methodIfThere(site: number, object: unknown, code: unknown): unknown {
    return code === undefined || code === null ? undefined : this.method(site, object, code);
  }

  /** Notes whether the `?.` after this value cuts its chain short. */
  head(value: unknown): unknown {
    this.#isChainCut = value === undefined || value === null;
    return value;
  }

  methodInChain(site: number, object: unknown, code: unknown): unknown {
    const isCut = this.#isChainCut;
    this.#isChainCut = false;
    return isCut ? undefined : this.method(site, object, code);
  }

  enter(site: number): void {
    for (const checkpoint of (this.#sites[site] as LinkedSite).checkpoints) checkpoint.depth++;
  }

  leave(site: number, levels: number): void {
    this.monitor.agenda.reached((this.#sites[site] as LinkedSite).checkpoints, levels);
    this.monitor.settle();
  }

  /** The function itself, or a stand-in if its calls must be seen or its `call` cannot be used. */
  callee(id: number, code: unknown): unknown {
    const site = this.#sites[id] as LinkedSite;
    if (site.standIn && site.original === code) return site.standIn;
    if (!site.isAdvised && typeof code === "function" && code.call === call && !MUTATORS.has(code)) return code;
    const standIn = this.#standIn(site, code);
    // A closure that a site remembered would keep its variables alive.
    if (MUTATORS.has(code)) [site.original, site.standIn] = [code, standIn];
    return standIn;
  }

  /** A bound mutator is called elsewhere, so it has no site. */
  borrowed(site: number, code: unknown): unknown {
    return MUTATORS.has(code) ? this.#mutator(this.#sites[site], code as Callable) : code;
  }

  #standIn(site: LinkedSite, code: unknown): Callable {
    const [{ monitor, advisor }, isMutator] = [this, MUTATORS.has(code)];
    if (isMutator && !site.isAdvised) return this.#mutator(site, code as Callable);
    return function (this: unknown, ...given: unknown[]): unknown {
      const run = (args: unknown[]): unknown => {
        if (typeof code !== "function") throw new TypeError(`${site.callee} is not a function`);
        return isMutator ? monitor.mutate(site, code as Callable, this, args) : Reflect.apply(code, this, args);
      };
      return site.isAdvised ? advisor.call(site, this, given, run) : run(given);
    };
  }

  #mutator(site: LinkedSite | undefined, method: Callable): Callable {
    const { monitor } = this;
    return function (this: unknown, ...args: unknown[]): unknown {
      return monitor.mutate(site, method, this, args);
    };
  }

  /** The temporary must not keep the last object alive. */
  #clearAtTurnEnd(): void {
    this.#isClearingDue = true;
    atTurnEnd(() => {
      this.t = undefined;
      this.#isClearingDue = false;
    });
  }
}
