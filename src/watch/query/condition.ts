import { UserError } from "../../report/errors.js";
import { editOf, print, replace, type Splice } from "../../text/edit.js";
import { MUTATOR_NAMES } from "../heap/mutators.js";
import { isObject } from "../heap/stamp.js";
import * as tree from "../instrument/tree.js";
import { is, type Node, operatorOf, optionalStep, propertyOf } from "../instrument/tree.js";
import type { Closure } from "./closures.js";
import type { Atom, Formula, Key, Membership, Path, Root } from "./formula.js";
import { lenientRead, membershipAtom, strictRead } from "./formula.js";
import { isConstant, isExtentMember, type Variable } from "./plan.js";

/** What a condition is compiled against. */
export interface Context {
  readonly variables: readonly Variable[];
  constant(value: unknown): Root;
  /** The code for a function that is traced as it runs. */
  traced(source: string, closure: Closure): string;
}

/** The reads of an expression, and the splices that make code of it. */
interface Reads {
  readonly paths: Path[];
  readonly memberships: Membership[];
  readonly splices: Splice[];
}

/** Built-in functions that read no field of their arguments. */
const SHALLOW_FUNCTION = /^(Math\.\w+|Number(\.is\w+)?|Boolean|isNaN|isFinite|Array\.isArray|Object\.is)$/;
/** The methods that strings have and arrays lack. */
const isStringMethod = (name: string): boolean => name in String.prototype && !(name in Array.prototype);
/** How `indexOf` is compared to say that it found something, or did not. */
const FOUND = /^(!==?-1|>-1|>=0)$/;
const NOT_FOUND = /^(===?-1|<0)$/;

/**
 * Reads a function of a query's variables. What is made of paths, operators, `includes` and `has` is understood from
 * its text. Any other part is left to be traced as it runs.
 */
export class Condition {
  /** The paths that the parameter's pattern gives names to. */
  readonly #locals = new Map<string, Path>();
  /** The parameter, where it is a plain name for all the bindings. */
  readonly #bindings: string | undefined;
  /** Undefined if the function does more than return one expression. */
  readonly #result: Node | undefined;

  constructor(
    private readonly closure: Closure,
    private readonly context: Context,
  ) {
    const { node } = closure;
    const {
      params: [parameter, ...others],
      body,
    } = node;
    if (!tree.returnsDirectly(node)) throw new UserError("it is async or a generator");
    if (others.length > 0)
      throw new UserError("it takes one parameter, an object of the variables, as in ({ n, m }) =>");
    if (is(parameter, "Identifier")) this.#bindings = parameter.name;
    const isUnderstood = !parameter || this.#bindings !== undefined || this.#destructure(parameter, undefined);
    const [statement, ...more] = body.children;
    const returned = is(statement, "ReturnStatement") && more.length === 0 ? statement.children[0] : undefined;
    if (isUnderstood) this.#result = is(body, "BlockStatement") ? returned : body;
    this.#refuseEffects(body);
  }

  formula(): Formula {
    const { script, node } = this.closure;
    return this.#result ? this.#formulaOf(this.#result) : this.#traced(script.textOf(node));
  }

  /** For a function that only picks a nested field. */
  path(): Path | undefined {
    return this.#result && this.#pathOf(this.#result);
  }

  #step(owner: Path | undefined, name: string): Path {
    if (owner) return { root: owner.root, fields: [...owner.fields, name] };
    const { variables } = this.context;
    const root = variables.find(({ label }) => label === name);
    if (!root)
      throw new UserError(`"${name}" is not among its variables (${variables.map(({ label }) => label).join(", ")})`);
    return { root, fields: [] };
  }

  #destructure(pattern: Node, owner: Path | undefined): boolean {
    if (is(pattern, "Identifier") && owner) return Boolean(this.#locals.set(pattern.name, owner));
    const isUnderstood = (part: Node): boolean => {
      const name = is(part, "Property") && tree.keyName(part.key, part.computed);
      return is(part, "Property") && typeof name === "string" && this.#destructure(part.value, this.#step(owner, name));
    };
    return is(pattern, "ObjectPattern") && pattern.properties.every(isUnderstood);
  }

  #refuseEffects(body: Node): void {
    for (const access of tree.nodesIn(body).filter((node) => is(node, "MemberExpression"))) {
      const mutates = access.field === "callee" && MUTATOR_NAMES.has(propertyOf(access) ?? "");
      if ((mutates || tree.writerOf(access)) && this.#pathOf(access.object))
        throw new UserError(`it is not pure: ${this.closure.script.textOf(access.parent)} changes an object`);
    }
  }

  #formulaOf(node: Node): Formula {
    const operator = operatorOf(node);
    const operands = operator ? node.children : [];
    if (operator === "!") return { kind: "not", part: this.#formulaOf(operands[0] as Node) };
    if (operator === "&&" || operator === "||") {
      return { kind: operator === "&&" ? "and" : "or", parts: operands.map((part) => this.#formulaOf(part)) };
    }
    const [left, right] = operands.map((operand) => this.#pathOf(operand));
    if (left && right && /^[=!]==?$/.test(operator)) {
      // `==` is identity too when one side is an object.
      const isIdentity = operator.length === 3 || [left, right].some(isExtentMember);
      const atom = { ...this.#atomOf(node), join: isIdentity ? { kind: "equal" as const, left, right } : undefined };
      return operator.startsWith("=") ? atom : { kind: "not", part: { ...atom, code: `!(${atom.code})` } };
    }
    const [first, second] = operator === "===" ? operands.map((operand) => this.#keyOf(operand)) : [];
    if (first && second && first.root !== second.root)
      return { ...this.#atomOf(node), join: { kind: "keys", keys: [first, second] } };
    const test = `${operator}${this.closure.script.textOf(operands[1])}`;
    const searched =
      FOUND.test(test) || NOT_FOUND.test(test) ? this.#membershipOf(operands[0] as Node, "indexOf") : undefined;
    if (searched) return FOUND.test(test) ? searched : { kind: "not", part: searched };
    return this.#membershipOf(node, "includes", "has") ?? this.#searchOf(node) ?? this.#atomOf(node);
  }

  #keyOf(node: Node): Key | undefined {
    const reads: Reads = { paths: [], memberships: [], splices: [] };
    if (!this.#gather(node, reads) || reads.memberships.length > 0) return undefined;
    const [root, ...others] = new Set(reads.paths.filter((path) => !isConstant(path)).map((path) => path.root));
    if (!root?.isVariable || others.length > 0) return undefined;
    return { root, code: print(this.closure.script.text, editOf(reads.splices), node) };
  }

  /** `list.some((item) => item === m)` is `list.includes(m)`, where `m` is sure to be an object. */
  #searchOf(call: Node): Atom | undefined {
    if (!is(call, "CallExpression") || propertyOf(call.callee) !== "some" || optionalStep(call)) return undefined;
    const [code] = call.arguments;
    if (!is(code, "ArrowFunctionExpression") || operatorOf(code.body) !== "===" || code.async) return undefined;
    const [item, ...more] = code.params;
    const [other, ...rest] = code.body.children.filter((side) => tree.keyName(side, false) !== tree.keyName(item));
    if (!is(item, "Identifier") || rest.length + more.length > 0) return undefined;
    const [collection, member] = [this.#pathOf(call.callee.children[0]), this.#pathOf(other)];
    return collection && member && isExtentMember(member) ? membershipAtom(collection, member) : undefined;
  }

  #membershipOf(call: Node, ...methods: readonly string[]): Atom | undefined {
    if (!is(call, "CallExpression") || !methods.includes(propertyOf(call.callee) ?? "")) return undefined;
    const [argument, ...others] = call.arguments;
    const [collection, member] = [this.#pathOf(call.callee.children[0]), this.#pathOf(argument)];
    if (!collection || !member || others.length > 0 || optionalStep(argument as Node)) return undefined;
    const atom = membershipAtom(collection, member);
    if (methods.includes("indexOf")) {
      // Unlike `includes`, it finds neither NaN nor a hole.
      const [list, item] = [strictRead(collection), strictRead(member)];
      const code = `${atom.code} && ($isObject(${item}) || ${list}.indexOf(${item}) >= 0)`;
      return optionalStep(call) ? undefined : { ...atom, code };
    }
    return optionalStep(call)
      ? { ...atom, code: `${lenientRead(collection)} == null ? undefined : ${atom.code}` }
      : atom;
  }

  #atomOf(node: Node): Atom {
    const { script, node: code } = this.closure;
    const reads: Reads = { paths: [], memberships: [], splices: [] };
    if (!this.#gather(node, reads)) {
      return this.#traced(`(${script.textOf(code.params[0])}) => (${script.textOf(node)})`);
    }
    const { paths, memberships, splices } = reads;
    return { kind: "atom", code: print(script.text, editOf(splices), node), paths, memberships };
  }

  #traced(source: string): Atom {
    return {
      kind: "atom",
      code: this.context.traced(source, this.closure),
      paths: [],
      memberships: [],
      isTraced: true,
    };
  }

  /** Adds what an expression reads to `reads`, and says whether that is sure to be all. */
  #gather(node: Node, reads: Reads): boolean {
    const { script } = this.closure;
    const all = (parts: readonly Node[]): boolean => parts.every((part) => this.#gather(part, reads));
    if (is(node, "Literal") || this.#isGlobal(node)) return true;
    const path = this.#pathOf(node);
    if (path) {
      reads.paths.push(path);
      reads.splices.push(replace(node, optionalStep(node) ? lenientRead(path) : strictRead(path)));
      return true;
    }
    const membership = this.#membershipOf(node, "includes", "has");
    if (membership) {
      reads.paths.push(...membership.paths);
      reads.memberships.push(...membership.memberships);
      reads.splices.push(replace(node, `(${membership.code})`));
      return true;
    }
    if (is(node, "BinaryExpression", "LogicalExpression", "UnaryExpression", "ConditionalExpression"))
      return operatorOf(node) !== "in" && all(node.children);
    if (!is(node, "CallExpression") || !all(node.arguments)) return false;
    const { callee } = node;
    if (this.#isGlobal(callee)) return SHALLOW_FUNCTION.test(script.textOf(callee));
    if (!is(callee, "MemberExpression")) return false;
    return (isStringMethod(propertyOf(callee) ?? "") || "regex" in callee.object) && this.#gather(callee.object, reads);
  }

  #isGlobal(node: Node): boolean {
    const name = this.closure.script.freeName(propertyOf(node) === undefined ? node : node.children[0]);
    return name !== undefined && !this.closure.captured.has(name);
  }

  #pathOf(node: Node | undefined): Path | undefined {
    const { script, captured, node: code } = this.closure;
    const text = script.textOf(node);
    const isParameter = (name: Node | undefined): boolean =>
      script.cellOf(name)?.declarations.some(({ end }) => end <= code.body.start) === true;
    const fixed = (value: unknown): Path => ({ root: this.context.constant(value), fields: [] });
    if (is(node, "Literal")) return isObject(node.value) ? undefined : fixed(node.value);
    if (isParameter(node)) return this.#locals.get(text);
    if (script.freeName(node) !== undefined)
      return captured.has(text) || text === "undefined" ? fixed(captured.get(text)) : undefined;
    const [object, name] = [node?.children[0], propertyOf(node)];
    if (name === undefined) return undefined;
    if (isParameter(object) && script.textOf(object) === this.#bindings) return this.#step(undefined, name);
    const owner = this.#pathOf(object);
    return owner && this.#step(owner, name);
  }
}
