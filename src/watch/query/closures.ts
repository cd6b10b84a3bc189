import { UserError } from "../../report/errors.js";
import { contains } from "../../text/spans.js";
import { sourceOf } from "../heap/getters.js";
import type { Callable } from "../heap/mutators.js";
import type { Rewriter } from "../instrument/rewriter.js";
import { Script } from "../instrument/script.js";
import { PROBES } from "../instrument/sites.js";
import { type Code, is, isFunction, isMethod, type Node, nameOf, nodesIn, writerOf } from "../instrument/tree.js";

/** What is known of a function of the rules file from its source. */
interface Definition {
  readonly source: string;
  readonly name: string;
  /** The outer variables that it uses and that are assigned to somewhere. */
  readonly reassigned: readonly string[];
}

/** A function taken apart. */
export interface Closure {
  readonly script: Script;
  readonly node: Code;
  /** The values of the outer variables that it uses. Globals are not among them. */
  readonly captured: ReadonlyMap<string, unknown>;
}

const { defineProperty } = Object;

/** Built-ins whose answers change with no update. */
const UNSTEADY = /^(Date\.now\b|Date$|Math\.random\b|performance\b|process\b|globalThis\b|global\b|crypto\b)/;

/** Opens functions up. A function's text does not say what its outer variables hold, so the rules file is made to tell. */
export class Closures {
  readonly #definitions: Definition[] = [];
  readonly #marked = new WeakMap<object, { readonly definition: Definition; readonly capture: () => object }>();

  /** Rewrites a function of the rules file, which uses `limit`, to `$.closure(id, () => ({ limit }), function)`. */
  mark(script: Script, node: Node, rewriter: Rewriter): void {
    if (!isFunction(node) || isMethod(node)) return;
    const outer = nodesIn(node).filter(
      (use) => is(use, "Identifier") && script.cellOf(use)?.declarations.every((name) => !contains(node, name)),
    );
    const namesOf = (uses: readonly Node[]): string[] => [...new Set(uses.map((use) => script.textOf(use)))];
    const reassigned = namesOf(outer.filter((use) => script.cellOf(use)?.uses.some(writerOf)));
    const id = this.#definitions.push({ source: script.textOf(node), name: nameOf(node) ?? "", reassigned }) - 1;
    const opener = `${PROBES}.closure(${id},()=>({${namesOf(outer)}}),`;
    const block = node.field === "declaration" ? script.root : node.parent;
    if (!is(node, "FunctionDeclaration")) rewriter.wrap(node, opener, ")");
    else if (!node.id) rewriter.wrap(node, opener, ");");
    // A declaration is hoisted, so it is marked before the first statement of its block.
    else if (is(block, "Program", "BlockStatement"))
      rewriter.prepend(block.body[0]?.start ?? 0, `${opener}${node.id.name});`);
  }

  /** Called by the rewritten rules file. */
  note(id: number, capture: () => object, code: Callable): Callable {
    const definition = this.#definitions[id] as Definition;
    this.#marked.set(code, { definition, capture });
    // As an argument, a function is no longer named after its variable.
    return code.name === "" ? defineProperty(code, "name", { value: definition.name }) : code;
  }

  /** Refuses a function whose result can change with no update to an object. */
  open(code: object): Closure {
    const marked = this.#marked.get(code);
    const script = parsed(marked?.definition.source ?? sourceOf(code));
    const values = new Map(Object.entries(marked?.capture() ?? {}));
    const captured = new Map<string, unknown>();
    for (const use of script.nodes) {
      const name = script.freeName(use);
      if (name === undefined || name === "arguments") continue;
      if (marked?.definition.reassigned.includes(name)) {
        throw new UserError(`the variable "${name}" is assigned to. Keep changing state in a field, a Set or a Map`);
      }
      if (values.has(name)) captured.set(name, values.get(name));
      else if (!(name in globalThis)) {
        const reason = marked ? "is not defined" : "is a variable outside the rules file, whose changes cannot be seen";
        throw new UserError(`"${name}" ${reason}`);
      } else if (UNSTEADY.test(mentionOf(script, use))) {
        throw new UserError(`${mentionOf(script, use)} can change without any update`);
      }
    }
    return { script, node: script.nodes.find(isFunction) as Code, captured };
  }
}

/** The text of a function, or else of a method. */
function parsed(source: string): Script {
  for (const text of [`(${source})`, `(class { ${source} })`]) {
    try {
      return new Script(text, source.includes("import.meta") ? "module" : "commonjs");
    } catch {}
  }
  throw new UserError("a function's source text cannot be read. Is it bound or built in?");
}

/** A global with the field that is read from it, or with the arguments that `new` gives it. */
function mentionOf(script: Script, use: Node): string {
  const isDateOf = is(use.parent, "NewExpression") && use.field === "callee" && use.parent.arguments.length > 0;
  return script.textOf(use.field === "object" || use.field === "right" || isDateOf ? use.parent : use);
}
