import { UserError } from "../../report/errors.js";
import { child, findAll, type Node } from "../../syntax/tree.js";
import { editOf, print, replace, type Splice } from "../../text/edit.js";
import { MUTATOR_NAMES } from "../heap/mutators.js";
import { isObject } from "../heap/stamp.js";
import { returnsDirectly } from "../instrument/flow.js";
import {
  argumentsOf,
  bare,
  isAccess,
  isReference,
  operatorOf,
  optionalStep,
  parametersOf,
  partsOf,
  writerOf,
} from "../instrument/script.js";
import type { Closure } from "./closures.js";
import {
  type Atom,
  type Formula,
  type Key,
  lenientRead,
  type Membership,
  membershipAtom,
  type Path,
  type Root,
  strictRead,
} from "./formula.js";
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

const LITERALS = ["number", "string", "true", "false", "null", "undefined", "regex"];
const OPERATIONS = ["binary_expression", "unary_expression", "ternary_expression", "parenthesized_expression"];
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
  readonly #closure: Closure;
  readonly #context: Context;
  /** The paths that the parameter's pattern gives names to. */
  readonly #locals = new Map<string, Path>();
  /** The parameter, where it is a plain name for all the bindings. */
  readonly #bindings: string | undefined;
  /** Undefined if the function does more than return one expression. */
  readonly #result: Node | undefined;

  constructor(closure: Closure, context: Context) {
    this.#closure = closure;
    this.#context = context;
    const { script, node } = closure;
    const [parameter, ...others] = parametersOf(node);
    if (!returnsDirectly(node)) throw new UserError("it is async or a generator");
    if (others.length > 0)
      throw new UserError("it takes one parameter, an object of the variables, as in ({ n, m }) =>");
    if (parameter?.type === "identifier") this.#bindings = script.textOf(parameter);
    const isUnderstood = !parameter || this.#bindings !== undefined || this.#destructure(parameter, undefined);
    const body = child(node, "body") as Node;
    const [statement, ...more] = partsOf(body);
    const returned = statement?.type === "return_statement" && more.length === 0 ? partsOf(statement)[0] : undefined;
    if (isUnderstood) this.#result = body.type === "statement_block" ? returned : body;
    this.#refuseEffects(body);
  }

  formula(): Formula {
    const { script, node } = this.#closure;
    return this.#result ? this.#formulaOf(this.#result) : this.#traced(script.textOf(node));
  }

  /** For a function that only picks a nested field. */
  path(): Path | undefined {
    return this.#result && this.#pathOf(this.#result);
  }

  #step(owner: Path | undefined, name: string): Path {
    if (owner) return { root: owner.root, fields: [...owner.fields, name] };
    const { variables } = this.#context;
    const root = variables.find(({ label }) => label === name);
    if (!root)
      throw new UserError(`"${name}" is not among its variables (${variables.map(({ label }) => label).join(", ")})`);
    return { root, fields: [] };
  }

  #destructure(pattern: Node, owner: Path | undefined): boolean {
    const { script } = this.#closure;
    if (isReference(pattern) && owner) this.#locals.set(script.textOf(pattern), owner);
    else if (pattern.type !== "object_pattern") return false;
    return partsOf(pattern).every((part) => {
      const key = child(part, "key") ?? part;
      return (
        key.type.includes("identifier") &&
        this.#destructure(child(part, "value") ?? part, this.#step(owner, script.textOf(key)))
      );
    });
  }

  #refuseEffects(body: Node): void {
    const { script } = this.#closure;
    for (const access of findAll(body, isAccess)) {
      const mutates = access.field === "function" && MUTATOR_NAMES.has(script.propertyOf(access) ?? "");
      if ((mutates || writerOf(access)) && this.#pathOf(child(access, "object") as Node)) {
        throw new UserError(`it is not pure: ${script.textOf(access.parent)} changes an object`);
      }
    }
  }

  #formulaOf(expression: Node): Formula {
    const node = bare(expression);
    const operator = operatorOf(node);
    const operands = partsOf(node);
    if (operator === "!") return { kind: "not", part: this.#formulaOf(operands[0] as Node) };
    if (operator === "&&" || operator === "||") {
      return { kind: operator === "&&" ? "and" : "or", parts: operands.map((part) => this.#formulaOf(part)) };
    }
    const [left, right] = operands.map((operand) => this.#pathOf(operand));
    if (left && right && /^[=!]==?$/.test(operator ?? "")) {
      // `==` is identity too when one side is an object.
      const isIdentity = operator?.length === 3 || [left, right].some(isExtentMember);
      const atom = { ...this.#atomOf(node), join: isIdentity ? { kind: "equal" as const, left, right } : undefined };
      return operator?.startsWith("=") ? atom : { kind: "not", part: { ...atom, code: `!(${atom.code})` } };
    }
    const [first, second] = operator === "===" ? operands.map((operand) => this.#keyOf(operand)) : [];
    if (first && second && first.root !== second.root)
      return { ...this.#atomOf(node), join: { kind: "keys", keys: [first, second] } };
    const test = `${operator}${this.#closure.script.textOf(operands[1])}`;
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
    return { root, code: print(this.#closure.script.text, editOf(reads.splices), node) };
  }

  /** `list.some((item) => item === m)` is `list.includes(m)`, where `m` is sure to be an object. */
  #searchOf(call: Node): Atom | undefined {
    const { script } = this.#closure;
    const [callee, [code]] = [child(call, "function"), argumentsOf(call)];
    if (script.propertyOf(callee) !== "some" || code?.type !== "arrow_function" || optionalStep(call)) return undefined;
    const [test, [item, ...more]] = [child(code, "body"), parametersOf(code)];
    const [other, ...rest] = partsOf(test).filter((side) => script.textOf(side) !== script.textOf(item));
    if (operatorOf(test) !== "===" || !returnsDirectly(code) || !other || rest.length + more.length > 0)
      return undefined;
    const [collection, member] = [this.#pathOf(child(callee, "object") as Node), this.#pathOf(other)];
    return collection && member && isExtentMember(member) ? membershipAtom(collection, member) : undefined;
  }

  #membershipOf(call: Node, ...methods: readonly string[]): Atom | undefined {
    const callee = child(call, "function");
    const [argument, ...others] = argumentsOf(call);
    if (!methods.includes(this.#closure.script.propertyOf(callee) ?? "") || !argument || others.length > 0)
      return undefined;
    const [collection, member] = [this.#pathOf(child(callee, "object") as Node), this.#pathOf(argument)];
    if (!collection || !member || optionalStep(argument)) return undefined;
    const atom = membershipAtom(collection, member);
    if (!optionalStep(call)) return atom;
    return methods.includes("indexOf")
      ? undefined
      : { ...atom, code: `${lenientRead(collection)} == null ? undefined : ${atom.code}` };
  }

  #atomOf(node: Node): Atom {
    const { script, node: code } = this.#closure;
    const reads: Reads = { paths: [], memberships: [], splices: [] };
    if (!this.#gather(node, reads)) {
      return this.#traced(`(${script.textOf(parametersOf(code)[0])}) => (${script.textOf(node)})`);
    }
    const { paths, memberships, splices } = reads;
    return { kind: "atom", code: print(script.text, editOf(splices), node), paths, memberships };
  }

  #traced(source: string): Atom {
    return {
      kind: "atom",
      code: this.#context.traced(source, this.#closure),
      paths: [],
      memberships: [],
      isTraced: true,
    };
  }

  /** Adds what an expression reads to `reads`, and says whether that is sure to be all. */
  #gather(node: Node, reads: Reads): boolean {
    const { script } = this.#closure;
    const all = (parts: readonly Node[]): boolean => parts.every((part) => this.#gather(part, reads));
    if (LITERALS.includes(node.type) || this.#isGlobal(node)) return true;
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
    if (OPERATIONS.includes(node.type)) return operatorOf(node) !== "in" && all(partsOf(node));
    const callee = child(node, "function");
    if (!callee || !all(argumentsOf(node))) return false;
    if (this.#isGlobal(callee)) return SHALLOW_FUNCTION.test(script.textOf(callee));
    const [object, method] = [child(callee, "object"), script.propertyOf(callee) ?? ""];
    return object !== undefined && (isStringMethod(method) || object.type === "regex") && this.#gather(object, reads);
  }

  #isGlobal(node: Node): boolean {
    const name = this.#closure.script.freeName(node.type === "member_expression" ? child(node, "object") : node);
    return name !== undefined && !this.#closure.captured.has(name);
  }

  #pathOf(expression: Node): Path | undefined {
    const { script, captured, node: code } = this.#closure;
    const node = bare(expression);
    const text = script.textOf(node);
    const isParameter = (name: Node): boolean =>
      name.type === "identifier" &&
      script
        .bindingOf(name)
        ?.declarations.some((declared) => declared.name.end <= (child(code, "body") as Node).start) === true;
    const fixed = (value: unknown): Path => ({ root: this.#context.constant(value), fields: [] });
    if (LITERALS.includes(node.type)) {
      const value: unknown = new Function(`return ${text}`)();
      return isObject(value) ? undefined : fixed(value);
    }
    if (isParameter(node)) return this.#locals.get(text);
    if (script.freeName(node) !== undefined) return captured.has(text) ? fixed(captured.get(text)) : undefined;
    const [object, name] = [child(node, "object"), script.propertyOf(node)];
    if (!object || name === undefined) return undefined;
    if (isParameter(object) && script.textOf(object) === this.#bindings) return this.#step(undefined, name);
    const owner = this.#pathOf(object);
    return owner && this.#step(owner, name);
  }
}
