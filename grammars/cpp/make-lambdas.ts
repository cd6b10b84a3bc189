// A generic lambda is the shortest template. A function template or a function object becomes one, or takes `auto` as one does.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { calleeOf } from "./calls.js";
import { type Declaration, isContainer } from "./declarations.js";
import { dropping, droppingHeader, spelled, writing } from "./edits.js";
import { isCallOperator, parametersOf } from "./forms.js";
import { lambdasOf } from "./lambdas.js";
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

/** A function or a lambda, with the header that makes it a template. */
interface Generic extends Pick<Declaration, "parameters" | "body" | "to"> {
  readonly header: number | undefined;
}

/** `named` is for a function that stands outside any class, or is the only member of the class `whole`. */
function rewritesOf(
  unit: Unit,
  { header, parameters, body, to }: Generic,
  named?: Declaration,
  whole = named,
): Proposal[] {
  const { tokens } = unit;
  if (parameters === undefined) return [];
  const own = parametersOf(tokens, header);
  if (own.some((parameter) => isUsed(tokens, parameter, { from: tokens.after(parameters), to }))) return [];
  const calls = named && whole ? calleesOf(unit, named, whole) : [];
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
    ...(needsMore ? calling(tokens.at(named?.names[0] ?? -1)) : []),
  ];
  const isInResult = own.some((parameter) => isUsed(tokens, parameter, { from: header ?? to, to: parameters }));
  const isAbbreviated = header !== undefined && !isInResult && whole === named && (named !== undefined || !needsMore);
  const rewrites = isAbbreviated ? [{ edit: editOf(abbreviated), variant: "auto" }] : [];
  if (!whole || body === undefined || calls.length !== 1 || calls.some(({ from }) => isIn(from, whole)))
    return rewrites;
  const inPlace = [...dropping(tokens, whole), ...calling(`[]${signature}${tokens.textOf(tokens.group(body))}`)];
  return [...rewrites, { edit: editOf(inPlace), variant: "lambda" }];
}

/** `template <class T> void f(T a) {…} … f(0)` → `void f(auto a) {…} … f(0)` or `[](auto a) {…}(0)` */
export const makeLambdas: Pass = {
  name: "make-lambdas",
  on: "root",
  chance: 0.5,
  stage: "polish",
  offers: (_, draft) => {
    const unit = unitOf(draft);
    const ofFunction = (declaration: Declaration): Proposal[] => {
      const { parent, headers } = declaration;
      const generic = { ...declaration, header: headers[0] };
      if (!parent || isContainer(parent)) return rewritesOf(unit, generic, declaration);
      const alone =
        parent.members.length > 1
          ? []
          : rewritesOf(unit, { ...generic, header: headers[0] ?? parent.headers[0] }, declaration, parent);
      return [...alone, ...rewritesOf(unit, generic)];
    };
    const functions = unit.declarations.filter(({ kind }) => kind === "function");
    return [...functions.flatMap(ofFunction), ...lambdasOf(unit.tokens).flatMap((lambda) => rewritesOf(unit, lambda))];
  },
};
