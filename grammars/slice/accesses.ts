// What a draft's code changes: the variables and the properties that its assignments and its calls write.
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, placesOf } from "../../src/syntax/names.js";
import { child, closest, FILE, findAll, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall, isUpdate } from "../shared/expressions.js";
import { isConditional, isShortCircuit } from "../shared/logic.js";
import {
  ACCESSOR,
  bare,
  CONSTRUCTOR,
  calleeOf,
  hostOf,
  isAnyAssignment,
  isClass,
  isDiscarded,
  isDotted,
  isFunction,
  isIndexed,
  isRegistration,
  isReturn,
  isScopeStatement,
  lastNameOf,
  MUTATOR,
  nameOf,
  OBSERVER,
  receiverOf,
  SELF,
  subjectOf,
} from "./roles.js";

export interface Write {
  /** The assignment or the call. */
  readonly node: Node;
  /** A variable, or the name of a property. Properties are linked by name alone. */
  readonly target: Binding | string;
  /** The variable gets another value, or its value changes as a whole, or in one named field. */
  readonly kind: "value" | "whole" | "field";
  /** The variable through which the target is reached. */
  readonly root: Binding | undefined;
}

const isPattern = ({ type }: Node): boolean => /pattern/.test(type);
const isParameterList = ofType("formal_parameters", "parameters", "lambda_parameters", "parameter_list");

export const isParameter = (binding: Binding | undefined): boolean =>
  binding?.declarations.some(({ name }) => name.field === "parameter" || closest(name, isParameterList)) === true;

/** The name in `this[NAME]`, which stands for a property as a symbol does. */
export function ownKeyOf(selection: Node, draft: Draft): Node | undefined {
  const key = isIndexed(selection) ? namedChildren(selection).at(-1) : undefined;
  return key?.type === "identifier" && SELF.test(draft.textOf(subjectOf(selection))) ? key : undefined;
}

export class Accesses {
  /** The functions of the draft, by the name that calls them. A constructor goes by its class's. */
  readonly functions: ReadonlyMap<string, readonly Node[]>;
  readonly calls: readonly Node[];
  readonly writes: readonly Write[];
  readonly #outer = new Map<Binding, Binding>();

  constructor(
    readonly draft: Draft,
    nodes: readonly Node[],
  ) {
    const declared = nodes.filter(isFunction).flatMap((node) => this.namesOf(node).map((name) => ({ name, node })));
    const named = groupBy(declared, ({ name }) => name);
    this.functions = new Map(named.map((group) => [group[0]?.name as string, group.map(({ node }) => node)]));
    this.calls = nodes.filter(isCall);
    for (const name of nodes.filter(isScopeStatement).flatMap(namedChildren)) this.#linkToOuter(name);
    const direct = nodes.flatMap((node) => this.#directWrites(node));
    const escaping = direct.filter((write) => this.escapes(write));
    const hostsOf = (writes: readonly Write[]): Set<string> =>
      new Set(writes.map(({ node }) => this.calledNameOf(hostOf(node))).filter(Boolean));
    const changers = hostsOf(escaping);
    const argumentChangers = hostsOf(escaping.filter(({ root }) => isParameter(root) && !SELF.test(root?.name ?? "")));
    this.writes = [...direct, ...this.calls.flatMap((call) => this.#callWrites(call, changers, argumentChangers))];
  }

  /** Python's `global` makes a name that a function assigns to the module's. */
  #linkToOuter(name: Node): void {
    const inner = this.draft.names.of(name);
    const outer = this.draft.names.bindings.findLast(
      (other) => other !== inner && other.name === inner?.name && other.home && contains(other.home, name),
    );
    if (inner && outer) this.#outer.set(inner, outer);
  }

  canonical(binding: Binding): Binding {
    return this.#outer.get(binding) ?? binding;
  }

  variableOf(node: Node | undefined): Binding | undefined {
    const binding = node?.type.includes("identifier") ? this.draft.names.of(node) : undefined;
    return binding && this.canonical(binding);
  }

  calledNameOf(declared: Node): string {
    const name = declared.type === FILE ? "" : this.draft.textOf(nameOf(declared));
    const owner = CONSTRUCTOR.test(name) ? closest(declared, isClass) : undefined;
    return owner ? this.draft.textOf(nameOf(owner)) : name;
  }

  /** All the names that call a function, of which `a.plus = a.add = function…` has two. */
  namesOf(declared: Node): string[] {
    const names = [this.calledNameOf(declared)];
    for (let outer = declared.parent; outer?.field === "right" && isAnyAssignment(outer); outer = outer.parent)
      names.push(this.draft.textOf(nameOf(outer)));
    return names.filter(Boolean);
  }

  calleeNameOf(call: Node): string {
    return this.draft.textOf(calleeOf(call));
  }

  isFunctionName(node: Node | undefined): boolean {
    const owner = node?.type === "identifier" ? this.variableOf(node)?.declarations[0]?.name.parent : undefined;
    const isImported = this.isForeign(this.variableOf(node)) && this.functions.has(this.draft.textOf(node));
    return (
      isImported || (isFunction(owner) && !isParameter(this.variableOf(node))) || isFunction(child(owner, "value"))
    );
  }

  /** Whether a name stands for a module or a global, and not for a value of the program's own. */
  isForeign(binding: Binding | undefined): boolean {
    const declarator = closest(binding?.declarations[0]?.name, ofType("variable_declarator", "statement_block"));
    const isRequired = /^require\(/.test(this.draft.textOf(child(declarator, "value")).slice(0, "require(".length));
    return !binding || binding.declarations.length === 0 || binding.kind === "import" || isRequired;
  }

  /** Whether a write outlasts the call of the function that it lies in. */
  escapes({ node, root, kind }: Write): boolean {
    const host = hostOf(node);
    const isLocal = root?.declarations.some(({ name }) => contains(host, name)) === true;
    return host.type !== FILE && (!isLocal || (isParameter(root) && kind !== "value"));
  }

  /** The places whose values, or a part of them, a value may be. */
  #sourcesOf(value: Node | undefined): Node[] {
    const inner = bare(value);
    if (!inner) return [];
    if (isAnyAssignment(inner)) return ["left", "right"].flatMap((side) => this.#sourcesOf(child(inner, side)));
    if (isConditional(inner) || isShortCircuit(inner))
      return namedChildren(inner).flatMap((each) => (each.field === "condition" ? [] : this.#sourcesOf(each)));
    if (isCall(inner)) return ACCESSOR.test(this.calleeNameOf(inner)) ? this.#sourcesOf(receiverOf(inner)) : [];
    return isDotted(inner) || isIndexed(inner) || !this.isForeign(this.variableOf(inner)) ? [inner] : [];
  }

  /** The places that a variable is at some time another name for, or for a part of. To change its value changes theirs. */
  #aliasedBy(variable: Binding): Node[] {
    return placesOf(variable).flatMap(({ parent, field }) => {
      const isGiven =
        field === "left" ? isAnyAssignment(parent) : field === "name" && parent?.type === "variable_declarator";
      return isGiven ? this.#sourcesOf(child(parent, "value") ?? child(parent, "right")) : [];
    });
  }

  /** The writes of `node` to what `place` stands for, or where it `mutates`, to the value there. */
  #writesTo(place: Node | undefined, node: Node, mutates: boolean, followed = new Set<Binding>()): Write[] {
    let [inner, property, isInside] = [bare(place), "", mutates || place?.type === "pointer_expression"];
    if (inner?.type === "expression_list")
      return namedChildren(inner).flatMap((each) => this.#writesTo(each, node, mutates));
    if (inner && isPattern(inner))
      return findAll(inner, ({ type }) => /identifier(?:_pattern)?$/.test(type)).flatMap((name) => {
        const target = isDotted(name.parent) ? undefined : this.variableOf(name);
        return target ? { node, target, kind: "value", root: target } : [];
      });
    for (; isDotted(inner) || isIndexed(inner); inner = subjectOf(inner)) {
      property ||= this.draft.textOf(isDotted(inner) ? lastNameOf(inner) : ownKeyOf(inner as Node, this.draft));
      isInside = true;
    }
    const root = this.variableOf(inner);
    const kind = property ? "field" : isInside ? "whole" : "value";
    // Where a function is put on an object, only a mention of its name needs it.
    const value = isAnyAssignment(node) ? child(node, "right") : undefined;
    const isMethod = isFunction(value) || this.isFunctionName(value) || isAnyAssignment(value);
    const changesRoot = root && !SELF.test(root.name) && !(property && (isMethod || this.isForeign(root)));
    const isFollowed = isInside && changesRoot && !followed.has(root);
    if (isFollowed) followed.add(root);
    const aliased = (isFollowed ? this.#aliasedBy(root) : []).flatMap((source) =>
      this.#writesTo(source, node, true, followed),
    );
    return [
      ...(property ? [{ node, target: property, kind, root } as const] : []),
      ...(changesRoot ? [{ node, target: root, kind, root } as const] : []),
      ...aliased.map((write) => (property ? ({ ...write, kind } as const) : write)),
    ];
  }

  #directWrites(node: Node): Write[] {
    if (isAnyAssignment(node)) return this.#writesTo(child(node, "left"), node, false);
    const isDeletion = node.type === "delete_statement" || node.children[0]?.type === "delete";
    if (isUpdate(node) || isDeletion) return this.#writesTo(namedChildren(node)[0], node, false);
    const receiver = isCall(node) ? receiverOf(node) : undefined;
    if (!receiver) return [];
    // `push.apply(list, items)`
    const isBorrowed = /^(?:call|apply)$/.test(this.calleeNameOf(node));
    const method = isBorrowed ? this.draft.textOf(lastNameOf(receiver)) : this.calleeNameOf(node);
    return MUTATOR.test(method) ? this.#writesTo(isBorrowed ? argumentsOf(node)[0] : receiver, node, true) : [];
  }

  /** A call whose value is thrown away is there to change something, even where the bug is that it does not. */
  #callWrites(call: Node, changers: ReadonlySet<string>, argumentChangers: ReadonlySet<string>): Write[] {
    const [callee, name, given] = [subjectOf(call), this.calleeNameOf(call), argumentsOf(call)];
    if (call.type === "new_expression" || OBSERVER.test(this.draft.textOf(callee).slice(0, 100))) return [];
    const own = this.functions.get(name);
    const isForEffect = isDiscarded(call) || call.parent?.type === "arrow_function";
    const receiver = receiverOf(call);
    const variable = this.variableOf(receiver ?? callee);
    const isForeign = (receiver ?? callee)?.type === "identifier" && this.isForeign(variable);
    if (isForeign && isRegistration(call)) return [];

    const isBuiltIn = isForeign && /^[A-Z]/.test(variable?.name ?? "") && variable?.declarations.length === 0;
    const changesReceiver = receiver && !isBuiltIn && (isDiscarded(call) || (changers.has(name) && !isForeign));
    const returns = own?.some((each) => findAll(each, isReturn).some((node) => subjectOf(node)));
    const changed = own
      ? argumentChangers.has(name) || (isDiscarded(call) && returns && !receiver)
        ? given
        : []
      : isDiscarded(call) && isForeign
        ? given.slice(0, 1)
        : [];
    const addressed = given.flatMap((node) => (node.children[0]?.type === "&" ? namedChildren(node).slice(-1) : []));
    // `const [value, setValue] = …`
    const pair = !receiver && isForEffect ? variable?.declarations[0]?.name.parent : undefined;
    const state = pair?.type === "array_pattern" ? namedChildren(pair).slice(0, 1) : [];
    return [...(changesReceiver ? [receiver] : []), ...changed, ...addressed, ...state]
      .filter((place) => !this.isFunctionName(place))
      .flatMap((place) => this.#writesTo(place, call, true));
  }
}
