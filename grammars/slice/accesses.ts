// What a draft's code changes: the variables and the properties that its assignments and its calls write.
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, FILE, type Node, namedChildren } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall, isSelection, isUpdate } from "../shared/expressions.js";
import { originsOf, sharedBy, storesOf } from "./aliases.js";
import {
  bare,
  hostOf,
  IMPLICIT_METHOD,
  isAnyAssignment,
  isDiscarded,
  isDotted,
  isFunction,
  isInClassBody,
  isIndexed,
  isPattern,
  isRegistration,
  lastNameOf,
  MUTATOR,
  OBSERVER,
  receiverOf,
  returnsValue,
  SELF,
  subjectOf,
} from "./roles.js";
import { isParameter, Symbols } from "./symbols.js";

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

/** The way from a write through aliases. */
interface Trail {
  readonly followed: Set<Binding>;
  readonly isItem: boolean;
}

/** Stands for the property that a write to `this` changes, where the text names none, as in `Object.assign(this, options)`. */
export const OWN_CONTENT = "[]";

/** The name in `this[NAME]`, which stands for a property as a symbol does, unless it is a function's own variable. */
export function ownKeyOf(selection: Node, draft: Draft): Node | undefined {
  const key = isIndexed(selection) ? namedChildren(selection).at(-1) : undefined;
  if (key?.type !== "identifier" || !SELF.test(draft.textOf(subjectOf(selection)))) return undefined;
  return draft.names.of(key)?.declarations.some(({ name }) => hostOf(name) === hostOf(key)) ? undefined : key;
}

const argumentValueOf = (given: Node): Node => (given.type === "keyword_argument" && child(given, "value")) || given;

export class Accesses extends Symbols {
  readonly calls: readonly Node[];
  readonly writes: readonly Write[];

  constructor(draft: Draft, nodes: readonly Node[]) {
    super(draft, nodes);
    this.calls = nodes.filter(isCall);
    const direct = nodes.flatMap((node) => this.#directWrites(node));
    const escaping = direct.filter((write) => this.escapes(write));
    const hostsOf = (writes: readonly Write[]): Set<string> =>
      new Set(writes.map(({ node }) => this.calledNameOf(hostOf(node))).filter(Boolean));
    const changers = hostsOf(escaping);
    const changersOf = (writes: readonly Write[]): Set<string> =>
      hostsOf(
        writes.filter((write) => this.escapes(write) && isParameter(write.root) && !SELF.test(write.root?.name ?? "")),
      );
    const writesUnder = (argumentChangers: ReadonlySet<string>): Write[] => [
      ...direct,
      ...this.calls.flatMap((call) => this.#callWrites(call, changers, argumentChangers)),
    ];
    const own = changersOf(direct);
    const writes = writesUnder(own);
    // A function may hand its argument on to one that changes it. That can only add to them.
    const all = changersOf(writes);
    this.writes = all.size > own.size ? writesUnder(all) : writes;
  }

  /** Whether a write outlasts the call of the function that it lies in. */
  escapes({ node, root, kind }: Write): boolean {
    const host = hostOf(node);
    const isLocal = root?.declarations.some(({ name }) => contains(host, name)) === true;
    return host.type !== FILE && (!isLocal || (isParameter(root) && kind !== "value"));
  }

  /** The writes of `node` to what `place` stands for, or where it `mutates`, to the value there. */
  #writesTo(place: Node | undefined, node: Node, mutates: boolean, trail?: Trail): Write[] {
    let [inner, property, isInside] = [bare(place), "", mutates || place?.type === "pointer_expression"];
    if (inner?.type === "expression_list" || isPattern(inner))
      return namedChildren(inner)
        .filter(({ field }) => field !== "key" && field !== "right")
        .flatMap((each) => this.#writesTo(each, node, mutates));
    for (; isSelection(inner); inner = subjectOf(inner)) {
      property ||= this.draft.textOf(isDotted(inner) ? lastNameOf(inner) : ownKeyOf(inner as Node, this.draft));
      isInside = true;
    }
    if (isInside && !property && inner && isCall(inner))
      return sharedBy(inner, this).flatMap((shared) => this.#writesTo(shared, node, true, trail));
    if (isInside && inner && isInClassBody(inner)) property ||= this.draft.textOf(inner);
    const isSelf = SELF.test(this.draft.textOf(inner));
    if (isInside && isSelf && (!trail || isSelection(place))) property ||= OWN_CONTENT;
    const root = this.variableOf(inner);
    const kind = property ? "field" : isInside ? "whole" : "value";
    // Where a function is put on an object, only a mention of its name needs it.
    const value = isAnyAssignment(node) ? child(node, "right") : undefined;
    const isMethod = isFunction(value) || this.isFunctionName(value) || isAnyAssignment(value);
    const changesRoot = root && !isSelf && !(property && (isMethod || this.isForeign(root)));
    const aliased = isInside && changesRoot ? this.#writesThrough(root, node, !property, trail) : [];
    return [
      ...(property ? [{ node, target: property, kind, root } as const] : []),
      ...(changesRoot ? [{ node, target: root, kind, root } as const] : []),
      ...aliased.map((write) => (property ? ({ ...write, kind } as const) : write)),
    ];
  }

  /** The writes to a variable's aliases. A field that is written is found by its name wherever the value has been stored. */
  #writesThrough(variable: Binding, node: Node, isWhole: boolean, trail?: Trail): Write[] {
    const { followed = new Set<Binding>(), isItem = false } = trail ?? {};
    if (followed.has(variable)) return [];
    followed.add(variable);
    const aliases = [...originsOf(variable, isItem, this), ...(isWhole && !trail ? storesOf(variable) : [])];
    return aliases.flatMap((alias) => this.#writesTo(alias.place, node, true, { followed, isItem: alias.isItem }));
  }

  /** What a call of a built-in method changes. */
  #mutatedBy(call: Node): (Node | undefined)[] {
    const [receiver, name, [first]] = [receiverOf(call), this.calleeNameOf(call), argumentsOf(call)];
    const isMutator = (method: Node | undefined): boolean => MUTATOR.test(this.draft.textOf(lastNameOf(method)));
    // `append = lines.append`
    const variable = this.variableOf(subjectOf(call));
    if (variable)
      return originsOf(variable, false, this).flatMap(({ place }) =>
        isDotted(place) && isMutator(place) ? subjectOf(place) : [],
      );
    // `push.apply(list, items)`
    if (/^(?:call|apply)$/.test(name)) return isMutator(receiver) ? [first] : [];
    const isOwn = /^(?:this|self|cls)$/.test(this.draft.textOf(receiver)) && this.functions.has(name);
    return MUTATOR.test(name) && !isOwn ? [receiver] : [];
  }

  #directWrites(node: Node): Write[] {
    if (isAnyAssignment(node)) return this.#writesTo(child(node, "left"), node, false);
    const isDeletion = node.type === "delete_statement" || node.children[0]?.type === "delete";
    if (isUpdate(node) || isDeletion) return this.#writesTo(namedChildren(node)[0], node, false);
    // `print(text, file=out)`
    if (node.type === "keyword_argument" && this.draft.textOf(child(node, "name")) === "file")
      return this.#writesTo(child(node, "value"), node, true);
    return isCall(node) ? this.#mutatedBy(node).flatMap((place) => this.#writesTo(place, node, true)) : [];
  }

  /** Whether a call is of a global or an imported function, or of a method of such an object. */
  #isForeignCall(call: Node): boolean {
    const subject = receiverOf(call) ?? subjectOf(call);
    return subject?.type === "identifier" && this.isForeign(this.variableOf(subject));
  }

  #argumentsChangedBy(call: Node, changers: ReadonlySet<string>): readonly Node[] {
    const [receiver, name, given] = [receiverOf(call), this.calleeNameOf(call), argumentsOf(call).map(argumentValueOf)];
    const isForeign = this.#isForeignCall(call);
    // `dict.__setitem__(self, key, value)` is no call of the program's method of that name.
    const own = isForeign && IMPLICIT_METHOD.test(name) ? undefined : this.functions.get(name);
    if (own) return changers.has(name) || (isDiscarded(call) && !receiver && own.some(returnsValue)) ? given : [];
    if (!isDiscarded(call)) return [];
    return isForeign ? given.slice(0, 1) : this.isCallback(call) ? given : [];
  }

  /** What a bound method of a collection does is known. */
  override isCallback(call: Node): boolean {
    return super.isCallback(call) && this.#mutatedBy(call).length === 0;
  }

  /** A call whose value is thrown away is there to change something, even where the bug is that it does not. */
  #callWrites(call: Node, changers: ReadonlySet<string>, argumentChangers: ReadonlySet<string>): Write[] {
    const [callee, name, given] = [subjectOf(call), this.calleeNameOf(call), argumentsOf(call)];
    if (call.type === "new_expression" || OBSERVER.test(this.draft.textOf(callee).slice(0, 100))) return [];
    const own = this.functions.get(name);
    const isForEffect = isDiscarded(call) || call.parent?.type === "arrow_function";
    const receiver = receiverOf(call);
    const variable = this.variableOf(receiver ?? callee);
    const isForeign = this.#isForeignCall(call);
    if (isForeign && isRegistration(call)) return [];

    const isBuiltIn = isForeign && /^[A-Z]/.test(variable?.name ?? "") && variable?.declarations.length === 0;
    const changesReceiver = receiver && !isBuiltIn && (isDiscarded(call) || (changers.has(name) && !isForeign));
    const changed = this.#argumentsChangedBy(call, argumentChangers);
    const addressed = given.flatMap((node) => (node.children[0]?.type === "&" ? namedChildren(node).slice(-1) : []));
    // `const [value, setValue] = …`
    const pair = !receiver && isForEffect ? variable?.declarations[0]?.name.parent : undefined;
    const state = pair?.type === "array_pattern" ? namedChildren(pair).slice(0, 1) : [];
    // What the program's own functions do to `this` is known by the names of its fields.
    const isKnown = (place: Node): boolean =>
      SELF.test(this.draft.textOf(place)) && (place === receiver || (own !== undefined && !isForeign));
    return [...(changesReceiver ? [receiver] : []), ...changed, ...addressed, ...state]
      .filter((place) => !this.isFunctionName(place) && !isKnown(place))
      .flatMap((place) => this.#writesTo(place, call, true));
  }
}
