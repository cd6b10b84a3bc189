// Markup in which tags say all about nesting, and any element may close itself: XML, SVG, and components.
import type { Span } from "../../src/text/spans.js";
import type { Dialect, Item } from "./tree.js";

const MARK = /<!--[\s\S]*?-->|<!\[CDATA\[[\s\S]*?\]\]>|<![^>[]*\[[^\]]*\]\s*>|<[!?][^>]*>|<(\/?)([A-Za-z_][^\s/>]*)/g;
/** Components have expressions in their tags, such as `on:click={() => a}`. */
const IN_TAG = /"[^"]*"|'[^']*'|[{}<>]/g;

/** Where a tag ends, or -1. */
function tagEnd(text: string, from: number): number {
  let depth = 0;
  IN_TAG.lastIndex = from;
  for (let match = IN_TAG.exec(text); match; match = IN_TAG.exec(text)) {
    depth += Number(match[0] === "{") - Number(match[0] === "}");
    if (depth <= 0 && /^[<>]$/.test(match[0])) return match[0] === ">" ? IN_TAG.lastIndex : -1;
  }
  return -1;
}

/** The elements, comments and declarations, in text order. An element that nothing closes is only its start tag. */
function itemsOf(view: string, span: Span): Item[] {
  const [text, marks] = [view.slice(0, span.end), new RegExp(MARK)];
  const items: Item[] = [];
  /** For each name, the indices of the elements that are open. */
  const open = new Map<string, number[]>();
  marks.lastIndex = span.start;
  for (let match = marks.exec(text); match; match = marks.exec(text)) {
    const { 0: whole, 1: slash, 2: name, index: start } = match;
    if (name === undefined) {
      if (!whole.startsWith("<!["))
        items.push({ type: whole.startsWith("<!--") ? "comment" : "doctype", start, end: marks.lastIndex });
      continue;
    }
    const tag = { start, end: tagEnd(text, marks.lastIndex) };
    if (tag.end < 0) continue;
    marks.lastIndex = tag.end;
    const index = slash ? open.get(name)?.pop() : items.push({ type: "element", ...tag, startTag: tag }) - 1;
    if (index === undefined || text.charAt(tag.end - 2) === "/") continue;
    if (slash) items[index] = { ...(items[index] as Item), end: tag.end, endTag: tag };
    else if (!open.get(name)?.push(index)) open.set(name, [index]);
    if (!slash && /^(?:script|style)$/.test(name))
      marks.lastIndex = Math.max(tag.end, text.indexOf(`</${name}`, tag.end));
  }
  return items;
}

export const NESTED: Dialect = {
  itemsOf,
  attribute: /([^\s/>][^\s/>=]*)(?:\s*(=)\s*(?:(")[^"]*"|(')[^']*'|\{(?:[^{}]|\{[^{}]*\})*\}|[^\s>]*))?/dg,
};
