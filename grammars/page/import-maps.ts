import { readableText, type Source } from "../../src/text/source.js";
import type { Element } from "./elements.js";

/** The entries of a page's import maps, those of all scopes included. */
export type ImportMap = readonly (readonly [name: string, target: string])[];

function entriesIn(json: string): ImportMap {
  try {
    const { imports = {}, scopes = {} } = JSON.parse(json);
    return [imports, ...Object.values(scopes)]
      .flatMap((entries) => Object.entries(entries))
      .filter((entry): entry is [string, string] => typeof entry[1] === "string");
  } catch {
    // A browser ignores such a map too.
    return [];
  }
}

export const importMapOf = (page: Source, elements: readonly Element[]): ImportMap =>
  elements
    .filter(({ name, attributes }) => name === "script" && attributes.get("type")?.value.toLowerCase() === "importmap")
    .flatMap(({ content }) => entriesIn(readableText({ ...page, text: page.text.slice(content.start, content.end) })));

/** The addresses that a module's name may stand for. An entry that ends in a slash maps all names that start with it. */
export const mapped = (specifier: string, map: ImportMap): string[] =>
  map
    .filter(([name]) => (name.endsWith("/") ? specifier.startsWith(name) : specifier === name))
    .map(([name, target]) => target + specifier.slice(name.length));
