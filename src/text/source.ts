import { type Edit, print, type Splice } from "./edit.js";

/** How a file's bytes map to the units of its text. Every mapping is lossless. */
export type Encoding = "bytes" | "utf16le" | "utf16be";

/** One input file, or what is left of it. */
export interface Source {
  /** Relative, with forward slashes. */
  readonly path: string;
  /** A `--lang` name. Without one the file is cut by lines, and then bytes. */
  readonly language: string | undefined;
  readonly encoding: Encoding;
  /** One unit for each byte, or for each two bytes of UTF-16, whose byte order mark is kept apart. */
  readonly text: string;
  /** Identifiers that edits have renamed, each as its name in the input and its name now. */
  readonly renames: readonly (readonly [string, string])[];
  /** The edits that made this text, oldest first. It is kept only for a file that starts with one. */
  readonly history?: readonly (readonly PastSplice[])[];
}

/** A splice in a file's history. */
export interface PastSplice extends Splice {
  /** The other file that the text stands for, when that file was inlined. */
  readonly from?: Source;
  /** The text comes from no file, whatever it may look like. */
  readonly isMadeUp?: boolean;
}

/** The files that are reduced together. A file that an edit drops is absent. */
export type Sources = readonly Source[];

const MARKS = { utf16le: Buffer.of(0xff, 0xfe), utf16be: Buffer.of(0xfe, 0xff) } as const;

function encodingOf(bytes: Buffer): Encoding {
  if (bytes.length % 2 !== 0) return "bytes";
  return (["utf16le", "utf16be"] as const).find((name) => MARKS[name].equals(bytes.subarray(0, 2))) ?? "bytes";
}

export function sourceOf(path: string, content: Uint8Array, language: string | undefined): Source {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.byteLength);
  const encoding = language === "bytes" ? "bytes" : encodingOf(bytes);
  const units = encoding === "bytes" ? bytes : Buffer.from(bytes.subarray(2));
  if (encoding === "utf16be") units.swap16();
  return { path, language, encoding, text: units.toString(encoding === "bytes" ? "latin1" : "utf16le"), renames: [] };
}

export function bytesOf({ text, encoding }: Source): Buffer {
  if (encoding === "bytes") return Buffer.from(text, "latin1");
  const units = Buffer.from(text, "utf16le");
  return Buffer.concat([MARKS[encoding], encoding === "utf16be" ? units.swap16() : units]);
}

/** The bytes that the files take on disk. */
export const byteSize = (sources: Sources): number =>
  sources.reduce((sum, { text, encoding }) => sum + (encoding === "bytes" ? text.length : 2 + 2 * text.length), 0);

/** The text for a person to read. Bytes that are not UTF-8 become replacement characters. */
export const readableText = (source: Source): string =>
  source.encoding === "bytes" ? bytesOf(source).toString("utf8") : source.text;

/** A file after an edit, which joins its history if it keeps one. */
export const edited = (source: Source, edit: Edit): Source =>
  edit.length === 0
    ? source
    : { ...source, text: print(source.text, edit), ...(source.history && { history: [...source.history, edit] }) };

/** A file as it is written: for a run, or as a result. */
export interface OutputFile {
  /** Relative, with forward slashes. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly mode?: number | undefined;
}
