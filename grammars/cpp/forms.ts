// The small forms inside declarations, read from tokens.
import { afterName, type Declaration } from "./declarations.js";
import { isName, type Range, type Tokens } from "./tokens.js";

/** A parameter of a template or a function. */
export interface Parameter extends Range {
  readonly name: number | undefined;
  readonly isPack: boolean;
  readonly fallback: Range | undefined;
}

/** The first name that a declaration declares, or else the empty word. */
export const nameOf = (tokens: Tokens, { names: [name = -1] }: Declaration): string => tokens.at(name);

export const isTemplated = (tokens: Tokens, declaration: Declaration | undefined): boolean =>
  declaration !== undefined &&
  (declaration.headers.some((header) => tokens.items(header).length > 0) || isTemplated(tokens, declaration.parent));

function parameterOf(tokens: Tokens, item: Range): Parameter {
  const equals = tokens.find(item, "=");
  const outer = tokens.outer({ from: item.from, to: equals ?? item.to });
  const last = outer.findLast((index) => tokens.at(index) !== "[") ?? item.from;
  // A name that stands alone, or after `const` or `::`, is the type.
  const hasType = outer.some((index) => index < last && !/^(?:const|volatile|struct)$/.test(tokens.at(index)));
  return {
    ...item,
    name: hasType && isName(tokens.at(last)) && tokens.at(last - 1) !== "::" ? last : undefined,
    isPack: outer.some((index) => tokens.at(index) === "..."),
    fallback: equals === undefined ? undefined : { from: equals + 1, to: item.to },
  };
}

export const parametersOf = (tokens: Tokens, opener: number | undefined): Parameter[] =>
  tokens.items(opener).map((item) => parameterOf(tokens, item));

/** Whether a template's parameter takes a type, as against a value or a template. */
export const takesType = (tokens: Tokens, parameter: Parameter): boolean => {
  const { from } = parameter;
  if (tokens.at(from) === "typename") return afterName(tokens, from + 1) <= from + 2;
  const isConstrained = tokens.concepts.has(tokens.at(typeNameIn(tokens, parameter) ?? -1));
  return tokens.at(from) === "class" || (isConstrained && tokens.find(parameter, "auto") === undefined);
};

/** The name before the `::` that qualifies a name, as `a` in `a<b>::c`. It is the `::` itself in `::c`. */
export function qualifierOf(tokens: Tokens, name: number): number | undefined {
  const colons = ["template", "~"].includes(tokens.at(name - 1)) ? name - 2 : name - 1;
  if (tokens.at(colons) !== "::") return undefined;
  const before = tokens.before(colons);
  const isBracketed = tokens.opens(before, "<") || tokens.at(before - 1) === "decltype";
  if (isBracketed) return tokens.at(before - 1) === "template" ? colons : before - 1;
  return isName(tokens.at(before)) ? before : colons;
}

/** A name with its qualifiers, its `typename` and its template arguments. */
export function spellingOf(tokens: Tokens, name: number): Range {
  let from = name;
  for (let qualifier = qualifierOf(tokens, from); qualifier !== undefined; qualifier = qualifierOf(tokens, from))
    from = qualifier;
  return {
    from: tokens.at(from - 1) === "typename" ? from - 1 : from,
    to: tokens.opens(name + 1, "<") ? tokens.after(name + 1) : name + 1,
  };
}

/** Whether a name comes after `.` or `->`. After a declarator, `->` leads to a type instead. */
export const isSelected = (tokens: Tokens, name: number): boolean =>
  [".", "->"].includes(tokens.at(["template", "~"].includes(tokens.at(name - 1)) ? name - 2 : name - 1));

/** The `<` of the template arguments after a name. */
export const argumentsAfter = (tokens: Tokens, name: number | undefined): number | undefined =>
  name !== undefined && tokens.opens(name + 1, "<") ? name + 1 : undefined;

/** The `<` of the arguments that a specialisation is for. */
export const patternOf = (tokens: Tokens, { names }: Declaration): number | undefined =>
  argumentsAfter(tokens, names[0]);

/** Whether a keyword comes before a declaration's name. */
export const hasSpecifier = (
  tokens: Tokens,
  { head, names, to }: Declaration,
  ...keywords: readonly string[]
): boolean => tokens.find({ from: head, to: names[0] ?? to }, ...keywords) !== undefined;

export const isCallOperator = (tokens: Tokens, { names: [name = -1] }: Declaration): boolean =>
  /^operator\s*\(/.test(tokens.at(name));

/** The types that a class derives from, without `public` and `virtual`. */
export function basesOf(tokens: Tokens, { kind, colon, body }: Declaration): Range[] {
  if (kind !== "class" || colon === undefined || body === undefined) return [];
  return tokens.split({ from: colon + 1, to: body }).map((base) => ({
    from:
      tokens.outer(base).find((index) => !/^(?:public|protected|private|virtual)$/.test(tokens.at(index))) ?? base.from,
    to: base.to,
  }));
}

/** The last name of the type that a range starts with, as `b` in `const a::b<c> &d`. */
export function typeNameIn(tokens: Tokens, range: Range): number | undefined {
  const first = tokens
    .outer(range)
    .find((index) => !/^(?:const|volatile|struct|class|typename|friend|::)$/.test(tokens.at(index)));
  if (first === undefined || !isName(tokens.at(first))) return undefined;
  return tokens.outer({ from: first, to: afterName(tokens, first) }).findLast((index) => isName(tokens.at(index)));
}

/** Whether a declaration is the standard library's: it lies in `std`, or has a name that is reserved for that library. */
export const isStandard = (tokens: Tokens, declaration: Declaration | undefined): boolean =>
  declaration !== undefined &&
  (/^(?:std$|_[_A-Z])/.test(tokens.at(declaration.names[0] ?? -1)) || isStandard(tokens, declaration.parent));
