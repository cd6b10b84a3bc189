// Builds the tree one declaration at a time, so that what the parser misreads costs no more than that declaration.
import type { BuildContext } from "../../src/syntax/grammar.js";
import { isTooLarge } from "../../src/syntax/parse.js";
import { ERROR, findOutermost, type GrowingNode, type Node, sprout, walk } from "../../src/syntax/tree.js";
import type { Parse } from "../../src/syntax/tree-sitter.js";
import { editOf, print, remove } from "../../src/text/edit.js";
import { firstEndingAfter, lengthOf, type Span } from "../../src/text/spans.js";
import { refine } from "../c/reading.js";
import { type Declaration, isContainer, type Kind, ownRanges } from "./declarations.js";
import { disguised } from "./disguise.js";
import type { Tokens } from "./tokens.js";
import { LANGUAGE, type Unit, unitIn } from "./unit.js";

/**
 * Only this much at the end of a file is parsed. That is where its own code lies, after the headers, of which slicing
 * takes nearly all without a look inside. Earlier declarations are leaves until the file has shrunk.
 */
const PARSED_TAIL = 60_000;
/** Parses are remembered by their text, so an edit costs a parse only of the declarations that it touched. */
const MOST_REMEMBERED = 20_000;
const remembered = new Map<string, readonly Node[]>();

/** A member is parsed inside a class. */
const CLASS = { before: "struct a{", after: "};" };

const MEMBERS = "field_declaration_list";
/** These have too little inside to need the parser. */
const UNPARSED_TYPES: Partial<Record<Kind, string>> = {
  namespace: "namespace_definition",
  linkage: "linkage_specification",
  label: "access_specifier",
};

interface Builder {
  readonly tokens: Tokens;
  readonly view: string;
  readonly parse: Parse;
  readonly parsedFrom: number;
}

/** The nodes of some declarations, with offsets into their own text. */
function parsed(text: string, isMember: boolean, parse: Parse): readonly Node[] {
  const whole = isMember ? CLASS.before + text + CLASS.after : text;
  const known = remembered.get(whole);
  if (known) return known;
  const root = parse(`${whole}\n`, { language: LANGUAGE });
  refine(root, whole);
  const shift = isMember ? CLASS.before.length : 0;
  walk(root, (node) => Object.assign(node, { start: node.start - shift, end: node.end - shift }));
  const nodes = findOutermost(
    root,
    (node) => node !== root && node.start >= 0 && (!isMember || node.end <= text.length),
  );
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(whole, nodes);
  return nodes;
}

/** Copies a node to where `place` says that its offsets lie. */
function graft(
  original: Node,
  parent: GrowingNode | undefined,
  place: (offset: number, isEnd: boolean) => number,
): GrowingNode {
  const copyOf = ({ type, start, end, named, field }: Node, host: GrowingNode | undefined): GrowingNode =>
    sprout(host, type, LANGUAGE, place(start, false), Math.max(place(start, false), place(end, true)), named, field);
  const top = copyOf(original, parent);
  const pending: [Node, GrowingNode][] = [[original, top]];
  for (const [node, copy] of pending) for (const inner of node.children) pending.push([inner, copyOf(inner, copy)]);
  return top;
}

function growToken({ tokens }: Builder, index: number, parent: GrowingNode): void {
  sprout(parent, tokens.at(index), LANGUAGE, tokens.start(index), tokens.end(index), false);
}

/** The comments and directives in a span. A line marker goes with the comments. */
function growTrivia({ tokens, view, parse }: Builder, { start, end }: Span, parent: GrowingNode): void {
  for (
    let at = firstEndingAfter(tokens.trivia, start);
    (tokens.trivia[at]?.end ?? Number.POSITIVE_INFINITY) <= end;
    at++
  ) {
    const span = tokens.trivia[at] as Span;
    const text = view.slice(span.start, span.end);
    const [node] = /^#\s*(?!line\b)[a-z]/.test(text) ? parsed(text, false, parse) : [];
    if (node) graft(node, parent, (offset) => Math.min(span.end, span.start + offset));
    else sprout(parent, "comment", LANGUAGE, span.start, span.end);
  }
}

function growItems(builder: Builder, declarations: readonly Declaration[], within: Span, list: GrowingNode): void {
  let start = within.start;
  for (const declaration of declarations) {
    const span = builder.tokens.span(declaration);
    growTrivia(builder, { start, end: span.start }, list);
    grow(builder, declaration, list);
    start = span.end;
  }
  growTrivia(builder, { start, end: within.end }, list);
}

/** Fills a list's node with its braces and its members. */
function growMembers(builder: Builder, { body, members }: Declaration, list: GrowingNode): void {
  const [opener, closer] = [body as number, builder.tokens.after(body as number) - 1];
  list.children = [];
  growToken(builder, opener, list);
  growItems(builder, members, { start: builder.tokens.end(opener), end: builder.tokens.start(closer) }, list);
  growToken(builder, closer, list);
}

/** A declaration whose own tokens have no nodes. */
function growUnparsed(builder: Builder, declaration: Declaration, parent: GrowingNode): void {
  const { tokens } = builder;
  const span = tokens.span(declaration);
  const node = sprout(
    parent,
    UNPARSED_TYPES[declaration.kind] ?? "unparsed_declaration",
    LANGUAGE,
    span.start,
    span.end,
  );
  const hasList = declaration.members.length > 0 || isContainer(declaration);
  const list = hasList ? tokens.span(tokens.group(declaration.body as number)) : undefined;
  growTrivia(builder, { start: span.start, end: list?.start ?? span.end }, node);
  // The layout needs the words before a namespace's brace.
  if (isContainer(declaration) && node.children.length === 0)
    for (let index = declaration.from; index < (declaration.body as number); index++) growToken(builder, index, node);
  const type = isContainer(declaration) ? "declaration_list" : MEMBERS;
  if (list) growMembers(builder, declaration, sprout(node, type, LANGUAGE, list.start, list.end, true, "body"));
}

/** The node of a declaration as the parser reads it. A class is parsed without its members, which are then put in. */
function parsedDeclaration(builder: Builder, declaration: Declaration, isMember: boolean): GrowingNode | undefined {
  const { tokens, view, parse } = builder;
  const { members, body = 0 } = declaration;
  const span = tokens.span(declaration);
  const gap =
    members.length > 0
      ? { start: tokens.end(body), end: tokens.start(tokens.after(body) - 1) }
      : { start: span.end, end: span.end };
  const masks = ownRanges(declaration).flatMap((range) => disguised(tokens, range, isMember));
  const text = print(view, editOf([...masks, remove(gap)]), span).replace(/^[ \t]*#.*/gm, asComment);
  if (isTooLarge(text)) return undefined;

  const place = (offset: number, isEnd: boolean): number =>
    Math.min(span.end, span.start + offset + (span.start + offset >= gap.start + Number(isEnd) ? lengthOf(gap) : 0));
  const nodes = parsed(text, isMember, parse);
  const [only, ...others] = nodes.filter(({ type }) => type !== ";");
  const isWhole = only !== undefined && others.length === 0;
  const node = isWhole
    ? graft(only, undefined, place)
    : sprout(undefined, only ? ERROR : "declaration", LANGUAGE, 0, 0);
  for (const rest of nodes) if (!isWhole || rest.start >= only.end) graft(rest, node, place);
  // It also takes in the attributes at its ends, which the parser has not seen.
  Object.assign(node, span);
  if (members.length === 0) return node;
  const [list] = findOutermost(node, ({ type, start }) => type === MEMBERS && start === gap.start - 1);
  if (list) growMembers(builder, declaration, list);
  return list && node;
}

function grow(builder: Builder, declaration: Declaration, parent: GrowingNode): void {
  const isParsed = !UNPARSED_TYPES[declaration.kind] && builder.tokens.end(declaration.to - 1) > builder.parsedFrom;
  const node = isParsed ? parsedDeclaration(builder, declaration, parent.type === MEMBERS) : undefined;
  if (!node) growUnparsed(builder, declaration, parent);
  else if (parent.children.length === 0) parent.children = [Object.assign(node, { parent })];
  else (parent.children as Node[]).push(Object.assign(node, { parent }));
}

/** A directive inside a declaration is one that the parser does not expect there. */
const asComment = (line: string): string => (line.length > 3 ? `/*${" ".repeat(line.length - 4)}*/` : line);

/** The branches of a condition may each hold half a declaration, and only the parser reads them as branches. */
const hasConditions = ({ tokens }: Unit): boolean =>
  tokens.trivia.some(({ start, end }) => /^#\s*if/.test(tokens.text.slice(start, end)));

export function build(span: Span, parent: GrowingNode, { view, parse }: BuildContext): void {
  const unit = unitIn(view, [span]);
  const { tokens } = unit;
  if (hasConditions(unit) && !isTooLarge(view.slice(span.start, span.end))) {
    const text = print(view, disguised(tokens, tokens.all), span);
    refine(Object.assign(parse(text, { language: LANGUAGE, offset: span.start, parent }), span), view);
    return;
  }
  const root = sprout(parent, "translation_unit", LANGUAGE, span.start, span.end);
  growItems({ tokens, view, parse, parsedFrom: span.end - PARSED_TAIL }, unit.outermost, span, root);
}
