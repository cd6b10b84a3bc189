// What the passes for functions need to know of a language.
import type { Draft } from "../../src/syntax/draft.js";
import { child, type Node, ofType } from "../../src/syntax/tree.js";
import type { Splice } from "../../src/text/edit.js";
import { argumentsOf } from "./expressions.js";

export interface Parameter {
  readonly node: Node;
  /** Undefined for a pattern, or a parameter with no name. */
  readonly name: Node | undefined;
  /** The default value, which it takes when a call gives no argument for it. */
  readonly fallback?: Node | undefined;
}

/** A function, with its calls and its other declarations. */
export interface FunctionDefinition {
  readonly parameters: readonly Parameter[];
  /** A block, or an expression. */
  readonly body: Node;
  readonly calls: readonly Node[];
  /** How many arguments of each call come before those that the parameters take, as the `this` of `f.call(this, a)` does. */
  readonly receiverArguments?: number;
  /** The name that a method's body has for its receiver, where that is a parameter. */
  readonly receiver?: Node | undefined;
  /** The parameter lists of its other declarations. */
  readonly prototypes: readonly Node[];
  /** The declarations that go once no call is left. Undefined where it has other uses than calls. */
  readonly wholes: readonly Node[] | undefined;
}

/** How one language writes functions. */
export interface FunctionSyntax {
  readonly isFunction: (node: Node) => boolean;
  readonly definitionsOf: (draft: Draft) => FunctionDefinition[];
  /** Makes the statement that declares a parameter as a variable with some value. */
  readonly declare: (parameter: string, value: string) => string;
  /** The splices that put a method call's receiver into the body. */
  readonly bindThis?: (definition: FunctionDefinition, call: Node, draft: Draft) => Splice[];
  /** What ends a statement on a line of its own. Default: a semicolon. */
  readonly terminator?: string;
  /** A block is itself an expression, and has the value of its last expression. */
  readonly hasBlockValues?: boolean;
  /** What may be written in a parameter list that has become empty, such as C's `void`. */
  readonly noParameters?: string;
}

/** What a call gives for a parameter, by its name or by its position. */
export function argumentFor(definition: FunctionDefinition, index: number, call: Node, draft: Draft): Node | undefined {
  const [values, name] = [argumentsOf(call), draft.textOf(definition.parameters[index]?.name)];
  const isKeyword = ofType("keyword_argument");
  return (
    values.find((value) => isKeyword(value) && draft.textOf(child(value, "name")) === name) ??
    values.filter((value) => !isKeyword(value))[(definition.receiverArguments ?? 0) + index]
  );
}
