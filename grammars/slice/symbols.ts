// What the names of a draft stand for: its variables, its own functions, or something from outside.
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, FILE, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { contains } from "../../src/text/spans.js";
import {
  CLEANUP,
  CONSTRUCTOR,
  calleeOf,
  ENTRY,
  IMPLICIT_METHOD,
  isAnyAssignment,
  isClass,
  isDotted,
  isFunction,
  isIndexed,
  isScopeStatement,
  lastNameOf,
  MUTATOR,
  nameOf,
  receiverOf,
  subjectOf,
} from "./roles.js";

const isParameterList = ofType("formal_parameters", "parameters", "lambda_parameters", "parameter_list");

export const isParameter = (binding: Binding | undefined): boolean =>
  binding?.declarations.some(({ name }) => name.field === "parameter" || closest(name, isParameterList)) === true;

/** Whether a name is that of a property which is given a value there. */
const isKey = ({ field, parent, type }: Node): boolean =>
  type === "shorthand_property_identifier" ||
  field === "key" ||
  (field === "name" && parent?.type === "keyword_argument") ||
  (isDotted(parent) && parent?.field === "left");

/** The functions that no other text names, less those with rules of their own. A call of the parent's method does not count. */
function hooksAmong(functions: readonly Node[], nodes: readonly Node[], draft: Draft): Node[] {
  const names = new Set(functions.map(nameOf));
  const isOfParent = ({ parent }: Node): boolean =>
    isDotted(parent) && /^super\b/.test(draft.textOf(subjectOf(parent)));
  const mentions = nodes.filter((node) => node.type.includes("identifier") && !names.has(node) && !isOfParent(node));
  const mentioned = new Set(mentions.map((node) => draft.textOf(node)));
  return functions.filter((declared) => {
    const name = draft.textOf(nameOf(declared));
    return !mentioned.has(name) && ![CONSTRUCTOR, IMPLICIT_METHOD, ENTRY, CLEANUP].some((kind) => kind.test(name));
  });
}

export class Symbols {
  /** The functions of the draft, by the name that calls them. A constructor goes by its class's. */
  readonly functions: ReadonlyMap<string, readonly Node[]>;
  /** Those that only a library or a worked-out name can call. */
  readonly hooks: ReadonlySet<Node>;
  readonly #ownNames: ReadonlySet<string>;
  readonly #keys: ReadonlySet<string>;
  /** The fields that are given the value of a parameter. */
  readonly #handedIn: ReadonlySet<string>;
  readonly #outer = new Map<Binding, Binding>();

  constructor(
    readonly draft: Draft,
    nodes: readonly Node[],
  ) {
    const functions = nodes.filter(isFunction);
    const declared = functions.flatMap((node) => this.namesOf(node).map((name) => ({ name, node })));
    const named = groupBy(declared, ({ name }) => name);
    this.functions = new Map(named.map((group) => [group[0]?.name as string, group.map(({ node }) => node)]));
    for (const name of nodes.filter(isScopeStatement).flatMap(namedChildren)) this.#linkToOuter(name);
    this.hooks = new Set(hooksAmong(functions, nodes, draft));
    this.#ownNames = new Set(draft.names.bindings.flatMap((binding) => (this.isForeign(binding) ? [] : binding.name)));
    this.#keys = new Set(nodes.filter(isKey).map((key) => draft.textOf(key)));
    const stores = nodes.filter((node) => isAnyAssignment(node) && isParameter(this.variableOf(child(node, "right"))));
    this.#handedIn = new Set(stores.map((store) => draft.textOf(lastNameOf(child(store, "left")))));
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

  /** Whether a host is a script or a test, which no other code of the user's calls. */
  isEntry(host: Node): boolean {
    return host.type === FILE || ENTRY.test(this.calledNameOf(host));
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

  /** Whether any file of the program declares a name, and does not just import it. */
  isOwn(name: Node): boolean {
    return this.#ownNames.has(this.draft.textOf(name));
  }

  /** Whether a call is of a function that the program holds as a value, or of a collaborator that it was handed. */
  isCallback(call: Node): boolean {
    const [callee, receiver, name] = [subjectOf(call), receiverOf(call), this.calleeNameOf(call)];
    const variable = this.variableOf(callee);
    if (isIndexed(callee) || isParameter(variable)) return true;
    if (this.functions.has(name)) return false;
    if (!isDotted(callee)) return !this.isForeign(variable);
    const field = isDotted(receiver) ? this.draft.textOf(lastNameOf(receiver)) : "";
    return this.#keys.has(name) || (this.#handedIn.has(field) && !MUTATOR.test(name) && !/log/i.test(field));
  }
}
