// Splits tokens into declarations, and those of namespaces and classes into their members. It needs no parser.
import { BRACKETED_KEYWORDS, CLASS_KEYS, isName, type Range, type Tokens } from "./tokens.js";

/** An `import` is `using a::b;` and a `directive` is `using namespace a;`. A `linkage` is `extern "C" {…}`. */
export type Kind =
  | "namespace"
  | "linkage"
  | "class"
  | "enum"
  | "alias"
  | "function"
  | "variable"
  | "import"
  | "directive"
  | "label"
  | "other";

/** All numbers are indexes of tokens. */
export interface Declaration extends Range {
  readonly kind: Kind;
  readonly parent: Declaration | undefined;
  readonly members: readonly Declaration[];
  /** The `<` of each template header. */
  readonly headers: readonly number[];
  /** The first token after the headers and their constraints. */
  readonly head: number;
  /** What it declares. A constructor, a destructor and a conversion have their name among these too. */
  readonly names: readonly number[];
  /** The `(` of a function's parameters. */
  readonly parameters?: number;
  /** The `:` before bases or initialisers. */
  readonly colon?: number;
  /** The first `=`. */
  readonly equals?: number;
  /** The `{` of its members or its statements. */
  readonly body?: number;
}

type Growing = { -readonly [Key in keyof Declaration]: Declaration[Key] } & { names: number[] };

/** Members that lie deeper are left unsplit, which bounds the recursion. */
const DEEPEST = 64;

export const isContainer = ({ kind }: Declaration): boolean => kind === "namespace" || kind === "linkage";

/** The token after a qualified name with its template arguments. */
export function afterName(tokens: Tokens, from: number): number {
  let index = tokens.at(from) === "::" ? from + 1 : from;
  for (;;) {
    index += tokens.at(index) === "template" ? 2 : 1;
    if (tokens.opens(index, "<") || tokens.at(index - 1) === "decltype") index = tokens.after(index);
    if (tokens.at(index) !== "::" || tokens.at(index + 1) === "*") return index;
    index++;
  }
}

/** The token after the constraint that starts at `from`. */
export function afterConstraint(tokens: Tokens, from: number): number {
  for (let index = from; ; index++) {
    if (tokens.at(index) === "requires")
      index = tokens.after(tokens.opens(index + 1, "(") ? tokens.after(index + 1) : index + 1);
    else if (tokens.opens(index, "(")) index = tokens.after(index);
    else
      index =
        tokens.at(index).startsWith("__") && tokens.opens(index + 1, "(")
          ? tokens.after(index + 1)
          : afterName(tokens, index);
    if (!["&&", "||", "and", "or"].includes(tokens.at(index))) return index;
  }
}

/** The name in `(*name)` or `(name)`, where those brackets group a declarator and hold no parameters. */
function groupedName(tokens: Tokens, opener: number): number | undefined {
  if (!["(", "["].includes(tokens.at(tokens.after(opener))) || tokens.at(tokens.after(opener) + 1) === "[")
    return undefined;
  return tokens.outer(tokens.inside(opener)).findLast((index) => isName(tokens.at(index)));
}

/** Reads on to the end of a class, function, variable or alias, and notes its parts. */
function readDeclarators(tokens: Tokens, declaration: Growing, limit: number): void {
  let [key, last]: (number | undefined)[] = [];
  let [inValue, namesAfterKey, isConversion] = [false, 0, false];
  const takeName = (): void => {
    if (last !== undefined) declaration.names.push(last);
    last = undefined;
  };
  const takeTag = (): void => {
    takeName();
    if (declaration.kind === "variable") declaration.kind = tokens.at(key as number) === "enum" ? "enum" : "class";
  };
  let index = declaration.head;
  for (; index < limit && tokens.at(index) !== ";"; index = tokens.after(index)) {
    const word = tokens.at(index);
    const isInHead =
      declaration.parameters === undefined && (declaration.colon === undefined || declaration.body !== undefined);
    if (inValue) inValue = word !== "," || declaration.headers.length > 0;
    else if (BRACKETED_KEYWORDS.has(word)) index += Number(tokens.opens(index + 1, "("));
    else if (word === "requires") index = tokens.before(afterConstraint(tokens, index + 1));
    else if (word === "typedef") declaration.kind = "alias";
    else if (word === "=") {
      takeName();
      declaration.equals ??= index;
      inValue = true;
    } else if (word === "{" && declaration.parameters !== undefined) {
      const before = tokens.at(index - 1);
      if (declaration.colon !== undefined && (isName(before) || before === ">")) continue;
      declaration.body = index;
      while (tokens.at(tokens.after(index)) === "catch") index = tokens.after(tokens.after(index) + 1);
      declaration.to = Math.min(limit, tokens.after(index));
      return;
    } else if (word === "{" && key !== undefined && declaration.body === undefined) {
      takeTag();
      declaration.body = index;
    } else if (word === ":") declaration.colon ??= index;
    else if (!isInHead) continue;
    else if (word === ",") takeName();
    else if (word === "operator") [last, isConversion] = [index, true];
    else if (CLASS_KEYS.has(word)) key ??= index;
    else if (isName(word) && !isConversion) {
      last = index;
      if (key !== undefined && tokens.at(index - 1) !== "::") namesAfterKey++;
    } else if (word === "(") {
      const grouped = groupedName(tokens, index);
      if (grouped !== undefined) last = grouped;
      if (grouped !== undefined && tokens.after(index) === index + 3) continue;
      if (grouped === undefined && declaration.kind === "variable") declaration.kind = "function";
      declaration.parameters = index;
      takeName();
    }
  }
  if (
    key !== undefined &&
    namesAfterKey === 1 &&
    declaration.body === undefined &&
    declaration.parameters === undefined
  )
    takeTag();
  takeName();
  declaration.to = Math.min(limit, index + 1);
}

/** Reads `namespace a {…}` or `extern "C" {…}`, if that is what comes. */
function readContainer(tokens: Tokens, declaration: Growing, limit: number): boolean {
  const { from } = declaration;
  const first = tokens.at(from) === "extern" && tokens.at(from + 1).startsWith('"') ? from + 2 : from;
  const keyword = tokens.at(first) === "inline" ? first + 1 : first;
  const isLinkage = first > from && tokens.at(first) === "{";
  const body = isLinkage || tokens.at(keyword) === "namespace" ? tokens.find({ from, to: limit }, "{", ";") : undefined;
  if (body === undefined || !tokens.opens(body, "{")) return false;
  const names = tokens
    .outer({ from, to: body })
    .filter((index) => isName(tokens.at(index)) && tokens.at(index + 1) !== "(");
  Object.assign(declaration, { kind: isLinkage ? "linkage" : "namespace", names, body, to: tokens.after(body) });
  return true;
}

function read(tokens: Tokens, from: number, limit: number, parent: Declaration | undefined): Growing {
  const headers: number[] = [];
  const declaration: Growing = {
    kind: "variable",
    from,
    to: from + 1,
    parent,
    members: [],
    headers,
    head: from,
    names: [],
  };
  if (["public", "protected", "private"].includes(tokens.at(from)) && tokens.at(from + 1) === ":")
    return { ...declaration, kind: "label", to: from + 2 };
  if (readContainer(tokens, declaration, limit)) return declaration;

  let head = from;
  while (
    /^(?:__extension__|export|")/.test(tokens.at(head)) ||
    (tokens.at(head) === "extern" && /^(?:"|template$)/.test(tokens.at(head + 1)))
  )
    head++;
  for (; tokens.at(head) === "template" && tokens.opens(head + 1, "<"); ) {
    headers.push(head + 1);
    head = tokens.after(head + 1);
    if (tokens.at(head) === "requires") head = afterConstraint(tokens, head + 1);
  }
  declaration.head = Math.min(head, limit - 1);
  readDeclarators(tokens, declaration, limit);

  const word = tokens.at(head);
  if (word === "using" && tokens.at(head + 1) === "namespace") return { ...declaration, kind: "directive", names: [] };
  if (word === "using") return { ...declaration, kind: declaration.equals === undefined ? "import" : "alias" };
  // An explicit instantiation declares nothing new, nor does a friend that is a class.
  const isFriendClass = word === "friend" && declaration.kind !== "function";
  const declaresNothing = declaration.kind === "variable" && declaration.names.length === 0;
  return word === "template" || isFriendClass || declaresNothing
    ? { ...declaration, kind: "other", names: [] }
    : declaration;
}

/** The declarations in a range of tokens, each with its members. */
export function declarationsIn(tokens: Tokens, range: Range, parent?: Declaration, depth = 0): Declaration[] {
  const declarations: Declaration[] = [];
  for (let from = range.from; from < range.to; from = (declarations.at(-1) as Declaration).to) {
    const declaration = read(tokens, from, range.to, parent);
    const { body, parameters } = declaration;
    if (body !== undefined && parameters === undefined && depth < DEEPEST) {
      if (tokens.find({ from, to: body }, "enum") === undefined)
        declaration.members = declarationsIn(tokens, tokens.inside(body), declaration, depth + 1);
      else declaration.names.push(...tokens.items(body).flatMap((item) => (item.from < item.to ? item.from : [])));
    }
    declarations.push(declaration);
  }
  return declarations;
}

/** Declarations with their members at any depth, in text order. */
export function flattened(declarations: readonly Declaration[], all: Declaration[] = []): Declaration[] {
  for (const declaration of declarations) {
    all.push(declaration);
    flattened(declaration.members, all);
  }
  return all;
}

/** A declaration's tokens, less those of its members. */
export function ownRanges({ from, to, members }: Declaration): Range[] {
  const [first, last] = [members[0], members.at(-1)];
  return first && last
    ? [
        { from, to: first.from },
        { from: last.to, to },
      ]
    : [{ from, to }];
}
