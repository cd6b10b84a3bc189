// A page's tree. parse5 says how a browser nests the elements, and tree-sitter-html finds the tags that it drops.
import { type DefaultTreeAdapterTypes as Dom, defaultTreeAdapter, parse } from "parse5";
import type { BuildContext } from "../../src/syntax/grammar.js";
import { findAll, type GrowingNode, PLAIN, sprout, UNPARSED } from "../../src/syntax/tree.js";
import type { Span } from "../../src/text/spans.js";

const HTML = "html";
/** Browsers nest no deeper, and parse5 takes quadratic time past it. */
const DEEPEST = 512;

export interface Item extends Span {
  readonly type: "element" | "comment" | "doctype";
  readonly startTag?: Span | undefined;
  readonly endTag?: Span | undefined;
}

/** The page's elements, comments and doctype, in text order. Their spans may overlap. */
function itemsOf(view: string, { start, end }: Span): Item[] {
  let depth = 0;
  const treeAdapter = {
    ...defaultTreeAdapter,
    onItemPush(): void {
      if (++depth > DEEPEST) throw new RangeError("the elements nest too deeply");
    },
    onItemPop: (): void => void depth--,
  };
  const spanOf = (at: { startOffset: number; endOffset: number }): Span => ({
    start: start + at.startOffset,
    end: start + at.endOffset,
  });
  const items = new Map<number, Item>();
  const pending: Dom.Node[] = [
    parse(view.slice(start, end), { sourceCodeLocationInfo: true, scriptingEnabled: false, treeAdapter }),
  ];
  for (const node of pending) {
    for (const inner of "content" in node ? [node.content] : "childNodes" in node ? node.childNodes : [])
      pending.push(inner);
    const at = node.sourceCodeLocation;
    // A formatting element that the parser reopens shares the start tag of the first.
    if (!at || node.nodeName === "#text" || items.has(at.startOffset)) continue;
    const { startTag, endTag } = at as NonNullable<Dom.Element["sourceCodeLocation"]>;
    const type = "tagName" in node ? "element" : node.nodeName === "#comment" ? "comment" : "doctype";
    // Raw text without an end tag runs to the end of the page.
    const runsOn = !endTag && /^(?:script|style)$/.test(node.nodeName) && (node as Dom.Element).childNodes.length > 0;
    const span = runsOn ? { start: start + at.startOffset, end } : spanOf(at);
    if (type !== "element" || startTag)
      items.set(at.startOffset, {
        type,
        ...span,
        startTag: startTag && spanOf(startTag),
        endTag: endTag && spanOf(endTag),
      });
  }
  return [...items.values()].sort((a, b) => a.start - b.start);
}

/** As the HTML standard's tokenizer reads them, repeated ones included. */
const ATTRIBUTE = /([^\s/>][^\s/>=]*)(?:\s*(=)\s*(?:(")[^"]*"|(')[^']*'|[^\s>]*))?/dg;

/** How one kind of markup is read. */
export interface Dialect {
  readonly itemsOf: (view: string, span: Span) => Item[];
  /** Its groups are the name, the sign, and the double or single quote. */
  readonly attribute: RegExp;
}

type Context = BuildContext & Dialect;

function growValue(attribute: GrowingNode, name: string, span: Span, quoted: boolean, { embed, view }: Context): void {
  const value = sprout(attribute, "value", HTML, span.start, span.end, true, "value");
  const inside = quoted ? { start: span.start + 1, end: span.end - 1 } : span;
  if (inside.start === inside.end) return;
  if (name === "style") embed("css", inside, value);
  else if (/^on(?!:)/.test(name) && !view.startsWith("{", inside.start)) embed("js", inside, value);
  else sprout(value, "words", HTML, inside.start, inside.end);
}

function growTag(parent: GrowingNode, type: string, { start, end }: Span, context: Context): string {
  const tag = sprout(parent, type, HTML, start, end);
  const text = context.view.slice(start, end);
  const [opening = "", name = ""] = /^<\/?([^\s/>]*)/.exec(text) ?? [];
  sprout(tag, "tag_name", HTML, start + opening.length - name.length, start + opening.length, true, "name");
  const offset = start + opening.length;
  for (const match of text.slice(opening.length).matchAll(context.attribute)) {
    const [whole, key = "", equals, double, single] = match;
    const attribute = sprout(tag, "attribute", HTML, offset + match.index, offset + match.index + whole.length);
    sprout(attribute, "attribute_name", HTML, attribute.start, attribute.start + key.length, true, "name");
    if (!equals) continue;
    const sign = sprout(
      attribute,
      "=",
      HTML,
      offset + (match.indices?.[2]?.[0] ?? 0),
      offset + (match.indices?.[2]?.[1] ?? 0),
      false,
    );
    const from = attribute.end - context.view.slice(sign.end, attribute.end).trimStart().length;
    growValue(attribute, key.toLowerCase(), { start: from, end: attribute.end }, Boolean(double ?? single), context);
  }
  return name.toLowerCase();
}

function growText(parent: GrowingNode, start: number, end: number, view: string): void {
  const text = view.slice(start, end);
  const from = end - text.trimStart().length;
  if (from < end) sprout(parent, "text", HTML, from, start + text.trimEnd().length);
}

/** Fills what lies between elements: text, and the tags that a browser ignores. */
function growGap(parent: GrowingNode, { start, end }: Span, context: Context): void {
  const text = context.view.slice(start, end);
  const root = /<\/?[a-z]/i.test(text) ? context.parse(text, { language: HTML, offset: start }) : undefined;
  let [done, opened] = [start, -1];
  for (const token of root ? findAll(root, ({ named }) => !named) : []) {
    if (token.type === "<" || token.type === "</") opened = token.start;
    if (opened < 0 || !token.type.endsWith(">")) continue;
    growText(parent, done, opened, context.view);
    growTag(parent, "stray_tag", { start: opened, end: token.end }, context);
    [done, opened] = [token.end, -1];
  }
  growText(parent, done, end, context.view);
}

/** How a component says that its script is TypeScript. */
export const SCRIPT_LANGUAGE = /\slang\s*=\s*["']?(?:(tsx)|ts|typescript)\b/i;

/** How it says that its style is Sass or Less. */
export const STYLE_LANGUAGE = /\slang\s*=\s*["']?(scss|sass|less)\b/;

/** The language of an element's content, where that is not markup. */
function contentLanguage(name: string, startTag: string): string | undefined {
  if (name !== "script") return name === "style" ? (STYLE_LANGUAGE.exec(startTag)?.[1] ?? "css") : undefined;
  const lang = SCRIPT_LANGUAGE.exec(startTag);
  if (lang) return lang[1] ? "tsx" : "ts";
  const type = /\stype\s*=\s*["']?([^"'\s>]*)/i.exec(startTag)?.[1] ?? "";
  if (/json|importmap|speculationrules/i.test(type)) return "json";
  return /^$|script|module|babel|jsx/i.test(type) ? "js" : undefined;
}

interface Open {
  readonly node: GrowingNode;
  /** Where its content ends, and how far that has been filled. */
  readonly end: number;
  done: number;
  readonly endTag?: Span | undefined;
}

function grow(document: GrowingNode, items: readonly Item[], context: Context): void {
  const open: Open[] = [{ node: document, end: document.end, done: document.start }];
  const close = (): void => {
    const { node, done, end, endTag } = open.pop() as Open;
    growGap(node, { start: done, end }, context);
    if (endTag) growTag(node, "end_tag", endTag, context);
  };
  for (const { type, start, end, startTag, endTag } of items) {
    while (open.length > 1 && start >= (open.at(-1) as Open).end) close();
    const host = open.at(-1) as Open;
    if (start < host.done || (startTag?.end ?? start) > host.end) continue;
    growGap(host.node, { start: host.done, end: start }, context);
    const node = sprout(host.node, type, HTML, start, Math.min(host.end, Math.max(end, startTag?.end ?? end)));
    host.done = node.end;
    if (!startTag) continue;
    const own = endTag?.end === node.end && endTag.start >= startTag.end ? endTag : undefined;
    const content = { start: startTag.end, end: own?.start ?? node.end };
    const language = contentLanguage(
      growTag(node, "start_tag", startTag, context),
      context.view.slice(start, startTag.end),
    );
    if (language && content.start < content.end) context.embed(language, content, node);
    open.push({ node, end: content.end, done: language ? content.end : content.start, endTag: own });
  }
  while (open.length > 0) close();
}

export function build(span: Span, parent: GrowingNode, given: BuildContext, dialect?: Dialect): void {
  const context = { ...given, itemsOf, attribute: ATTRIBUTE, ...dialect };
  let items: Item[];
  try {
    items = context.itemsOf(context.view, span);
  } catch {
    // The page may be the very one that breaks parsers. It is cut as plain text until it parses.
    sprout(parent, UNPARSED, PLAIN, span.start, span.end);
    return;
  }
  grow(sprout(parent, "document", HTML, span.start, span.end), items, context);
}
