// A generic lambda is the shortest template. A function template or a function object becomes one, or takes `auto` as one does.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { calleeOf } from "./calls.js";
import type { Declaration } from "./declarations.js";
import { dropping, droppingHeader, spelled, writing } from "./edits.js";
import { isCallOperator, parametersOf } from "./forms.js";
import { isUsed } from "./templates.js";
import { isIn, type Range, single } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** The mentions of a function. A call operator that has none is called through the objects that are made of its class. */
function calleesOf({ tokens, entities }: Unit, declaration: Declaration, whole: Declaration): Range[] {
  const mentionsOf = (each: Declaration): Range[] =>
    entities.declaredBy(each).flatMap(({ mentions }) => mentions.map((name) => calleeOf(tokens, name)));
  const named = mentionsOf(declaration);
  if (named.length > 0 || !isCallOperator(tokens, declaration)) return named;
  return mentionsOf(whole).map(({ from, to }) => ({ from, to: tokens.after(to) }));
}

/** `whole` is the function itself, or the class that has it as its only member. */
function rewritesOf(unit: Unit, declaration: Declaration, whole: Declaration): Proposal[] {
  const { tokens } = unit;
  const { parameters, body, to } = declaration;
  if (parameters === undefined || body === undefined) return [];
  const header = declaration.headers[0] ?? whole.headers[0];
  const own = parametersOf(tokens, header);
  if (own.some((parameter) => isUsed(tokens, parameter, { from: body, to }))) return [];
  const calls = calleesOf(unit, declaration, whole);
  const deduced = tokens.filter(tokens.inside(parameters), (word) =>
    own.some(({ name }) => word === tokens.at(name ?? -1)),
  );
  // With nothing to deduce, one more parameter keeps it a template.
  const needsMore = header !== undefined && deduced.length === 0;
  const listOf = (items: readonly string[], more: string): string =>
    `(${[...items, ...(needsMore ? [more] : [])].join(", ")})`;
  const autos = deduced.map((at) => writing(tokens, single(at), "auto"));
  const signature = listOf(
    tokens.items(parameters).map((item) => spelled(tokens, item, autos)),
    "auto",
  );
  const calling = (callee: string): Splice[] =>
    calls.map(({ from, to: opener }) => {
      // A mention that is no call, as where an address is taken, becomes one.
      const isCall = tokens.opens(opener, "(");
      const items = isCall
        ? tokens.items(opener).map((item) => tokens.textOf(item))
        : tokens.items(parameters).map(() => "0");
      const range = {
        from: !isCall && tokens.at(from - 1) === "&" ? from - 1 : from,
        to: isCall ? tokens.after(opener) : opener,
      };
      return writing(tokens, range, callee + listOf(items, "0"));
    });
  const abbreviated = [
    ...droppingHeader(tokens, header),
    writing(tokens, tokens.group(parameters), signature),
    ...calling(tokens.at(declaration.names[0] ?? -1)),
  ];
  const isCalledOnce = calls.length === 1 && !calls.some(({ from }) => isIn(from, declaration));
  const inPlace = [...dropping(tokens, whole), ...calling(`[]${signature}${tokens.textOf(tokens.group(body))}`)];
  return [
    ...(needsMore && whole === declaration ? [{ edit: editOf(abbreviated), variant: "auto" }] : []),
    ...(isCalledOnce ? [{ edit: editOf(inPlace), variant: "lambda" }] : []),
  ];
}

/** `template <class T> void f(T a) {…} … f(0)` → `[](auto a) {…}(0)`, and `template <class> int f() … f<int>()` → `int f(auto) … f(0)` */
export const makeLambdas: Pass = {
  name: "make-lambdas",
  on: "root",
  chance: 0.5,
  stage: "polish",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    return unit.atNamespaceLevel.flatMap((whole) => {
      const [inner = whole, ...others] = whole.members;
      return inner.kind === "function" && others.length === 0 ? rewritesOf(unit, inner, whole) : [];
    });
  },
};
