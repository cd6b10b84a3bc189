import { getterOf, isPlainGetter } from "../heap/getters.js";
import { isObject } from "../heap/stamp.js";
import type { Place, Point, Site } from "../instrument/sites.js";
import type { Monitor } from "../runtime/monitor.js";
import { blameCaller } from "../runtime/stack.js";
import type { Advice } from "./vocabulary.js";

interface Update {
  readonly target: unknown;
  readonly name: PropertyKey;
  readonly value: unknown;
}

interface Event {
  readonly at: Place;
}

/** Finding the old value must neither throw nor run the program's code. */
function isQuietToRead(target: unknown, name: PropertyKey): boolean {
  const getter = isObject(target) ? getterOf(target, name) : undefined;
  return getter ? isPlainGetter(String(name), getter) : isObject(target);
}

/** Runs the code that rules have attached before, after or instead of calls and updates. */
export class Advisor {
  readonly #bySite = new Map<Site, readonly Advice[]>();
  /** Set while code that is attached before or after runs. What that calls is not advised in turn. */
  #isBusy = false;

  constructor(
    private readonly advice: readonly Advice[],
    private readonly monitor: Monitor,
    private readonly failed: (advice: Advice, error: unknown) => never,
  ) {}

  call(site: Site, target: unknown, args: unknown[], proceed: (args: unknown[]) => unknown): unknown {
    const [name] = site.names;
    const event = { target, name, args, at: { file: site.file, line: site.line } };
    return this.#run(this.#chosen("call", name, site), event, args, proceed);
  }

  update(site: Site, update: Update, readOld: () => unknown, proceed: (value: unknown) => unknown): unknown {
    const { target, name, value } = update;
    const chosen = this.#chosen("update", typeof name === "number" ? String(name) : name, site);
    if (chosen.length === 0) return proceed(value);
    const event = {
      target,
      name,
      value,
      old: isQuietToRead(target, name) ? readOld() : undefined,
      at: { file: site.file, line: site.line },
    };
    return this.#run(chosen, event, [value], ([given]) => proceed(given));
  }

  #chosen(kind: Point["kind"], name: PropertyKey | undefined, site: Site): Advice[] {
    if (this.#isBusy) return [];
    if (!this.#bySite.has(site))
      this.#bySite.set(
        site,
        this.advice.filter(({ point }) => point.isAt(site)),
      );
    return (this.#bySite.get(site) as Advice[]).filter(({ point }) => point.isFor(kind, name));
  }

  #run(
    chosen: readonly Advice[],
    event: Event,
    operands: unknown[],
    proceed: (operands: unknown[]) => unknown,
  ): unknown {
    const { cause } = this.monitor;
    /** The first `instead` is the outermost. What it throws is the program's to catch. */
    const from = (at: number, current: unknown[]): unknown => {
      const advice = chosen[at];
      if (!advice) return this.monitor.onBehalfOf(cause, () => proceed(current));
      if (advice.when !== "instead") return from(at + 1, current);
      const next = (...given: unknown[]): unknown => from(at + 1, given.length > 0 ? given : current);
      return this.monitor.onBehalfOf(event.at, () => advice.code(event, next));
    };
    for (const advice of chosen) if (advice.when === "before") this.#observe(advice, event);
    let result: unknown;
    try {
      result = from(0, operands);
    } catch (error) {
      throw blameCaller(error);
    }
    for (const advice of chosen) if (advice.when === "after") this.#observe(advice, { result, ...event } as Event);
    return result;
  }

  #observe(advice: Advice, event: Event): void {
    this.#isBusy = true;
    try {
      this.monitor.onBehalfOf(event.at, () => advice.code(event));
    } catch (error) {
      this.failed(advice, error);
    } finally {
      this.#isBusy = false;
    }
  }
}
