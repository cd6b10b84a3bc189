// What a slice still makes, though its readers have gone or never ran. What nothing ever read stays: it may be misspelt.
import type { Trace } from "../../src/syntax/trace.js";
import { child, closest, FILE, findAll, isComment, type Node, namedChildren } from "../../src/syntax/tree.js";
import { contains } from "../../src/text/spans.js";
import { argumentsOf, isCall } from "../shared/expressions.js";
import { isGuarded } from "../shared/logic.js";
import type { Accesses } from "./accesses.js";
import { cameTo } from "./coverage.js";
import { factsOf, isMemberFact, propertyFact, stringFact, unquoted } from "./mentions.js";
import { isNear } from "./misspellings.js";
import { isParameters, type Parts } from "./parts.js";
import {
  CHECK,
  hostOf,
  isAnyAssignment,
  isCode,
  isDotted,
  isList,
  isMapping,
  isString,
  itemsOf,
  lastNameOf,
  nameOf,
} from "./roles.js";
import type { Fact } from "./rules.js";

const isItem = (node: Node): boolean => !isComment(node);
const factsFor = (name: string): Fact[] => [propertyFact(name), stringFact(name)];

export class Leftovers {
  /** `kept` is what stays so far, and `runs` are the failing one and those that pass, or none if they tell too little. */
  constructor(
    private readonly parts: Parts,
    private readonly accesses: Accesses,
    private readonly kept: ReadonlySet<Fact>,
    private readonly runs: readonly (Trace | undefined)[],
  ) {}

  #stays(node: Node): boolean {
    return this.kept.has(this.parts.at(node));
  }

  /** Whether a node lies in an operand that each run has passed by, as it does one side of a `?:`. */
  #isPassedBy(node: Node): boolean {
    return (
      this.runs.length > 0 &&
      this.runs.every(
        (run) =>
          cameTo(run, node) && closest(node, (outer) => isGuarded(outer) && run?.ofExpression(outer)?.hits === 0),
      )
    );
  }

  /** The name under which a part gives an object a field, or a file's table a row, as `define("a", …)` does. */
  #keyOf(part: Node): string | undefined {
    const [inner] = part.type === "expression_statement" ? part.children : [];
    const target = isAnyAssignment(inner) ? child(inner, "left") : undefined;
    const [title] = inner && isCall(inner) && hostOf(inner).type === FILE ? argumentsOf(inner) : [];
    const field = isMapping(part.parent) && this.parts.isField(part) ? (nameOf(part) ?? part) : undefined;
    const key = isDotted(target) ? lastNameOf(target) : isString(title) ? title : field;
    return key && unquoted(this.parts.draft.textOf(key));
  }

  /** What a node may read. A check may expect a field by any of its words, and a field's own update does not count. */
  #readsAt(node: Node): Fact[] {
    const [{ draft }, part] = [this.parts, this.parts.at(node)];
    if (!this.kept.has(part) || this.parts.isInLibrary(node)) return [];
    const text = node === part ? draft.textOf(part) : "";
    if (CHECK.test(text)) return (text.match(/[\w$]+/g) ?? []).map(propertyFact);
    const [facts, own] = [factsOf(node, draft), factsFor(this.#keyOf(part) ?? "")];
    return facts.length === 0 || this.#isPassedBy(node) ? [] : facts.filter((fact) => !own.includes(fact));
  }

  /** The fields and rows among some parts that nothing reads by name now, though the `mentions` of the whole program did. */
  fieldsAmong(some: readonly Node[], mentions: ReadonlySet<Fact>): Node[] {
    const nodes = findAll(this.parts.draft.root, (node) => node.named && (isCode(node) || node.language === "json"));
    const read = new Set(nodes.flatMap((node) => this.#readsAt(node)));
    const members = [...read].filter(isMemberFact).map((fact) => fact.slice(1));
    return some.filter((part) => {
      const name = this.#keyOf(part);
      const isLeft = name && mentions.has(propertyFact(name)) && !factsFor(name).some((fact) => read.has(fact));
      return isLeft && !members.some((member) => isNear(name, member));
    });
  }

  /** The lists that only operands name which never ran. */
  lists(): Node[] {
    return this.parts.draft.names.bindings.flatMap((binding) => {
      const declarator = this.kept.has(binding) ? binding.declarations[0]?.name.parent : undefined;
      const list = child(declarator, "value") ?? child(declarator, "right");
      if (!list || !isList(list) || namedChildren(list).length < 2) return [];
      const uses = binding.uses.filter((use) => this.#stays(use));
      return uses.length > 0 && uses.every((use) => this.#isPassedBy(use)) ? list : [];
    });
  }

  /** The parameters that have a line of their own, each with its arguments, which must have theirs too. */
  parameters(): { node: Node; others: Node[] }[] {
    const { parts, accesses } = this;
    return parts.all
      .filter((part) => isParameters(part.parent) && this.kept.has(part))
      .flatMap((node) => {
        const name = accesses.calledNameOf(node.parent?.parent as Node);
        const place = itemsOf(node.parent).indexOf(node);
        const calls = accesses.calls.filter((call) => accesses.calleeNameOf(call) === name && this.#stays(call));
        const others = calls.flatMap((call) => argumentsOf(call).filter(isItem)[place] ?? []);
        const uses = parts.draft.names.bindings
          .filter(({ declarations }) => declarations.some((declared) => contains(node, declared.name)))
          .flatMap((binding) => binding.uses);
        // A function that calls itself may only hand it on.
        const isRead = uses.some((use) => this.#stays(use) && !others.some((argument) => contains(argument, use)));
        const isSpare = uses.length > 0 && !isRead && others.length > 0 && others.every((other) => parts.has(other));
        return isSpare ? { node, others } : [];
      });
  }
}
