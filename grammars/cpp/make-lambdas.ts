// A generic lambda is the shortest template. A function template becomes one, or takes `auto` as one does.
import type { Pass, Proposal } from "../../src/passes/pass.js";
import { editOf, type Splice } from "../../src/text/edit.js";
import { calleeOf } from "./calls.js";
import type { Declaration } from "./declarations.js";
import { dropping, spelled, writing } from "./edits.js";
import { parametersOf } from "./forms.js";
import { isUsed } from "./templates.js";
import { isIn, single } from "./tokens.js";
import { type Unit, unitOf } from "./unit.js";

/** `whole` is the function itself, or the class that has it as its only member. */
function rewritesOf({ tokens, entities }: Unit, declaration: Declaration, whole: Declaration): Proposal[] {
  const { parameters, body, to } = declaration;
  const header = declaration.headers[0] ?? whole.headers[0];
  if (header === undefined || parameters === undefined || body === undefined) return [];
  const own = parametersOf(tokens, header);
  const calls = entities
    .declaredBy(declaration)
    .flatMap(({ mentions }) => mentions.map((name) => calleeOf(tokens, name)));
  const isLeftInBody = own.some((parameter) => isUsed(tokens, parameter, { from: body, to }));
  if (isLeftInBody) return [];
  const list = tokens.inside(parameters);
  const deduced = tokens.filter(list, (word) => own.some(({ name }) => word === tokens.at(name ?? -1)));
  // With nothing to deduce, one more parameter keeps it a template.
  const more = (text: string, items: string): string =>
    deduced.length > 0 ? items : [items, text].filter(Boolean).join(", ");
  const signature = `(${more(
    "auto",
    list.from < list.to
      ? spelled(
          tokens,
          list,
          deduced.map((at) => writing(tokens, single(at), "auto")),
        )
      : "",
  )})`;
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
      return writing(tokens, range, `${callee}(${more("0", items.join(", "))})`);
    });
  const abbreviated = [
    ...dropping(tokens, { from: header - 1, to: tokens.after(header) }),
    writing(tokens, tokens.group(parameters), signature),
    ...calling(tokens.at(declaration.names[0] ?? -1)),
  ];
  const isCalledOnce = calls.length === 1 && !calls.some(({ from }) => isIn(from, declaration));
  const inPlace = [...dropping(tokens, whole), ...calling(`[]${signature}${tokens.textOf(tokens.group(body))}`)];
  return [
    ...(deduced.length === 0 && whole === declaration ? [{ edit: editOf(abbreviated), variant: "auto" }] : []),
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
