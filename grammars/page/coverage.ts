// Turns what a browser reports as used into edits that remove the rest.

import { findOutermost, type Node } from "../../src/syntax/tree.js";
import { loadParser } from "../../src/syntax/tree-sitter.js";
import { type Edit, editOf, replace, type Splice } from "../../src/text/edit.js";
import type { Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";

/** One script or stylesheet, as the browser decoded it, and the parts of it that were used. */
export interface Coverage {
  readonly language: "js" | "css";
  /** The file that holds it, which is the page for an inline one. */
  readonly path: string;
  readonly text: string;
  readonly used: readonly Span[];
}

const STATEMENT_LISTS = ["program", "statement_block", "switch_case", "switch_default"];
/** Code that ran may name these, though they did not run themselves. */
const HOISTED = /^(?:(?:generator_)?function_declaration|variable_declaration|(?:import|export)_statement)$/;

/** What stands in for a node that was never used. Nothing, where the node must stay. */
function standIn({ type, language, parent }: Node): string | undefined {
  if (language === "css") return type === "rule_set" || type === "media_statement" ? "" : undefined;
  if (type === "statement_block") return "{}";
  const isStatement = /_(?:statement|declaration)$/.test(type) && STATEMENT_LISTS.includes(parent?.type ?? "");
  return isStatement && !HOISTED.test(type) ? "" : undefined;
}

async function unusedIn({ language, text, used }: Coverage): Promise<Splice[]> {
  const parse = await loadParser(language === "js" ? "javascript" : "css");
  const isUsed = new Uint8Array(text.length);
  for (const { start, end } of used) isUsed.fill(1, start, end);
  const isDead = (node: Node): boolean =>
    standIn(node) !== undefined && !isUsed.subarray(node.start, node.end).includes(1);
  return findOutermost(parse(text, { language }), isDead).map((node) => replace(node, standIn(node) ?? ""));
}

/**
 * The browser counts in decoded text, without a byte order mark and, in HTML, without carriage returns. A text's visible
 * ASCII characters are the same either way, so places are carried over by counting those.
 */
function skeletonOf(text: string): { readonly marks: string; readonly places: readonly number[] } {
  const places: number[] = [];
  for (let at = 0; at < text.length; at++) if (text.charCodeAt(at) > 32 && text.charCodeAt(at) < 127) places.push(at);
  return { marks: text.replace(/[^!-~]+/g, ""), places };
}

/** Splices over `text` as splices over `source`, which holds that text. They are in order. */
function carryOver(splices: readonly Splice[], text: string, source: Source): Splice[] {
  const [from, to] = [skeletonOf(text), skeletonOf(source.text)];
  const offset = to.marks.indexOf(from.marks);
  if (offset < 0) return [];
  let passed = 0;
  const marksBefore = (at: number): number => {
    while ((from.places[passed] ?? Infinity) < at) passed++;
    return passed;
  };
  return splices.flatMap((splice) => {
    const [start, last] = [
      to.places[offset + marksBefore(splice.start)],
      to.places[offset + marksBefore(splice.end) - 1],
    ];
    return start === undefined || last === undefined || last < start ? [] : [{ ...splice, start, end: last + 1 }];
  });
}

/** For each script and stylesheet in `source`, the edit that removes all of it that was never used. */
export async function unusedParts(source: Source, coverage: readonly Coverage[]): Promise<Edit[]> {
  // What was loaded twice, as in two frames, is used wherever either copy was.
  const merged = new Map<string, Coverage>();
  for (const entry of coverage.filter(({ path }) => path === source.path)) {
    merged.set(entry.text, { ...entry, used: [...entry.used, ...(merged.get(entry.text)?.used ?? [])] });
  }
  const edits: Edit[] = [];
  for (const entry of merged.values()) edits.push(editOf(carryOver(await unusedIn(entry), entry.text, source)));
  return edits.filter((edit) => edit.length > 0);
}
