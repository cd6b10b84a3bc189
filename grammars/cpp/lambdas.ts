import { isName, type Range, type Tokens } from "./tokens.js";

/** All numbers are indexes of opening brackets. */
export interface Lambda extends Range {
  readonly header: number | undefined;
  readonly parameters: number | undefined;
  readonly body: number;
}

export function lambdaAt(tokens: Tokens, from: number): Lambda | undefined {
  const before = tokens.at(from - 1);
  if (
    !tokens.opens(from, "[") ||
    isName(before) ||
    /^(?:[\])>[]|auto|new|delete)$/.test(before) ||
    tokens.at(from + 1) === "["
  )
    return undefined;
  const header = tokens.opens(tokens.after(from), "<") ? tokens.after(from) : undefined;
  const next = tokens.after(header ?? from);
  const body = tokens.find({ from: next, to: tokens.words.length }, "{", ";", ",", "=", ")", "}");
  if (body === undefined || !tokens.opens(body, "{")) return undefined;
  return { from, to: tokens.after(body), header, parameters: tokens.opens(next, "(") ? next : undefined, body };
}

export const lambdasOf = (tokens: Tokens): Lambda[] =>
  tokens.filter(tokens.all, (word) => word === "[").flatMap((index) => lambdaAt(tokens, index) ?? []);
