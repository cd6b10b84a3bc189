// Places in a bundle, as places in the files that it was built from.
import { posix } from "node:path";
import * as querystring from "node:querystring";
import { AnyMap, originalPositionFor, sourceContentFor, type TraceMap } from "@jridgewell/trace-mapping";
import { readableText, type Source } from "../../src/text/source.js";

const COMMENT = /\/[/*][#@] sourceMappingURL=([^\s*]+)\s*(?:\*\/)?\s*$/;
const LINE_BREAK = /\r\n?|\n/g;

/** Where the source map of a script or a stylesheet is, by its last comment or by its response's header. */
export function sourceMapAddress(text: string, address: string, header?: string): string | undefined {
  const named = header ?? COMMENT.exec(text.slice(Math.max(0, text.lastIndexOf("sourceMappingURL=") - 4)))?.[1];
  return named !== undefined && URL.canParse(named, address) ? new URL(named, address).href : undefined;
}

/** The offset of a line and column as a browser counts them: from 1, and in decoded text. */
export function offsetOf(source: Source, line: number, column: number): number {
  const previous = Array.from(source.text.matchAll(LINE_BREAK))[line - 2];
  const start = previous ? previous.index + previous[0].length : source.text.startsWith("\xef\xbb\xbf") ? 3 : 0;
  const before = readableText({ ...source, text: source.text.slice(start) }).slice(0, column - 1);
  return start + (source.encoding === "bytes" ? Buffer.byteLength(before) : before.length);
}

/** A place in one of the user's own files. */
export interface SourceLine {
  readonly file: string;
  readonly line: number;
  /** The name that the identifier there had. */
  readonly name: string | undefined;
  /** The line's text, if the map holds it. */
  readonly text: string | undefined;
}

/** A bundler writes a file's name with a scheme of its own, or as seen from the folder of the bundle. */
const plainName = (source: string): string =>
  source
    .replace(/^\w[\w-]*:\/\/[^/]*\/|^\w+:/, "")
    .replace(/^(?:\.{0,2}\/)+/, "")
    .replace(/^.*?(?=node_modules\/)/, "");

/** A development server maps each module to itself, by its bare name or by its whole path on disk. */
const nameIn = (source: string, served: string): string =>
  plainName(
    !source.includes("/")
      ? posix.join(posix.dirname(served), source)
      : source.startsWith("/") && source.endsWith(served)
        ? served
        : source,
  );

/** Gives the source line of an offset in a file's readable text. */
export type Locator = (offset: number) => SourceLine | undefined;

/** The map that a file's last comment holds whole. */
function inlineMapOf({ text }: Source): string {
  const [, base64, data = ""] = /^data:[^,]*?(;base64)?,(.*)/.exec(sourceMapAddress(text, "about:blank") ?? "") ?? [];
  return base64 ? Buffer.from(data, "base64").toString() : querystring.unescape(data);
}

/** Nothing, if the file has no source map, either as `json` or in itself. */
export function mapOf(source: Source, json = inlineMapOf(source)): TraceMap | undefined {
  try {
    const map = new AnyMap(JSON.parse(json.replace(/^\ufeff|^\)\]\}'.*/, "")));
    originalPositionFor(map, { line: 1, column: 0 });
    return map;
  } catch {
    return undefined;
  }
}

/** `served` is the path that the file is served at. */
export function locatorOf(source: Source, map: TraceMap, served: string): Locator {
  const text = readableText(source);
  const starts = [
    Number(text.startsWith("\ufeff")),
    ...Array.from(text.matchAll(LINE_BREAK), (at) => at.index + at[0].length),
  ];
  const lines = new Map<string, string[] | undefined>();
  return (offset) => {
    const row = starts.findLastIndex((start) => start <= offset);
    const [line, column] = [Math.max(1, row + 1), Math.max(0, offset - (starts[row] ?? 0))];
    const found = originalPositionFor(map, { line, column });
    if (!found.source) return undefined;
    // A mapping holds up to the next one, but its name only where it starts.
    const startsHere = column === 0 || originalPositionFor(map, { line, column: column - 1 }).column !== found.column;
    if (!lines.has(found.source)) lines.set(found.source, sourceContentFor(map, found.source)?.split(LINE_BREAK));
    const name = (startsHere && found.name) || undefined;
    return {
      file: nameIn(found.source, served),
      line: found.line,
      name,
      text: lines.get(found.source)?.[found.line - 1],
    };
  };
}
