import { backingField } from "../heap/getters.js";
import type { Schema } from "../heap/schema.js";
import { Aliases } from "./aliases.js";
import { Flow, hidesFlow } from "./flow.js";
import type { Script } from "./script.js";
import { is, keyName, type Node, type Of } from "./tree.js";
import { type Subjects, Types } from "./types.js";

export interface Analyses {
  readonly types: boolean;
  readonly aliases: boolean;
}

/** Decides which of a file's updates can affect a query: first by name, and then by the analyses that are on. */
export class Relevance implements Subjects {
  readonly classes: ReadonlySet<string>;
  readonly #types: Types | undefined;
  readonly #aliases: Aliases | undefined;
  /** For a private field, the getters that return it. */
  readonly #getters = new Map<string, string[]>();

  constructor(
    script: Script,
    private readonly schema: Schema,
    analyses: Analyses,
    private readonly spared: Record<keyof Analyses, number>,
  ) {
    this.classes = new Set(schema.extents.flatMap(({ className }) => className ?? []));
    const flow = (analyses.types || analyses.aliases) && !hidesFlow(script) ? new Flow(script) : undefined;
    this.#types = flow && analyses.types ? new Types(flow, this) : undefined;
    this.#aliases = flow && analyses.aliases ? new Aliases(flow, this) : undefined;
    for (const getter of script.nodes) {
      if (!is(getter, "MethodDefinition") || getter.kind !== "get") continue;
      const name = keyName(getter.key) ?? "";
      const backing = backingField(name, script.textOf(getter));
      if (backing?.startsWith("#")) this.#getters.set(backing, [...(this.#getters.get(backing) ?? []), name]);
    }
  }

  extentsOf({ properties }: Of<"ObjectExpression">): number | undefined {
    if (this.schema.extents.every(({ keys }) => keys.length === 0)) return 0;
    const keys = properties.map((part) => (is(part, "Property") ? keyName(part.key, part.computed) : undefined));
    return keys.includes(undefined) ? undefined : this.schema.literalKinds((key) => keys.includes(key));
  }

  /** The names under which queries see a write to `object.name`. None, if it cannot affect them. */
  fieldsWritten(object: Node, name: string, update: Node): string[] {
    const { fields, everything } = this.schema;
    const seenAs = name.startsWith("#")
      ? (this.#getters.get(name) ?? [])
      : [name, ...(/^_(.+)/.exec(name)?.slice(1) ?? [])];
    const read = seenAs.filter((field) => everything || fields.has(field));
    if (read.length === 0) return read;
    const ofAnyObject = everything || read.some((field) => fields.get(field)?.ofAnyObject);
    const byType = (types: Types): boolean => !ofAnyObject && types.isAmong(object, "inert", "collection", "record");
    return this.#isSpared(object, update, byType) ? [] : read;
  }

  /** Whether `object[key] = …` matters. Without a key, the write is to `length`. */
  writesElement(object: Node, key: Node | undefined, update: Node): boolean {
    const { fields, collections, everything } = this.schema;
    if (!collections && fields.size === 0) return false;
    const ofAnyObject = everything || [...fields.values()].some((field) => field.ofAnyObject);
    return !this.#isSpared(object, update, (types) => {
      if (everything) return false;
      const isIndex = key !== undefined && types.isAmong(key, "number");
      if (isIndex) return !collections || types.isAmong(object, "inert", "record");
      if (ofAnyObject) return types.isAmong(object, "inert");
      return collections
        ? types.isAmong(object, "inert", "record")
        : types.isAmong(object, "inert", "record", "collection");
    });
  }

  /** Whether a call that may be one of a built-in mutator matters. Without `object`, its receiver could be anything. */
  mutates(object: Node | undefined, call: Node): boolean {
    if (!this.schema.collections) return false;
    return !object || !this.#isSpared(object, call, (types) => types.isAmong(object, "inert", "string", "record"));
  }

  constructs(name: Node): boolean {
    if (this.classes.size === 0) return this.schema.everything;
    if (!this.#types || this.#types.instanceType(name) === "unknown") return true;
    this.spared.types++;
    return false;
  }

  #isSpared(object: Node, update: Node, byType: (types: Types) => boolean): boolean {
    if (this.#types && byType(this.#types)) this.spared.types++;
    else if (this.#aliases?.isOutOfReach(object, update)) this.spared.aliases++;
    else return false;
    return true;
  }
}
