// Rewrites of functions and lambdas with their calls.
import { type Pass, type Proposal, REWRITE_REACH } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { argumentTexts } from "./aliases.js";
import type { Declaration } from "./declarations.js";
import { dropping, droppingItems, writing } from "./edits.js";
import { isSelected, type Parameter, parametersOf, spellingOf, takesType } from "./forms.js";
import { lambdasOf } from "./lambdas.js";
import { argumentsFor, substituted, substitution } from "./substitution.js";
import { fixing, isUsed, plainArgument } from "./templates.js";
import { isIn, isName, type Range, type Tokens } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** The first token of the operand that ends before `end`, as `a` of `a.b(c)->d`. */
function operandBefore(tokens: Tokens, end: number): number {
  let from = tokens.before(end);
  for (;;) {
    const isBracket = tokens.after(from) > from + 1;
    if (isBracket && (isName(tokens.at(from - 1)) || /^[)\]>]$/.test(tokens.at(from - 1)))) from = tokens.before(from);
    else if (!isBracket && /^(?:\.|->|::|template)$/.test(tokens.at(from - 1)))
      from = tokens.at(from - 1) === "template" ? from - 1 : tokens.before(from - 1);
    else return from;
  }
}

/** A name with its qualifiers, or with the object that it is a member of. */
export const calleeOf = (tokens: Tokens, name: number): Range => ({
  from: isSelected(tokens, name) ? operandBefore(tokens, name + 1) : spellingOf(tokens, name).from,
  to: spellingOf(tokens, name).to,
});

/** A function or a lambda, and the opening brackets of the arguments of its calls. */
interface Callable {
  readonly header: number | undefined;
  readonly parameters: number;
  readonly to: number;
  /** Those of its other declarations count as calls too. */
  readonly calls: readonly number[];
  readonly isConstructor?: boolean;
}

/** The arguments after a mention. A class's may come after a variable's name. */
function callAfter(tokens: Tokens, name: number, isClass: boolean): number[] {
  const end = spellingOf(tokens, name).to;
  const opener = isClass && isName(tokens.at(end)) ? end + 1 : end;
  return tokens.opens(opener, "(") || (isClass && tokens.opens(opener, "{")) ? [opener] : [];
}

function callablesOf({ tokens, entities, declarations }: Unit): Callable[] {
  const declared = new Set(declarations.map(({ parameters }) => parameters));
  const functions = declarations.flatMap((declaration): Callable[] => {
    const { kind, parameters, headers, names, to } = declaration;
    if (kind !== "function" || parameters === undefined) return [];
    const own = entities.declaredBy(declaration);
    const isConstructor = own.length === 0;
    const mentions = (isConstructor ? entities.at(names[0]) : own).flatMap((entity) => entity.mentions);
    const calls = mentions
      .flatMap((name) => callAfter(tokens, name, isConstructor))
      .filter((call) => !declared.has(call) || (isConstructor && !mentions.includes(call - 1)));
    // A prototype and its definition are told from overloads by their number of parameters.
    const isTwin = (other: Declaration): boolean =>
      (other.body === undefined) !== (declaration.body === undefined) &&
      tokens.items(other.parameters).length === tokens.items(parameters).length;
    const twins = own.flatMap((entity) => entity.declarations.filter(isTwin)).flatMap((twin) => twin.parameters ?? []);
    return [{ header: headers.at(-1), parameters, to, calls: [...calls, ...twins], isConstructor }];
  });
  const lambdas = lambdasOf(tokens).flatMap(({ from, header, parameters, to }): Callable[] => {
    if (parameters === undefined) return [];
    const variable = tokens.at(from - 1) === "=" ? tokens.at(from - 2) : undefined;
    const named = tokens
      .filter({ from: to, to: tokens.words.length }, (word) => word === variable)
      .map((name) => name + 1);
    return [{ header, parameters, to, calls: [to, ...named].filter((call) => tokens.opens(call, "(")) }];
  });
  return [...functions, ...lambdas];
}

/** Takes parameters away with their arguments, and with the template parameters that were deduced from them. */
function withoutParameters(
  tokens: Tokens,
  { header, parameters, to, calls, isConstructor }: Callable,
  goes: (index: number) => boolean,
): Splice[] {
  const own = parametersOf(tokens, parameters);
  const isPacked = own.at(-1)?.isPack === true;
  const fits = (count: number): boolean =>
    (isPacked || count <= own.length) && count >= own.filter((each) => !each.fallback && !each.isPack).length;
  const atCalls = calls.flatMap((call) => {
    const items = tokens.items(call);
    const isGone = (index: number): boolean => goes(Math.min(index, own.length - 1));
    // `a b();` would declare a function.
    const isVariable =
      isConstructor && isName(tokens.at(call - 1)) && (isName(tokens.at(call - 2)) || tokens.at(call - 2) === ">");
    if (isVariable && items.every((_, index) => isGone(index))) return writing(tokens, tokens.group(call), "");
    return fits(items.length) ? droppingItems(tokens, items, isGone) : [];
  });
  const isLost = (parameter: Parameter): boolean =>
    own.some((each, index) => goes(index) && isUsed(tokens, parameter, each)) &&
    !own.some((each, index) => !goes(index) && isUsed(tokens, parameter, each));
  const undeduced =
    header === undefined
      ? []
      : fixing(tokens, { header, to }, (parameter) =>
          isLost(parameter) && !parameter.isPack ? [plainArgument(tokens, parameter)] : undefined,
        );
  const values = new Map(
    own.flatMap(({ name, isPack }, index) =>
      goes(index) && name !== undefined ? [[tokens.at(name), isPack ? [] : "0"] as const] : [],
    ),
  );
  return [
    ...droppingItems(tokens, own, goes),
    ...atCalls,
    ...undeduced,
    ...substitution(tokens, { from: tokens.after(parameters), to }, values),
  ];
}

/** `void f(int, int b) { g(b); } f(1, 2);` → `void f(int b) { g(b); } f(2);`, also for constructors and lambdas. */
export const dropParameters: Pass = {
  name: "drop-parameters",
  on: "root",
  chance: 0.6,
  effect: "bypassed",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const { tokens } = unit;
    const offers = (): Proposal[] =>
      callablesOf(unit).flatMap((callable) => {
        const own = parametersOf(tokens, callable.parameters);
        const used = own.map((parameter) => isUsed(tokens, parameter, { from: callable.parameters, to: callable.to }));
        const propose = (variant: string, boost: number, goes: (index: number) => boolean): Proposal => ({
          edit: editOf(withoutParameters(tokens, callable, goes)),
          variant,
          boost,
        });
        const each = own.map((_, index) =>
          propose(used[index] ? "used" : "unused", used[index] ? 0.3 : 1, (other) => other === index),
        );
        const all = used.filter((isRead) => !isRead).length > 1 ? [propose("unused", 1, (index) => !used[index])] : [];
        return callable.calls.length > 0 ? [...all, ...each] : [];
      });
    return [{ reach: REWRITE_REACH, offers }];
  },
};

/** The expression of a body that has one statement. */
function soleExpression(tokens: Tokens, body: number): Range | undefined {
  const { from, to } = tokens.inside(body);
  const isSole =
    tokens.find({ from, to }, ";") === to - 1 && !/^(?:for|if|while|do|switch|using|typedef)$/.test(tokens.at(from));
  return isSole ? { from: tokens.at(from) === "return" ? from + 1 : from, to: to - 1 } : undefined;
}

/** The text of an expression, in parentheses if an operator could split it. */
function enclosed(tokens: Tokens, range: Range, text = tokens.textOf(range)): string {
  const isTight = tokens
    .outer(range)
    .every((index) => tokens.after(index) > index + 1 || /^(?:[\w"']|::|\.|->)/.test(tokens.at(index)));
  return isTight ? text : `(${text})`;
}

/** What is called. A lambda has no name, and so no type before it. */
type Inlined = Pick<Declaration, "headers" | "parameters"> & Partial<Pick<Declaration, "head" | "names">>;

const SPECIFIERS = /\b(?:constexpr|consteval|friend|inline|static)\s+/g;

/** Puts a body's expression in the place of a call, or of a literal whose suffix names the function. */
function inlinedCall(
  tokens: Tokens,
  { headers, parameters, head = 0, names: [name = head] = [] }: Inlined,
  expression: Range,
  callee: Range,
  explicit: readonly string[],
): Splice | undefined {
  const literal = /^\d+|^".*"/.exec(tokens.textOf(callee))?.[0];
  if (literal === undefined && !tokens.opens(callee.to, "(")) return undefined;
  const own = parametersOf(tokens, parameters);
  const given = literal ? [literal] : tokens.items(callee.to).map((item) => enclosed(tokens, item));
  const templateParameters = parametersOf(tokens, headers.at(-1));
  const deduced = templateParameters.flatMap((parameter) => {
    const index = own.findIndex((each) => isUsed(tokens, parameter, each));
    const types = given
      .slice(index, parameter.isPack ? undefined : index + 1)
      .map((text) => (takesType(tokens, parameter) ? `decltype(${text})` : "0"));
    return index < 0
      ? []
      : [[tokens.at(parameter.name as number), parameter.isPack ? types : (types[0] ?? "int")] as const];
  });
  const values = new Map([
    ...deduced,
    ...argumentsFor(tokens, templateParameters.slice(0, explicit.length), explicit),
    ...argumentsFor(tokens, own, given),
  ]);
  // Braces alone take their type from the function.
  const type = tokens.opens(expression.from, "{") ? substituted(tokens, { from: head, to: name }, values) : "";
  const text = type.replace(SPECIFIERS, "") + enclosed(tokens, expression, substituted(tokens, expression, values));
  return writing(tokens, literal ? callee : { from: callee.from, to: tokens.after(callee.to) }, text);
}

/** `template <class F, class... A> auto call(F f, A... a) { return f(a...); } call(g, 1, 2)` → `g(1, 2)` */
export const inlineCalls: Pass = {
  name: "inline-calls",
  on: "root",
  chance: 0.6,
  offers: (_, draft) => {
    const { tokens, entities } = unitOf(draft);
    const named = entities.all.flatMap(({ declarations, mentions }) =>
      declarations.flatMap((declaration): Proposal[] => {
        const expression =
          declaration.kind === "function" && declaration.body !== undefined
            ? soleExpression(tokens, declaration.body)
            : undefined;
        const calls = expression
          ? mentions
              .filter((name) => !isIn(name, declaration))
              .map((name) =>
                inlinedCall(tokens, declaration, expression, calleeOf(tokens, name), argumentTexts(tokens, name)),
              )
          : [];
        if (calls.length === 0 || calls.includes(undefined)) return [];
        return [{ edit: editOf([...(calls as Splice[]), ...declarations.flatMap((each) => dropping(tokens, each))]) }];
      }),
    );
    const lambdas = lambdasOf(tokens).flatMap((lambda): Proposal[] => {
      const { header, parameters, body } = lambda;
      const expression = soleExpression(tokens, body);
      const headers = header === undefined ? [] : [header];
      const call = expression && inlinedCall(tokens, { headers, parameters }, expression, lambda, []);
      return call ? [{ edit: [call], variant: "lambda" }] : [];
    });
    return [...named, ...lambdas];
  },
};
