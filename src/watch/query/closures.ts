import { isFunction } from "../../../grammars/javascript/names.js";
import { UserError } from "../../report/errors.js";
import { child, findAll, type Node } from "../../syntax/tree.js";
import type { Parse } from "../../syntax/tree-sitter.js";
import { contains } from "../../text/spans.js";
import { sourceOf } from "../heap/getters.js";
import type { Callable } from "../heap/mutators.js";
import type { Rewriter } from "../instrument/rewriter.js";
import { bare, isReference, nameOf, partsOf, Script, writerOf } from "../instrument/script.js";
import { PROBES } from "../instrument/sites.js";

/** What is known of a function of the rules file from its source. */
interface Definition {
  readonly source: string;
  readonly name: string;
  /** The outer variables that it uses and that are assigned to somewhere. */
  readonly reassigned: ReadonlySet<string>;
}

/** A function taken apart. */
export interface Closure {
  readonly script: Script;
  readonly node: Node;
  /** The values of the outer variables that it uses. Globals are not among them. */
  readonly captured: ReadonlyMap<string, unknown>;
}

const { defineProperty } = Object;

/** Built-ins whose answers change with no update. */
const UNSTEADY = /^(Date\.now\b|Date$|Math\.random\b|performance\b|process\b|globalThis\b|global\b|crypto\b)/;

/** Opens functions up. A function's text does not say what its outer variables hold, so the rules file is made to tell. */
export class Closures {
  readonly #parse: Parse;
  readonly #definitions: Definition[] = [];
  readonly #marked = new WeakMap<object, { readonly definition: Definition; readonly capture: () => object }>();

  constructor(parse: Parse) {
    this.#parse = parse;
  }

  /** Rewrites a function of the rules file, which uses `limit`, to `$.closure(id, () => ({ limit }), function)`. */
  mark(script: Script, node: Node, rewriter: Rewriter): void {
    if (!isFunction(node) || node.type === "method_definition") return;
    const outer = new Set(
      findAll(node, isReference)
        .flatMap((name) => (name.parent === node && name.field === "name" ? [] : (script.bindingOf(name) ?? [])))
        .filter(({ declarations }) => declarations.length > 0)
        .filter(({ declarations }) => !declarations.some(({ name }) => contains(node, name))),
    );
    const reassigned = new Set([...outer].filter(({ uses }) => uses.some(writerOf)).map(({ name }) => name));
    const id =
      this.#definitions.push({ source: script.textOf(node), name: nameOf(script, node) ?? "", reassigned }) - 1;
    const opener = `${PROBES}.closure(${id},()=>({${[...outer].map(({ name }) => name)}}),`;
    if (!node.type.endsWith("_declaration"))
      rewriter.wrap(node, opener, node.parent?.type === "export_statement" ? ");" : ")");
    else {
      // A declaration is hoisted, so it is marked before the first statement of its block.
      const block = node.parent?.type === "export_statement" ? script.root : node.parent;
      const first = partsOf(block).find(({ type }) => type !== "hash_bang_line") as Node;
      const mark = `${opener}${script.textOf(child(node, "name"))});`;
      if (block?.type === "program" || block?.type === "statement_block") rewriter.prepend(first.start, mark);
    }
  }

  /** Called by the rewritten rules file. */
  note(id: number, capture: () => object, code: Callable): void {
    const definition = this.#definitions[id] as Definition;
    this.#marked.set(code, { definition, capture });
    // As an argument, a function is no longer named after its variable.
    if (code.name === "" && definition.name !== "") defineProperty(code, "name", { value: definition.name });
  }

  /** Refuses a function whose result can change with no update to an object. */
  open(code: object): Closure {
    const marked = this.#marked.get(code);
    const source = marked?.definition.source ?? sourceOf(code);
    const { script, node } = this.#read(source);
    const values = new Map(Object.entries(marked?.capture() ?? {}));
    const captured = new Map<string, unknown>();
    for (const use of findAll(node, isReference)) {
      const name = script.freeName(use);
      if (name === undefined || name === "arguments") continue;
      if (marked?.definition.reassigned.has(name)) {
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
    return { script, node, captured };
  }

  #read(source: string): { script: Script; node: Node } {
    for (const text of [`(${source})`, `(class { ${source} })`]) {
      const script = new Script(this.#parse, text);
      const expression = bare(partsOf(partsOf(script.root)[0])[0] ?? script.root);
      const node = expression.type === "class" ? partsOf(child(expression, "body"))[0] : expression;
      if (node && isFunction(node) && findAll(script.root, ({ type }) => type === "ERROR").length === 0)
        return { script, node };
    }
    throw new UserError("a function's source text cannot be read. Is it bound or built in?");
  }
}

/** A global with the field that is read from it, or with the arguments that `new` gives it. */
function mentionOf(script: Script, use: Node): string {
  const isDateOf = use.field === "constructor" && partsOf(child(use.parent, "arguments")).length > 0;
  return script.textOf(use.field === "object" || use.field === "right" || isDateOf ? use.parent : use);
}
