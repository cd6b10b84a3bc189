import { type DefaultTreeAdapterTypes, parse } from "parse5";
import type { Span } from "../../src/text/spans.js";

export interface Attribute extends Span {
  /** With character references decoded. */
  readonly value: string;
  /** Where the value is written, without its quotes. */
  readonly written: Span;
}

/** An element that is written in the text, as a browser reads it. */
export interface Element extends Span {
  readonly name: string;
  readonly attributes: ReadonlyMap<string, Attribute>;
  /** What lies between the tags. */
  readonly content: Span;
}

const spanOf = (location: { startOffset: number; endOffset: number }): Span => ({
  start: location.startOffset,
  end: location.endOffset,
});

function valueSpan(html: string, { start, end }: Span): Span {
  const opening = /^[^=]*=\s*(["']?)/.exec(html.slice(start, end));
  return opening ? { start: start + opening[0].length, end: end - (opening[1]?.length ?? 0) } : { start: end, end };
}

function elementOf(html: string, node: DefaultTreeAdapterTypes.Element): Element | undefined {
  const location = node.sourceCodeLocation;
  if (!location?.startTag) return undefined;
  const attributes = new Map<string, Attribute>();
  for (const { name, prefix, value } of node.attrs) {
    const place = location.attrs?.[prefix ? `${prefix}:${name}` : name];
    if (place) attributes.set(name, { ...spanOf(place), value, written: valueSpan(html, spanOf(place)) });
  }
  const start = location.startTag.endOffset;
  const end =
    location.endTag?.startOffset ?? Math.max(start, node.childNodes.at(-1)?.sourceCodeLocation?.endOffset ?? 0);
  const whole = { start: location.startOffset, end: location.endTag?.endOffset ?? end };
  return { ...whole, name: node.tagName, attributes, content: { start, end } };
}

/** The elements of a page, those in templates included, in document order. */
export function elementsOf(html: string): Element[] {
  const elements: Element[] = [];
  const pending: DefaultTreeAdapterTypes.Node[] = [parse(html, { sourceCodeLocationInfo: true })];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const element = "tagName" in node && elementOf(html, node);
    if (element) elements.push(element);
    const parent = "content" in node ? node.content : node;
    if ("childNodes" in parent) for (const child of parent.childNodes.toReversed()) pending.push(child);
  }
  return elements;
}
