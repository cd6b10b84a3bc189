import type { Cell, Script } from "./script.js";
import * as tree from "./tree.js";
import { type Call, type Code, is, isFunction, type Node, writerOf } from "./tree.js";

/** A search that meets more expressions than this gives up, which keeps the analyses linear in the file's size. */
const BUDGET = 400;

/** Everything that `next` leads to from `start`, or undefined if it is in doubt anywhere. */
export function closure(start: Node, next: (node: Node) => readonly Node[] | undefined): Set<Node> | undefined {
  const reached = new Set([start]);
  for (const node of reached) {
    const more = next(node);
    if (!more || reached.size + more.length > BUDGET) return undefined;
    for (const other of more) reached.add(other);
  }
  return reached;
}

/**
 * How values move within one file: through variables and private fields, and into and out of the functions whose
 * callers are all known. The order of statements is ignored. Undefined always means "in doubt".
 */
export class Flow {
  readonly #returns = new Map<Node, Node[]>();

  constructor(readonly script: Script) {}

  /** The expressions that may have made the value of `expression`: literals, `new`, operators, calls and the like. */
  originsOf(expression: Node): Node[] | undefined {
    const origins: Node[] = [];
    const reached = closure(expression, (node) => {
      const sources = this.#sourcesOf(node);
      if (!sources) origins.push(node);
      return sources ?? [];
    });
    return reached && origins;
  }

  cellOf(node: Node | null | undefined): Cell | undefined {
    const cell = this.script.cellOf(node);
    return cell && cell.uses.length <= BUDGET ? cell : undefined;
  }

  /** The function or class that a name always stands for. */
  definitionOf(name: Node | null | undefined): Node | undefined {
    const cell = this.cellOf(name);
    const [declared, ...others] = cell?.declarations ?? [];
    if (declared?.field !== "id" || others.length > 0 || cell?.uses.some(writerOf)) return undefined;
    return is(declared.parent, "VariableDeclarator") ? (declared.parent.init ?? undefined) : declared.parent;
  }

  /** The uses of the one name that a function or class goes by. */
  usesOf(definition: Node): readonly Node[] | undefined {
    const isDeclaration = definition.type.endsWith("Declaration");
    const owner = isDeclaration || ("id" in definition && definition.id) ? definition : definition.parent;
    const name = owner?.children.find(({ field }) => field === "id");
    if (!name || this.definitionOf(name) !== definition || isExported(name)) return undefined;
    // In sloppy code, a function declared in a block can also be called from outside it.
    const home = definition.parent?.parent;
    const isHoisted = is(definition, "FunctionDeclaration") && home && !isFunction(home);
    return isHoisted || (owner === definition && !isDeclaration) ? undefined : this.cellOf(name)?.uses;
  }

  /** All the calls of a function, if it is only ever called by name and with its arguments in plain sight. */
  callsOf(code: Code): Call[] | undefined {
    const uses = this.usesOf(code);
    const isPlain = uses?.every(isPlainCallee) && !this.script.textOf(code).includes("arguments");
    return isPlain ? uses?.map(({ parent }) => parent as Call) : undefined;
  }

  /** The expressions whose value `node` takes on, or undefined if it makes its own or its sources are not known. */
  #sourcesOf(node: Node): readonly Node[] | undefined {
    if (is(node, "SequenceExpression")) return node.expressions.slice(-1);
    if (is(node, "ConditionalExpression")) return [node.consequent, node.alternate];
    if (is(node, "AssignmentExpression") && node.operator === "=") return [node.right];
    if (is(node, "LogicalExpression")) return node.children;
    if (is(node, "CallExpression")) {
      const code = this.definitionOf(node.callee);
      return isFunction(code) && tree.returnsDirectly(code) ? this.#returnsOf(code) : undefined;
    }
    const cell = this.cellOf(node);
    const given = cell && [
      ...cell.declarations.map((name) => this.#firstValues(name)),
      ...cell.uses.map(assignedValues),
    ];
    return given?.every((values) => values !== undefined) ? given.flat() : undefined;
  }

  #firstValues(name: Node): Node[] | undefined {
    const owner = name.parent as Node;
    const initial = owner.children.filter(({ field }) => ["init", "value", "right"].includes(field));
    if (is(owner, "VariableDeclarator", "PropertyDefinition"))
      return writerOf(owner.parent as Node) ? undefined : initial;
    const parameter = is(owner, "AssignmentPattern") ? owner : name;
    const code = parameter.parent;
    if (parameter.field !== "params" || !isFunction(code)) return undefined;
    const index = (code.params as Node[]).indexOf(parameter);
    return this.callsOf(code)?.flatMap((call): Node[] => [...call.arguments.slice(index, index + 1), ...initial]);
  }

  #returnsOf({ body }: Code): Node[] {
    if (!is(body, "BlockStatement")) return [body];
    const values =
      this.#returns.get(body) ??
      tree
        .nodesIn(body, (node) => !isFunction(node))
        .flatMap((node) => (is(node, "ReturnStatement") ? node.children : []));
    this.#returns.set(body, values);
    return values;
  }
}

/** Whether `eval` or `with` can reach variables unseen. */
export const hidesFlow = ({ nodes }: Script): boolean =>
  nodes.some((node) => is(node, "WithStatement") || (is(node, "Identifier") && node.name === "eval"));

/** Whether the declaration of this name has `export` before it. */
export function isExported({ parent }: Node): boolean {
  if (isFunction(parent) && !is(parent, "FunctionDeclaration")) return false;
  return (
    parent !== undefined && (parent.type.endsWith("Declaration") ? parent.field === "declaration" : isExported(parent))
  );
}

const isPlainCallee = ({ field, parent }: Node): boolean =>
  field === "callee" && is(parent, "CallExpression") && !parent.arguments.some((arg) => is(arg, "SpreadElement"));

/** What a use of a cell puts into it. `x += 1` and `x++` stand for their own results. */
function assignedValues(use: Node): Node[] | undefined {
  const writer = writerOf(use);
  if (!writer) return [];
  if (is(writer, "AssignmentExpression") && writer.operator === "=") return [writer.right];
  return tree.operatorOf(writer) ? [writer] : undefined;
}
