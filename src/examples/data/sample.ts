// A uniform sample of a source's lines, taken in one pass and in constant memory.
import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { reasonOf, UserError } from "../../report/errors.js";
import { sourceOf } from "../../text/source.js";
import type { Source } from "../graph/graph.js";
import { inOrder, isBlank, isOpen, type Line } from "../graph/lines.js";
import { Random } from "../random.js";

export interface Sample {
  readonly files: readonly string[];
  /** How many rows the files hold. */
  readonly rows: number;
  readonly lines: readonly Line[];
  /** The bytes of the first header, where the source has them. */
  readonly header: string | undefined;
  /** The delimiter that a first line such as `sep=;` names, as spreadsheets write it. That line is no row. */
  readonly declared: string | undefined;
}

const LONGEST_LINE = 2 ** 20;
const UTF8_MARK = /^\xef\xbb\xbf/;

/** A file's content with one character for each byte. UTF-16 comes as UTF-8. */
async function* chunksOf(file: string): AsyncGenerator<string> {
  const raw = createReadStream(file);
  const stream: Readable = /\.gz$/i.test(file) ? pipeline(raw, createGunzip(), () => {}) : raw;
  let decode: ((chunk: Buffer) => string) | undefined;
  for await (const chunk of stream) {
    if (decode) yield decode(chunk);
    else {
      const { encoding } = sourceOf(file, chunk.subarray(0, 2), undefined);
      const wide = encoding === "bytes" ? undefined : new TextDecoder(encoding.replace("16", "-16"));
      decode = (bytes) => (wide ? Buffer.from(wide.decode(bytes, { stream: true })) : bytes).toString("latin1");
      yield decode(chunk).replace(UTF8_MARK, "");
    }
  }
}

/** A file's lines, a batch at a time. As for Hadoop, a line ends at LF, CRLF or CR. */
async function* batchesOf(file: string): AsyncGenerator<string[]> {
  let rest = "";
  try {
    for await (const chunk of chunksOf(file)) {
      const text = rest + chunk;
      // A CR at the very end may be half of a CRLF, so it waits for the next chunk.
      const lines = text.split(text.includes("\r") ? /\r\n|\n|\r(?!$)/ : "\n");
      rest = lines.pop() ?? "";
      if (Math.max(rest.length, lines[0]?.length ?? 0) > LONGEST_LINE) throw new Error("a line is longer than 1 MiB");
      yield lines;
    }
  } catch (error) {
    throw new UserError(`cannot read ${file}: ${reasonOf(error)}`);
  }
  yield [rest.replace(/\r$/, "")];
}

const unclosed = (file: string, line: number): UserError =>
  new UserError(`${file}:${line}: a quote in this row is not closed`);

/** Reservoir sampling: the nth row takes the place of an earlier one with chance `size / n`. */
export async function sampleOf(source: Source, files: readonly string[], size: number, seed: number): Promise<Sample> {
  const random = new Random(seed);
  const kept: Line[] = [];
  let rows = 0;
  let [header, declared]: (string | undefined)[] = [];
  for (const file of source.unknownLoader ? [] : files) {
    if (/\.bz2?$/i.test(file))
      throw new UserError(`cannot read ${file}: unpack it with bunzip2 first, and load the result`);
    let [linesRead, line, headerLine] = [0, 0, 1];
    let unfinished: string | undefined;
    for await (const batch of batchesOf(file)) {
      for (const part of batch) {
        linesRead++;
        if (unfinished === undefined) line = linesRead;
        const bytes: string = unfinished === undefined ? part : `${unfinished}\n${part}`;
        unfinished = source.quoting === "multiline" && isOpen(part) === (unfinished === undefined) ? bytes : undefined;
        if (unfinished !== undefined && unfinished.length > LONGEST_LINE) throw unclosed(file, line);
        if (unfinished !== undefined || isBlank(bytes, source.delimiter)) continue;
        const hint = line === 1 && source.delimiter !== undefined && /^"?sep=(.)"?$/i.exec(bytes);
        if (hint) [declared, headerLine] = [hint[1], 2];
        if (hint) continue;
        if (source.hasHeader && line === headerLine) {
          header ??= bytes;
          continue;
        }
        const place = ++rows <= size ? rows - 1 : random.below(rows);
        if (place >= size) continue;
        // A copy, since a slice of a string keeps the whole chunk alive.
        const copy = Buffer.from(bytes, "latin1");
        const origin = { file, line, bytes: copy.toString("latin1") };
        kept[place] = { source, text: copy.toString(), order: rows, origin };
      }
    }
    if (unfinished !== undefined) throw unclosed(file, line);
  }
  return { files, rows, lines: inOrder(kept), header, declared };
}
