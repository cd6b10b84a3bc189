// The scripts and stylesheets of a page's files.
import type { Draft } from "../../src/syntax/draft.js";
import type { Source, Sources } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { elementsOf } from "./elements.js";

const SCRIPT_TYPE = /^$|^module$|(?:java|ecma)script/i;

/** Where a file holds code of a language: all of it, or the insides of its elements. */
export function codeIn(source: Source, language: "js" | "css"): Span[] {
  if (source.language === language) {
    return [{ start: source.text.startsWith("\xef\xbb\xbf") ? 3 : 0, end: source.text.length }];
  }
  if (source.language !== "html") return [];
  return elementsOf(source.text)
    .filter(({ name, attributes }) =>
      language === "css"
        ? name === "style"
        : name === "script" && SCRIPT_TYPE.test(attributes.get("type")?.value ?? ""),
    )
    .map(({ content }) => content)
    .filter(({ start, end }) => start < end);
}

export type DraftOf = (sources: Sources) => Draft;

/** One script of a file. */
export interface Script extends Span {
  readonly host: Source;
}

export const scriptsIn = (host: Source): Script[] => codeIn(host, "js").map((span) => ({ ...span, host }));

/** A draft with each script as a file of its own, so that the markup around a large one does not keep it from being read. */
export const draftOfScripts = (scripts: readonly Script[], draftOf: DraftOf): Draft =>
  draftOf(
    scripts.map(({ host, start, end }, index) => ({
      ...host,
      path: `${index}.js`,
      language: "js",
      text: host.text.slice(start, end),
      history: undefined,
    })),
  );

/** A span of such a draft, by the offsets of the file that its script lies in. */
export function inHost<Piece extends Span>(piece: Piece, scripts: readonly Script[], draft: Draft): Piece {
  const file = draft.fileAt(piece.start);
  const shift = (scripts[draft.files.indexOf(file)] as Script).start - file.start;
  return { ...piece, start: piece.start + shift, end: piece.end + shift };
}
