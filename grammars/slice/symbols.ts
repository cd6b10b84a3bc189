// What the names of a draft stand for: its variables, its own functions, or something from outside.
import type { Draft } from "../../src/syntax/draft.js";
import type { Binding } from "../../src/syntax/names.js";
import { child, closest, FILE, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { groupBy } from "../../src/text/groups.js";
import { contains } from "../../src/text/spans.js";
import { CONSTRUCTOR, calleeOf, isAnyAssignment, isClass, isFunction, isScopeStatement, nameOf } from "./roles.js";

const isParameterList = ofType("formal_parameters", "parameters", "lambda_parameters", "parameter_list");

export const isParameter = (binding: Binding | undefined): boolean =>
  binding?.declarations.some(({ name }) => name.field === "parameter" || closest(name, isParameterList)) === true;

export class Symbols {
  /** The functions of the draft, by the name that calls them. A constructor goes by its class's. */
  readonly functions: ReadonlyMap<string, readonly Node[]>;
  readonly #outer = new Map<Binding, Binding>();

  constructor(
    readonly draft: Draft,
    nodes: readonly Node[],
  ) {
    const declared = nodes.filter(isFunction).flatMap((node) => this.namesOf(node).map((name) => ({ name, node })));
    const named = groupBy(declared, ({ name }) => name);
    this.functions = new Map(named.map((group) => [group[0]?.name as string, group.map(({ node }) => node)]));
    for (const name of nodes.filter(isScopeStatement).flatMap(namedChildren)) this.#linkToOuter(name);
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
}
