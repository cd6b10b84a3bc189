import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { Language, Parser, Query, type TreeCursor } from "web-tree-sitter";
import type { Span } from "../text/spans.js";
import { type GrowingNode, MISSING, type Node, sprout } from "./tree.js";

export interface Placement {
  /** The name that the nodes carry as their language. */
  readonly language: string;
  /** Where the parsed text starts in a larger one. */
  readonly offset?: number;
  readonly parent?: GrowingNode;
}

/** Parses text into Coppice's own nodes. Offsets count UTF-16 units. Any text gives a tree. */
export type Parse = (text: string, placement: Placement) => Node;

/** The files of a tree-sitter parser. */
export interface ParserFiles {
  readonly wasm: string;
  /** node-types.json */
  readonly nodeTypes: string;
  /** grammar.json */
  readonly rules: string;
}

/** The name of a parser that grammars/copy-parsers.mjs lists, or the files of any other. */
export type ParserName = string | ParserFiles;

export function filesOfParser(name: ParserName): ParserFiles {
  const own = (suffix: string): string => createRequire(import.meta.url).resolve(`#parsers/${name}${suffix}`);
  return typeof name === "string" ? { wasm: own(".wasm"), nodeTypes: own(".json"), rules: own(".rules.json") } : name;
}

let runtime: Promise<void> | undefined;
const loaded = new Map<ParserName, Promise<Language>>();

function loadLanguage(name: ParserName): Promise<Language> {
  runtime ??= Parser.init();
  const language =
    loaded.get(name) ?? runtime.then(async () => Language.load(await readFile(filesOfParser(name).wasm)));
  loaded.set(name, language);
  return language;
}

/** One match of a query: the span of each capture, and what its pattern sets. */
export interface Match {
  readonly captures: readonly (Span & { readonly name: string; readonly type: string })[];
  readonly properties: Readonly<Record<string, string | null>>;
}

/** Finds a query's matches in a span of a text. */
export type FindMatches = (text: string, span: Span) => Match[];

export async function loadQuery(name: ParserName, source: string): Promise<FindMatches> {
  const language = await loadLanguage(name);
  const [parser, query] = [new Parser().setLanguage(language), new Query(language, source)];
  return (text, { start, end }) => {
    const tree = parser.parse(text.slice(start, end));
    const matches = (tree ? query.matches(tree.rootNode) : []).map(({ captures, setProperties = {} }) => ({
      properties: setProperties,
      captures: captures.map(({ name, node }) => ({
        name,
        type: node.type,
        start: start + node.startIndex,
        end: start + node.endIndex,
      })),
    }));
    tree?.delete();
    return matches;
  };
}

export async function loadParser(name: ParserName): Promise<Parse> {
  const language = await loadLanguage(name);
  const parser = new Parser().setLanguage(language);
  const isNamed = Array.from(language.types, (_, id) => language.nodeTypeIsNamed(id));
  return (text, placement) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`the ${placement.language} parser gave no tree`);
    const cursor = tree.walk();
    try {
      return copy(cursor, language, isNamed, placement);
    } finally {
      cursor.delete();
      tree.delete();
    }
  };
}

/** Each look at a tree-sitter node is a call into WebAssembly, so the tree is walked once and then freed. */
function copy(cursor: TreeCursor, language: Language, isNamed: readonly boolean[], placement: Placement): Node {
  const { offset = 0 } = placement;
  const copyNode = (parent: GrowingNode | undefined): GrowingNode => {
    const id = cursor.nodeTypeId;
    const [start, end] = [cursor.startIndex + offset, cursor.endIndex + offset];
    const type = start === end && cursor.nodeIsMissing ? MISSING : (language.types[id] ?? "ERROR");
    const field = language.fields[cursor.currentFieldId] ?? undefined;
    return sprout(parent, type, placement.language, start, end, isNamed[id] ?? true, field);
  };
  const root = copyNode(placement.parent);
  let node = root;
  for (;;) {
    if (cursor.gotoFirstChild()) {
      node = copyNode(node);
      continue;
    }
    while (node !== root && !cursor.gotoNextSibling()) {
      cursor.gotoParent();
      node = node.parent as GrowingNode;
      // The copy has no room to spare.
      node.children = node.children.slice();
    }
    if (node === root) return root;
    node = copyNode(node.parent as GrowingNode);
  }
}
