import { contains } from "../../text/spans.js";
import { closure, type Flow, isExported } from "./flow.js";
import * as tree from "./tree.js";
import { is, type Node } from "./tree.js";
import { COLLECTION, type Subjects } from "./types.js";

/** The methods of arrays, Sets and Maps, by what they do with their receiver. */
const KEEP_IT =
  /^(push|pop|(un)?shift|sp?lice|concat|join|at|(lastI|i)ndexOf|includes|has|get|delete|clear|keys|values|entries)$/;
const RETURN_IT = /^(sort|reverse|fill|copyWithin|add|set)$/;
const PASS_IT_THIRD = /^(forEach|map|flatMap|filter|some|every|find(Last)?(Index)?)$/;

const ONLY_LOOKS = /^(UnaryExpression|(Expression|If|While|DoWhile)Statement)$/;
const LOOPS = ["ForStatement", "ForInStatement", "ForOfStatement", "WhileStatement", "DoWhileStatement"] as const;

/**
 * The alias analysis. A query reaches an object only through a field or a collection, so it cannot reach an array,
 * Set, Map or plain object that is made in this file and lives only in variables and private fields.
 */
export class Aliases {
  readonly #confined = new Map<Node, boolean>();

  constructor(
    private readonly flow: Flow,
    private readonly subjects: Subjects,
  ) {}

  /** Whether no query can reach the value of `target` while `update` runs. */
  isOutOfReach(target: Node, update: Node): boolean {
    const origins = this.flow.originsOf(target);
    if (!origins?.every((origin) => this.#kindOf(origin))) return false;
    return origins.every((origin) => this.#isConfined(origin)) || this.#isStillFresh(target, origins, update);
  }

  #kindOf(origin: Node): "collection" | "record" | "nothing" | undefined {
    const { script } = this.flow;
    if ((is(origin, "Literal") && origin.raw === "null") || script.freeName(origin) === "undefined") return "nothing";
    const builtIn = (is(origin, "NewExpression") && script.freeName(origin.callee)) || "";
    if (this.subjects.classes.has(builtIn)) return undefined;
    if (is(origin, "ArrayExpression") || COLLECTION.test(builtIn)) return "collection";
    if (!is(origin, "ObjectExpression") || this.subjects.extentsOf(origin) !== 0) return undefined;
    // An accessor, its own or inherited, is handed the object as `this`.
    const isPlain = (part: Node): boolean => !tree.isMethod(part) && tree.keyName(part) !== "__proto__";
    return origin.properties.every(({ children }) => children.every(isPlain)) ? "record" : undefined;
  }

  /** Whether the value of `origin`, from the expression `start` on, is stored nowhere that a query can look. */
  #staysIn(origin: Node, start: Node): boolean {
    const kind = this.#kindOf(origin);
    return kind === "nothing" || closure(start, (node) => this.#onwardFrom(node, kind === "collection")) !== undefined;
  }

  #isConfined(origin: Node): boolean {
    if (!this.#confined.has(origin)) this.#confined.set(origin, this.#staysIn(origin, origin));
    return this.#confined.get(origin) as boolean;
  }

  /** As in `const found = []; found.push(x); return found`: the object does get out, but only after the update. */
  #isStillFresh(target: Node, [origin, ...others]: readonly Node[], update: Node): boolean {
    const [declarator, cell, home] = [origin?.parent, this.flow.cellOf(target), tree.functionAround(update)];
    if (!origin || others.length > 0 || !is(declarator, "VariableDeclarator") || !home) return false;
    const isLexical = is(declarator.parent, "VariableDeclaration") && declarator.parent.kind !== "var";
    if (!cell || cell !== this.flow.cellOf(declarator.id) || !isLexical || tree.functionAround(origin) !== home)
      return false;
    const repeats = (node: Node): boolean => {
      const loop = tree.closest(update, (outer) => is(outer, ...LOOPS) && contains(outer, node));
      return is(loop, ...LOOPS) && !contains(loop.body, origin);
    };
    // The right side of a destructuring runs first, though it is written last.
    const isLater = (use: Node): boolean =>
      tree.isExpression(update) && use.start >= update.end && tree.functionAround(use) === home && !repeats(use);
    return cell.uses.every((use) => isLater(use) || this.#staysIn(origin, use));
  }

  /** The expressions that take on the value of `node`, or undefined if it may be stored where a query can look. */
  #onwardFrom(node: Node, isCollection: boolean): readonly Node[] | undefined {
    const { field, parent } = node;
    if (is(parent, "MemberExpression")) return field === "object" ? this.#afterAccess(parent, isCollection) : [];
    if (ONLY_LOOKS.test(parent?.type ?? "") || (field === "left" && tree.operatorOf(parent) === "=")) return [];
    if (is(parent, "SequenceExpression", "ConditionalExpression", "LogicalExpression")) return [parent];
    if (is(parent, "BinaryExpression")) return isCollection || /^([=!]==|in)$/.test(parent.operator) ? [] : undefined;
    if (is(parent, "ForInStatement", "ForOfStatement", "SpreadElement"))
      return isCollection && field !== "left" ? [] : undefined;
    if (is(parent, "VariableDeclarator", "PropertyDefinition", "AssignmentPattern"))
      return this.#readsOf(parent.children[0]);
    if (is(parent, "AssignmentExpression") && parent.operator === "=")
      return this.#readsOf(parent.left)?.concat(parent);
    if (is(parent, "CallExpression") && field === "arguments") {
      const code = this.flow.definitionOf(parent.callee);
      if (!tree.isFunction(code) || !this.flow.callsOf(code)) return undefined;
      const parameter = code.params[(parent.arguments as Node[]).indexOf(node)];
      return this.#readsOf(is(parameter, "AssignmentPattern") ? parameter.left : parameter);
    }
    const code = is(parent, "ReturnStatement", "ArrowFunctionExpression") ? tree.functionAround(node) : undefined;
    return code && tree.returnsDirectly(code) ? this.flow.callsOf(code) : undefined;
  }

  #afterAccess(access: Node, isCollection: boolean): readonly Node[] | undefined {
    const [name, call] = [tree.propertyOf(access), access.parent];
    if (access.field !== "callee" && access.field !== "tag") {
      const replacesMethod = tree.writerOf(access) && name !== undefined && name !== "length" && isCollection;
      return replacesMethod || name === "__proto__" ? undefined : [];
    }
    if (!isCollection || name === undefined || !is(call, "CallExpression")) return undefined;
    if (KEEP_IT.test(name)) return [];
    if (RETURN_IT.test(name)) return [call];
    const [callback] = call.arguments;
    const ignoresIt =
      is(callback, "ArrowFunctionExpression") &&
      callback.params.every((each, at) => at < 2 && !is(each, "RestElement"));
    return PASS_IT_THIRD.test(name) && ignoresIt ? [] : undefined;
  }

  #readsOf(name: Node | undefined): Node[] | undefined {
    const cell = this.flow.cellOf(name);
    return cell?.declarations.some(isExported) ? undefined : cell?.uses;
  }
}
