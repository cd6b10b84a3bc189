import type { Flow } from "./flow.js";
import { closest, is, isClass, keyName, type Node, nameOf, type Of } from "./tree.js";

/**
 * What a value can be, as far as it matters to a query:
 * - `number`, `string`, and `inert` for other primitives and built-ins such as typed arrays;
 * - `collection`: an Array, Set or Map that is in no extent;
 * - `record`: any other object that is in no extent;
 * - `unknown`.
 */
export type Type = "number" | "string" | "inert" | "collection" | "record" | "unknown";

export const COLLECTION = /^(Array|(Weak)?(Set|Map))$/;
const INERT = /^(\w+\d+(Clamped)?Array|ArrayBuffer|DataView|RegExp|Date|Promise)$/;
const ARITHMETIC = /^(\+\+|--|~|([-*/%&|^]|\*\*|<<|>>>?)=?)$/;
/** How deep sums within sums, and classes above classes, are followed. */
const DEEPEST = { sums: 3, classes: 20 };

/** What the analyses must know of the rules. */
export interface Subjects {
  readonly classes: ReadonlySet<string>;
  /** The bits of a literal's extents, or undefined if only running it can tell. */
  extentsOf(literal: Of<"ObjectExpression">): number | undefined;
}

/** The type analysis: the types of an expression are those of its origins. */
export class Types {
  /** A file that changes prototypes can turn any object into a member of an extent. */
  readonly #changesPrototypes: boolean;
  /** The sums whose operands are being typed. In `i = i + 1`, the sum adds nothing to what `i` can be. */
  readonly #open = new Set<Node>();

  constructor(
    private readonly flow: Flow,
    private readonly subjects: Subjects,
  ) {
    this.#changesPrototypes = /setPrototypeOf|__proto__/.test(flow.script.text);
  }

  /** Whether the value of `expression` is sure to have one of these types. */
  isAmong(expression: Node, ...types: readonly Type[]): boolean {
    const sure = this.#changesPrototypes ? types.filter((type) => type !== "record" && type !== "collection") : types;
    return this.flow.originsOf(expression)?.every((origin) => sure.includes(this.#typeOf(origin))) ?? false;
  }

  /** The type of what `new` makes of the class that `name` stands for. */
  instanceType(name: Node, depth = 0): Type {
    const builtIn = this.flow.script.freeName(name);
    if (builtIn === undefined) return this.#classType(this.flow.definitionOf(name), depth);
    if (this.subjects.classes.has(builtIn)) return "unknown";
    if (COLLECTION.test(builtIn)) return "collection";
    if (INERT.test(builtIn)) return "inert";
    return builtIn.endsWith("Error") && builtIn in globalThis ? "record" : "unknown";
  }

  #typeOf(origin: Node): Type {
    const { script } = this.flow;
    if (is(origin, "Literal"))
      return (["number", "string"] as const).find((type) => typeof origin.value === type) ?? "inert";
    if (is(origin, "TemplateLiteral")) return "string";
    if (is(origin, "ArrayExpression")) return "collection";
    if (is(origin, "ObjectExpression")) return this.subjects.extentsOf(origin) === 0 ? "record" : "unknown";
    if (is(origin, "NewExpression")) return this.instanceType(origin.callee);
    if (is(origin, "ThisExpression")) return this.#ownType(origin);
    if (is(origin, "CallExpression") && is(origin.callee, "MemberExpression"))
      return script.freeName(origin.callee.object) === "Math" ? "number" : "unknown";
    if (!("operator" in origin)) return script.freeName(origin) === "undefined" ? "inert" : "unknown";
    if (ARITHMETIC.test(origin.operator) || this.#open.has(origin)) return "number";
    if (!origin.operator.startsWith("+") || this.#open.size > DEEPEST.sums) return "unknown";
    this.#open.add(origin);
    const isSum = is(origin, "UnaryExpression") || origin.children.every((part) => this.isAmong(part, "number"));
    this.#open.delete(origin);
    return isSum ? "number" : "unknown";
  }

  /** Only `class` fixes an instance's prototypes, and only a constructor that returns nothing gives that instance. */
  #classType(definition: Node | undefined, depth: number): Type {
    if (!isClass(definition) || depth > DEEPEST.classes) return "unknown";
    const maker = definition.body.body.find((member) => "key" in member && keyName(member.key) === "constructor");
    if (this.subjects.classes.has(nameOf(definition) ?? "") || /\breturn\b/.test(this.flow.script.textOf(maker)))
      return "unknown";
    return definition.superClass ? this.instanceType(definition.superClass, depth + 1) : "record";
  }

  /** `this` is known in the constructor of a class that is only ever instantiated, and so has no subclass. */
  #ownType(self: Node): Type {
    const method = closest(self, (node) => is(node, "ClassBody", "FunctionExpression", "FunctionDeclaration"))?.parent;
    const definition = is(method, "MethodDefinition") && method.kind === "constructor" && method.parent?.parent;
    const uses = definition ? this.flow.usesOf(definition) : undefined;
    const isFinal = uses?.every(({ field, parent }) => field === "callee" && is(parent, "NewExpression"));
    return definition && isFinal ? this.#classType(definition, 0) : "unknown";
  }
}
