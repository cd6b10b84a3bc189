import { readFile } from "node:fs/promises";
import { type Edit, moverOf, print, remove } from "../text/edit.js";
import type { Sources } from "../text/source.js";
import { lengthOf, type Span } from "../text/spans.js";
import type { BuildContext, Grammar } from "./grammar.js";
import { outline } from "./outline.js";
import { enterRoles } from "./roles.js";
import { type Shapes, shapesOf } from "./rules/shape.js";
import { standInsOf } from "./rules/shortest.js";
import { type Slots, slotsOf } from "./slots.js";
import { FILE, type GrowingNode, type Node, PLAIN, sprout, UNPARSED, walk } from "./tree.js";
import { filesOfParser, loadParser, type Parse } from "./tree-sitter.js";

/** A grammar, ready for use. */
export interface Language extends Grammar {
  readonly parse: Parse;
  readonly slots: Slots;
  readonly shapes: Shapes;
  /** The shortest text of each node type, for a grammar that lists no `standIns`. */
  readonly derivedStandIns: NonNullable<Grammar["standIns"]>;
}

export type Languages = ReadonlyMap<string, Language>;

/**
 * Text with more units or more marks is outlined, and cut coarsely, before it is parsed. A parse cannot be interrupted,
 * and its time and memory follow the marks: at this limit it takes about two seconds and 300 MB.
 */
export const PARSE_LIMITS = { units: 3_000_000, marks: 120_000 };

export const isTooLarge = (text: string): boolean =>
  text.length > PARSE_LIMITS.units ||
  (text.length > PARSE_LIMITS.marks && text.replace(/[^([{,;=+<.?:&|!]+/g, "").length > PARSE_LIMITS.marks);

const loaded = new Map<Grammar, Promise<Language>>();

async function load(grammar: Grammar): Promise<Language> {
  const files = filesOfParser(grammar.parser);
  const [nodeTypes, rules] = await Promise.all(
    [files.nodeTypes, files.rules].map(async (path) => JSON.parse(await readFile(path, "utf8"))),
  );
  enterRoles(grammar.name, grammar.roles ?? {}, nodeTypes);
  return {
    ...grammar,
    parse: await loadParser(grammar.parser),
    slots: slotsOf(nodeTypes),
    shapes: shapesOf(grammar.ignoresRules ? { rules: {} } : rules),
    derivedStandIns: grammar.standIns ? [] : standInsOf(rules),
  };
}

/** Loads the grammars of the files' languages, and of those that can occur inside them. */
export async function loadGrammars(sources: Sources, grammars: readonly Grammar[]): Promise<Languages> {
  const needed = new Set<string | undefined>();
  for (const { language, text } of sources) {
    const within = new Set([language]);
    for (const host of within) {
      for (const guest of grammars.find(({ name }) => name === host)?.embeds?.(text) ?? []) within.add(guest);
      needed.add(host);
    }
  }
  const languages = new Map<string, Language>();
  for (const grammar of grammars.filter(({ name }) => needed.has(name))) {
    const language = loaded.get(grammar) ?? load(grammar);
    loaded.set(grammar, language);
    languages.set(grammar.name, await language);
  }
  return languages;
}

/** Text of the same length that parsers can take: no byte order mark, no NUL, and no bytes of an unknown encoding. */
export const viewOf = (text: string): string =>
  text.replace(/\xef\xbb\xbf|\ufeff/g, (mark) => " ".repeat(mark.length)).replace(/[\0\x80-\xff]/g, "x");

/** Parses a span in one of the languages, as the next child of `parent`. */
export function parseSpan(view: string, span: Span, parent: GrowingNode, name: string, languages: Languages): void {
  const language = languages.get(name);
  if (!language) return void sprout(parent, UNPARSED, PLAIN, span.start, span.end);
  if (view.length > (language.incrementalUpTo ?? 0) && isTooLarge(view.slice(span.start, span.end))) {
    outline(view, span, parent, language.opaque);
    return;
  }
  if (language.build) {
    const embed: BuildContext["embed"] = (guest, inner, host) => parseSpan(view, inner, host, guest, languages);
    language.build(span, parent, { view, parse: language.parse, embed });
    return;
  }
  const plain = view.slice(span.start, span.end);
  const text = language.disguise?.(plain) ?? plain;
  const implied = language.implied?.(text) ?? [];
  const root = language.parse(print(text, implied), { language: language.name, offset: span.start, parent });
  if (implied.length > 0) forget(implied, root, span.start);
  Object.assign(root, { start: span.start, end: span.end });
  language.refine?.(root, view);
}

/** Takes insertions that only the parser saw out of its tree again. */
function forget(implied: Edit, root: Node, offset: number): void {
  let shift = offset;
  const move = moverOf(
    implied.map(({ start, text }) => {
      shift += text.length;
      return remove({ start: start + shift - text.length, end: start + shift });
    }),
  );
  walk(root, (node: GrowingNode) => {
    Object.assign(node, move(node));
    if (node.children.length > 0)
      node.children = node.children.filter((inner) => lengthOf(inner) === 0 || lengthOf(move(inner)) > 0);
  });
}

/** The text of all files, each followed by a line break. An edit drops a file by removing that line break. */
export const joinedText = (sources: Sources): string => sources.map(({ text }) => `${text}\n`).join("");

/** One tree for all files, over their joined text. Each child of the root is a file, whose one child is its content. */
export function parseSources(sources: Sources, text: string, languages: Languages): Node {
  const root = sprout(undefined, "files", PLAIN, 0, text.length);
  const view = languages.size > 0 ? viewOf(text) : text;
  let start = 0;
  for (const source of sources) {
    const content = { start, end: start + source.text.length };
    const file = sprout(root, FILE, PLAIN, start, content.end + 1);
    const language = languages.get(source.language ?? "");
    if (language) parseSpan(view, content, file, language.name, languages);
    else sprout(file, UNPARSED, PLAIN, content.start, content.end);
    start = file.end;
  }
  return root;
}
