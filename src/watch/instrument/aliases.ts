import { isFunction } from "../../../grammars/javascript/names.js";
import { child, closest, type Node, ofType } from "../../syntax/tree.js";
import { contains } from "../../text/spans.js";
import { closure, type Flow, functionAround, isChoice, isExported, returnsDirectly } from "./flow.js";
import { argumentsOf, dressed, isAccess, parametersOf, partsOf, writerOf } from "./script.js";
import type { Subjects } from "./types.js";

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** The methods of arrays, Sets and Maps, by what they do with their receiver. */
const KEEP_IT = words(
  "push pop shift unshift splice slice concat join at indexOf lastIndexOf includes has get delete clear keys values entries",
);
const RETURN_IT = words("sort reverse fill copyWithin add set");
const PASS_IT_THIRD = words("forEach map flatMap filter some every find findIndex findLast findLastIndex");

const COLLECTIONS = words("Array Set Map WeakSet WeakMap");
const onlyLooks = ofType("expression_statement", "unary_expression", "if_statement", "while_statement", "do_statement");
const isLoop = ofType("for_statement", "for_in_statement", "while_statement", "do_statement");

/**
 * The alias analysis. A query reaches an object only through a field or a collection, so it cannot reach an array,
 * Set, Map or plain object that is made in this file and lives only in variables and private fields.
 */
export class Aliases {
  readonly #flow: Flow;
  readonly #subjects: Subjects;
  readonly #confined = new Map<Node, boolean>();

  constructor(flow: Flow, subjects: Subjects) {
    this.#flow = flow;
    this.#subjects = subjects;
  }

  /** Whether no query can reach the value of `target` while `update` runs. */
  isOutOfReach(target: Node, update: Node): boolean {
    const origins = this.#flow.originsOf(target);
    if (!origins?.every((origin) => this.#kindOf(origin))) return false;
    return origins.every((origin) => this.#isConfined(origin)) || this.#isStillFresh(target, origins, update);
  }

  #kindOf(origin: Node): "collection" | "record" | "nothing" | undefined {
    if (origin.type === "null" || origin.type === "undefined") return "nothing";
    const builtIn = this.#flow.script.freeName(child(origin, "constructor")) ?? "";
    if (this.#subjects.classes.has(builtIn)) return undefined;
    if (origin.type === "array" || COLLECTIONS.has(builtIn)) return "collection";
    if (origin.type !== "object" || this.#subjects.mayBeInExtent(origin)) return undefined;
    // An accessor, its own or inherited, is handed the object as `this`.
    const hasAccessors = partsOf(origin).some(
      (part) => part.type === "method_definition" || this.#flow.script.textOf(child(part, "key")).includes("__proto__"),
    );
    return hasAccessors ? undefined : "record";
  }

  #isConfined(origin: Node): boolean {
    if (!this.#confined.has(origin)) {
      const kind = this.#kindOf(origin);
      const reached = closure(origin, (node) => this.#onwardFrom(node, kind === "collection"));
      this.#confined.set(origin, kind === "nothing" || reached !== undefined);
    }
    return this.#confined.get(origin) as boolean;
  }

  /** As in `const found = []; found.push(x); return found`: the object does get out, but only after the update. */
  #isStillFresh(target: Node, [origin, ...others]: readonly Node[], update: Node): boolean {
    const declarator = origin?.parent;
    const cell = this.#flow.cellOf(target);
    if (!origin || others.length > 0 || !cell || cell !== this.#flow.cellOf(child(declarator, "name"))) return false;
    const home = functionAround(origin);
    if (!home || functionAround(update) !== home || declarator?.parent?.type !== "lexical_declaration") return false;
    const repeats = (node: Node): boolean => {
      const loop = closest(update, (outer) => isLoop(outer) && contains(outer, node));
      return loop !== undefined && !contains(child(loop, "body") as Node, origin);
    };
    const isCollection = this.#kindOf(origin) === "collection";
    return cell.uses.every((use) => {
      const isLater = use.start >= update.end && functionAround(use) === home && !repeats(use);
      // The right side of a destructuring runs first, though it is written last.
      return (isLater && !isInPattern(update)) || closure(use, (node) => this.#onwardFrom(node, isCollection));
    });
  }

  /** The expressions that take on the value of `node`, or undefined if it may be stored where a query can look. */
  #onwardFrom(node: Node, isCollection: boolean): readonly Node[] | undefined {
    const { field } = node;
    const parent = node.parent as Node;
    if (isAccess(parent)) return field === "object" ? this.#afterAccess(parent, isCollection) : [];
    if (onlyLooks(parent) || (writerOf(node) && parent.type === "assignment_expression")) return [];
    switch (parent.type) {
      case "parenthesized_expression":
      case "sequence_expression":
      case "ternary_expression":
        return [parent];
      case "binary_expression":
        if (isChoice(parent)) return [parent];
        return isCollection || /^([=!]==|in)$/.test(child(parent, "operator")?.type ?? "") ? [] : undefined;
      case "for_in_statement":
      case "spread_element":
        return isCollection && field !== "left" ? [] : undefined;
      case "variable_declarator":
        return this.#readsOf(child(parent, "name"));
      case "field_definition":
        return this.#readsOf(child(parent, "property"));
      case "assignment_pattern":
        return this.#readsOf(child(parent, "left"));
      case "assignment_expression":
        return this.#readsOf(child(parent, "left"))?.concat(parent);
      case "arguments":
        return this.#asArgument(node, parent.parent as Node);
      case "return_statement":
      case "arrow_function": {
        const code = functionAround(node);
        return code && returnsDirectly(code) ? this.#flow.callsOf(code) : undefined;
      }
      default:
        return undefined;
    }
  }

  #afterAccess(access: Node, isCollection: boolean): readonly Node[] | undefined {
    const name = this.#flow.script.propertyOf(access);
    const { field, parent: call } = dressed(access);
    if (field !== "function" || !call) {
      const replacesMethod = writerOf(access) && name !== undefined && name !== "length" && isCollection;
      return replacesMethod || name === "__proto__" ? undefined : [];
    }
    if (!isCollection || name === undefined) return undefined;
    if (KEEP_IT.has(name)) return [];
    if (RETURN_IT.has(name)) return [call];
    const [callback] = argumentsOf(call);
    const ignoresIt =
      callback?.type === "arrow_function" &&
      parametersOf(callback).length < 3 &&
      parametersOf(callback).every(({ type }) => type !== "rest_pattern");
    return PASS_IT_THIRD.has(name) && ignoresIt ? [] : undefined;
  }

  #asArgument(argument: Node, call: Node): readonly Node[] | undefined {
    const code = this.#flow.definitionOf(child(call, "function"));
    if (!code || !isFunction(code) || !this.#flow.callsOf(code)) return undefined;
    const parameter = parametersOf(code)[argumentsOf(call).indexOf(argument)];
    return this.#readsOf(parameter?.type === "assignment_pattern" ? child(parameter, "left") : parameter);
  }

  #readsOf(name: Node | undefined): Node[] | undefined {
    const cell = this.#flow.cellOf(name);
    const isShared = cell?.declarations.some(
      (declaration) => isExported(declaration.name) && !functionAround(declaration.name),
    );
    return cell && !isShared ? this.#flow.mentionsOf(cell) : undefined;
  }
}

const isInPattern = ({ type }: Node): boolean => type.endsWith("_pattern") || type === "for_in_statement";
