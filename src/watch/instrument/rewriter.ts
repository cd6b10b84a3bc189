import { isFunction } from "../../../grammars/javascript/names.js";
import { child, closest, findOutermost, type Node, ofType } from "../../syntax/tree.js";
import { type Edit, editOf, insert, replace, type Splice } from "../../text/edit.js";
import type { Span } from "../../text/spans.js";
import { bare, isClass, isOptional, operatorOf, optionalStep, partsOf, type Script } from "./script.js";
import { PROBES as P } from "./sites.js";

/** Evaluating one of these twice is harmless. */
const isSimple = ofType("identifier", "this", "super");
const isTerminated = ofType(
  "expression_statement",
  "lexical_declaration",
  "variable_declaration",
  "return_statement",
  "throw_statement",
  "field_definition",
);
/** Code that may hand an object to a query while an update's operands are being evaluated. */
const isActive = ofType(
  "call_expression",
  "new_expression",
  "assignment_expression",
  "augmented_assignment_expression",
  "await_expression",
  "yield_expression",
);

/**
 * The ways in which code is rewritten. Each keeps the order of evaluation, `this` and every line break, and evaluates
 * each operand once. Below, `$` stands for the probes, and `$.t` is a temporary that is read as soon as it is set.
 * Nodes must be rewritten from the outside in.
 */
export class Rewriter {
  readonly #script: Script;
  readonly #openers: Splice[] = [];
  readonly #closers: Splice[] = [];
  readonly #terminated = new Set<Node>();

  constructor(script: Script) {
    this.#script = script;
  }

  get edit(): Edit {
    return editOf([...this.#closers.toReversed(), ...this.#openers]);
  }

  wrap(span: Span | Node, opener: string, closer: string): void {
    const { start, end } = span;
    if ("parent" in span && this.#needsSemicolon(span)) this.#closers.push(insert(end, ";"));
    // The space keeps `return(a).b = 1` apart.
    this.#openers.push(insert(start, opener && ` ${opener}`));
    this.#closers.push(insert(end, closer));
  }

  /** Puts statements before all else that goes at that offset. */
  prepend(at: number, statements: string): void {
    this.#openers.unshift(insert(at, statements));
  }

  /** `new C()` becomes `$.made(site, new C())`. */
  pass(probe: string, site: number, value: Node, more = ""): void {
    // In `new new C()`, a bare call would itself be constructed.
    const callee = closest(value, ({ field }) => field !== "object");
    const [open, close] = callee?.field === "constructor" ? ["(", ")"] : ["", ""];
    this.wrap(value, `${open}${P}.${probe}(${site},`, `${more})${close}`);
  }

  /** Whether `after` can rewrite this update. */
  canFollow(update: Node, access: Node): boolean {
    const object = child(access, "object") as Node;
    return (
      update.type.endsWith("_expression") &&
      !optionalStep(access) &&
      (isSimple(object) || update.start === access.start)
    );
  }

  /** `a.b.c = v` becomes `$.wrote(site, $.t = a.b, $.t.c = v)`. The update itself stays in the program's own frame. */
  after(probe: string, site: number, update: Node, access: Node): void {
    const object = child(access, "object") as Node;
    if (isSimple(object)) this.wrap(update, `${P}.${probe}(${site},${this.#again(object)},`, ")");
    else {
      this.wrap(update, `${P}.${probe}(${site},`, ")");
      this.wrap(object, `${P}.t=`, `,${P}.t`);
    }
  }

  /**
   * As the target of any write, `o[k]` becomes `$.ref(site, o, k).value`, whose setter does the work.
   * Where nothing runs between finding `o` and writing to it, it becomes `$.on(site, o, k)[$.k]`, which is `o[k]` itself
   * unless a query can reach `o`.
   */
  reference(site: number, update: Node, access: Node, mustIntercept: boolean): void {
    const object = child(access, "object") as Node;
    const key = child(access, "property");

    const value = child(update, "right");
    const isQuiet = update.type.endsWith("_expression") && !(value && findOutermost(value, isActive).length > 0);
    if (key?.type === "private_property_identifier" || object.type === "super") {
      this.#closedReference(site, access);
    } else if (operatorOf(update) === "delete") {
      this.#openers.push(replace(child(update, "operator") as Node, ""));
      this.#operands(access, `${P}.${optionalStep(access) ? "removeIfThere" : "remove"}(${site},`, ")");
    } else if (isQuiet && !mustIntercept) this.#operands(access, `${P}.on(${site},`, `)[${P}.k]`);
    else this.#operands(access, `${P}.ref(${site},`, ").value");
  }

  /** `o.m(x)` becomes `$.method(site, $.t = o, $.t.m).call($.t, x)`. The probe swaps in a method that it must see. */
  method(site: number, call: Node): void {
    const callee = child(call, "function") as Node;
    const access = bare(callee);
    const object = child(access, "object") as Node;
    const step = optionalStep(access);
    const isCut = step !== undefined && access === callee;
    const probe = isOptional(call) ? "methodIfThere" : isCut ? "methodInChain" : "method";
    const dot = isOptional(call) ? "" : isCut ? "?." : ".";
    const first = object.type === "super" ? "this," : "";
    // Parentheses around the callee would make one operand of the probe's two.
    for (let outer = callee; outer !== access; outer = partsOf(outer)[0] as Node) {
      this.#openers.push(...outer.children.filter(({ named }) => !named).map((mark) => replace(mark, "")));
    }
    this.wrap(access, `${P}.${probe}(${site},${first}`, ")");
    if (!first) this.wrap(object, `${P}.t=`, `,${P}.t`);
    const mark = access.children.find(({ type }) => type === "." || type === "[");
    if (mark && step && step !== access) this.#openers.push(replace(mark, mark.type === "." ? "?." : "?.["));
    const head = step && child(step, "object");
    if (head && probe === "methodInChain") this.wrap(head, `${P}.head(`, ")");
    const opening = (child(call, "arguments") as Node).children[0] as Node;
    this.#openers.push(replace(opening, `${dot}call(${P}.t,`));
  }

  /** `f(x)` becomes `$.callee(site, f)(x)`, and `f.apply(o, xs)` becomes `$.borrowed(site, f).apply(o, xs)`. */
  callee(probe: string, site: number, callee: Node): void {
    this.wrap(callee, `${P}.${probe}(${site},`, ")");
  }

  /** A function's body goes inside `$.enter(site); try { … } finally { $.leave(site) }`. */
  body(site: number, code: Node, isSuspending: boolean): void {
    const body = child(code, "body") as Node;
    const opener = `${isSuspending ? "" : `${P}.enter(${site});`}try{`;
    const closer = `}finally{${P}.leave(${site},${isSuspending ? 0 : 1})}`;
    if (body.type !== "statement_block") this.wrap(body, `{${opener}return(`, `)${closer}}`);
    else {
      const start = directivesOf(body).at(-1)?.end ?? body.start + 1;
      if (start === body.end - 1) this.wrap({ start, end: start }, `;${opener}${closer}`, "");
      else this.wrap({ start, end: body.end - 1 }, `;${opener}`, closer);
    }
  }

  isStrict(node: Node): boolean {
    const saysSo = (block: Node | undefined): boolean =>
      directivesOf(block).some((directive) => /^.use strict.;?$/.test(this.#script.textOf(directive)));
    const decides = (outer: Node): boolean =>
      isClass(outer) || (isFunction(outer) ? saysSo(child(outer, "body")) : !outer.parent && saysSo(outer));
    return closest(node, decides) !== undefined;
  }

  /** `a.b++` and `() => {}` end a statement before a line that starts with a bracket, but a closing `)` would not. */
  #needsSemicolon(node: Node): boolean {
    if (!/[}+-]/.test(this.#script.text.charAt(node.end - 1)) || node.type === "statement_block") return false;
    const outer = closest(node.parent, (around) => around.end > node.end || isTerminated(around));
    if (!outer || outer.end > node.end || this.#terminated.has(outer) || isTerminated(node)) return false;
    this.#terminated.add(outer);
    return !/^\s*;/.test(this.#script.text.slice(node.end, node.end + 80));
  }

  #again(object: Node): string {
    return object.type === "super" ? "this" : this.#script.textOf(object);
  }

  /** Turns `o.name` or `o[key]` into the two operands `o, "name"` or `o, (key)`. */
  #operands(access: Node, opener: string, closer: string): void {
    this.wrap(access, opener, closer);
    const isComputed = access.type === "subscript_expression";
    for (const part of access.children) {
      if (part.field === "property") this.wrap(part, ',"', '"');
      else if (part.type === "[") this.#openers.push(replace(part, ",("));
      else if (part.type === "]" && isComputed) this.#openers.push(replace(part, ")"));
      else if ([".", "?.", "optional_chain"].includes(part.type)) this.#openers.push(replace(part, ""));
    }
  }

  /** Only the program's own code can name a private field or `super`, so it lends closures that read and write. */
  #closedReference(site: number, access: Node): void {
    const [object, key] = [child(access, "object") as Node, this.#script.textOf(child(access, "property"))];
    if (object.type === "super") {
      const place = key ? `super.${key}` : "super[k]";
      this.#openers.push(replace(object, "this"));
      this.#operands(access, `${P}.closed(${site},`, `,(o,k)=>${place},(o,k,v)=>${place}=v).value`);
    } else this.#operands(access, `${P}.closed(${site},`, `,o=>o.${key},(o,k,v)=>o.${key}=v).value`);
  }
}

function directivesOf(block: Node | undefined): Node[] {
  const statements = partsOf(block).filter(({ type }) => type !== "hash_bang_line");
  const end = statements.findIndex(
    (node) => node.type !== "expression_statement" || node.children[0]?.type !== "string",
  );
  return end < 0 ? statements : statements.slice(0, end);
}
