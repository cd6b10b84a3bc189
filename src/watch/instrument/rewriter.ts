import { type Edit, editOf, insert, replace, type Splice } from "../../text/edit.js";
import type { Span } from "../../text/spans.js";
import type { Script } from "./script.js";
import { PROBES as P } from "./sites.js";
import * as tree from "./tree.js";
import { type Access, type Call, type Code, is, type Node, optionalStep } from "./tree.js";

/** Evaluating one of these twice is harmless. */
const isSimple = (node: Node): boolean => is(node, "Identifier", "ThisExpression", "Super");

/**
 * The ways in which code is rewritten. Each keeps the order of evaluation, `this` and every line break, and evaluates
 * each operand once. Below, `$` stands for the probes, and `$.t` is a temporary that is read as soon as it is set.
 * Nodes must be rewritten from the outside in.
 */
export class Rewriter {
  readonly #openers: Splice[] = [];
  readonly #closers: Splice[] = [];

  constructor(private readonly script: Script) {}

  /** `a.b++` ends a statement before a line that starts with a bracket, but a closing `)` would not. */
  get edit(): Edit {
    const ends = new Set([...this.#closers, ...this.#openers].map(({ end }) => end));
    const semicolons = [...this.script.openEnds].filter((end) => ends.has(end)).map((end) => insert(end, ";"));
    return editOf([...this.#closers.toReversed(), ...semicolons, ...this.#openers]);
  }

  wrap({ start, end }: Span, opener: string, closer: string): void {
    // The space keeps `return(a).b = 1` apart.
    this.#openers.push(insert(start, ` ${opener}`));
    this.#closers.push(insert(end, closer));
  }

  /** Puts statements before all else that goes at that offset. */
  prepend(at: number, statements: string): void {
    this.#openers.unshift(insert(at, statements));
  }

  /** `new C()` becomes `$.made(site, new C())`, and `f(x)` becomes `$.callee(site, f)(x)`. */
  pass(probe: string, site: number, value: Node, more = ""): void {
    // In `new new C()`, a bare call would itself be constructed.
    const head = tree.closest(value, ({ field }) => field !== "object");
    const isConstructed = head?.field === "callee" && is(head.parent, "NewExpression");
    const [open, close] = isConstructed || is(value, "SequenceExpression") ? ["(", ")"] : ["", ""];
    if (isConstructed) this.wrap(value, `${open}${P}.${probe}(${site},`, `${more})${close}`);
    else this.wrap(value, `${P}.${probe}(${site},${open}`, `${close}${more})`);
  }

  /** Whether `after` can rewrite this update. */
  canFollow(update: Node, access: Access): boolean {
    return (
      tree.isExpression(update) && !optionalStep(access) && (isSimple(access.object) || update.start === access.start)
    );
  }

  /** `a.b.c = v` becomes `$.wrote(site, $.t = a.b, $.t.c = v)`. The update itself stays in the program's own frame. */
  after(probe: string, site: number, update: Node, { object }: Access): void {
    const again = is(object, "Super") ? "this" : this.script.textOf(object);
    this.wrap(update, `${P}.${probe}(${site},${isSimple(object) ? `${again},` : ""}`, ")");
    if (!isSimple(object)) this.wrap(object.outer, `${P}.t=`, `,${P}.t`);
  }

  /**
   * As the target of any write, `o[k]` becomes `$.ref(site, o, k).value`, whose setter does the work.
   * Where nothing runs between finding `o` and writing to it, it becomes `$.on(site, o, k)[$.k]`, which is `o[k]` itself
   * unless a query can reach `o`. Only the program's own code can name a private field or `super`, so it lends closures.
   */
  reference(site: number, update: Node, access: Access, mustIntercept: boolean): void {
    const { object, property, computed } = access;
    const isQuiet = tree.isExpression(update) && !("right" in update && tree.isActive(update.right));
    if (is(property, "PrivateIdentifier") || is(object, "Super")) {
      const place = `${is(object, "Super") ? "super" : "o"}${computed ? "[k]" : `.${this.script.textOf(property)}`}`;
      if (is(object, "Super")) this.#fill(object.start, object.end, "this");
      this.#operands(access, access, `${P}.closed(${site},`, `,(o,k)=>${place},(o,k,v)=>${place}=v).value`);
    } else if (tree.operatorOf(update) === "delete") {
      this.#operands(update, access, `${P}.${optionalStep(access) ? "removeIfThere" : "remove"}(${site},`, ")");
    } else if (isQuiet && !mustIntercept) this.#operands(access, access, `${P}.on(${site},`, `)[${P}.k]`);
    else this.#operands(access, access, `${P}.ref(${site},`, ").value");
  }

  /** `o.m(x)` becomes `$.method(site, $.t = o, $.t.m).call($.t, x)`. The probe swaps in a method that it must see. */
  method(site: number, call: Call, access: Access): void {
    const { object, property, computed } = access;
    const step = optionalStep(access);
    const isCut = step !== undefined && access.start === access.outer.start;
    const probe = call.optional ? "methodIfThere" : isCut ? "methodInChain" : "method";
    // Parentheses around the callee would make one operand of the probe's two.
    this.#fill(access.outer.start, access.start, "");
    this.wrap(access, `${P}.${probe}(${site},${is(object, "Super") ? "this," : ""}`, ")");
    if (!is(object, "Super")) this.wrap(object.outer, `${P}.t=`, `,${P}.t`);
    if (step) this.#fill(object.outer.end, property.outer.start, computed ? "?.[" : "?.");
    if (probe === "methodInChain") this.wrap((step as Node).children[0]?.outer as Span, `${P}.head(`, ")");
    const opening = `${call.optional || isCut ? "?." : "."}call(${P}.t,`;
    this.#fill(access.end, call.arguments[0]?.outer.start ?? call.end - 1, opening);
  }

  /** A function's body goes inside `$.enter(site); try { … } finally { $.leave(site) }`. */
  body(site: number, code: Code): void {
    const { body } = code;
    const levels = Number(tree.returnsDirectly(code));
    const opener = `${levels ? `${P}.enter(${site});` : ""}try{`;
    const closer = `}finally{${P}.leave(${site},${levels})}`;
    if (!is(body, "BlockStatement")) this.wrap(body.outer, `{${opener}return(`, `)${closer}}`);
    else {
      const [start, end] = [body.body.findLast((node) => "directive" in node)?.end ?? body.start + 1, body.end - 1];
      if (start === end) this.wrap({ start, end }, `;${opener}${closer}`, "");
      else this.wrap({ start, end }, `;${opener}`, closer);
    }
  }

  /** Puts text in place of punctuation, with the comments around it. */
  #fill(start: number, end: number, text: string): void {
    const breaks = this.script.text.slice(start, end).match(/\r\n?|[\n\u2028\u2029]/g) ?? [];
    this.#openers.push(replace({ start, end }, text + "\n".repeat(breaks.length)));
  }

  /** Turns `whole`, which is or holds `o.name` or `o[key]`, into the two operands `o, "name"` or `o, (key)`. */
  #operands(whole: Span, { object, property, computed }: Access, opener: string, closer: string): void {
    this.wrap(whole, opener, closer);
    this.#fill(whole.start, object.outer.start, "");
    this.#fill(
      object.outer.end,
      computed ? property.outer.start : whole.end,
      computed ? ",(" : `,"${tree.keyName(property)}"`,
    );
    if (computed) this.#fill(property.outer.end, whole.end, ")");
  }
}
