// A script with its functions and a sample of its data, read from disk.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { reasonOf, UserError } from "../report/errors.js";
import { say } from "../report/text.js";
import { readableText, sourceOf } from "../text/source.js";
import { checkFormat } from "./data/delimiter.js";
import { filesOf } from "./data/files.js";
import { type Sample, sampleOf } from "./data/sample.js";
import { Program } from "./graph/cases.js";
import type { Source } from "./graph/graph.js";
import { cellsOf, columnsOf, objectIn } from "./graph/lines.js";
import type { Schema } from "./graph/types.js";
import { parsePig, type Setting } from "./pig/script.js";
import { unquoted } from "./pig/text.js";
import { Mismatch } from "./pig/typing.js";
import { UserFunctions } from "./user-functions.js";

export interface JobOptions {
  /** Each is `NAME=VALUE`. */
  readonly param?: readonly string[];
  readonly paramFile?: readonly string[];
  readonly udf?: readonly string[];
  readonly data?: string;
  readonly sample: number;
  readonly seed: number;
}

export interface Job {
  readonly program: Program;
  readonly functions: UserFunctions;
  readonly samples: ReadonlyMap<Source, Sample>;
}

const LONGEST_SCRIPT = 2 ** 20;

function textOf(path: string): string {
  try {
    const bytes = readFileSync(path);
    if (bytes.length > LONGEST_SCRIPT) throw new Error("it is longer than 1 MiB, which is too long for a script");
    return readableText(sourceOf(path, bytes, undefined))
      .replace(/^\ufeff/, "")
      .replace(/\r\n?/g, "\n");
  } catch (error) {
    throw new UserError(`cannot read ${path}: ${reasonOf(error)}`);
  }
}

function parametersOf({ param = [], paramFile = [] }: JobOptions): Map<string, string> {
  const fromFiles = paramFile
    .flatMap((path) => textOf(path).split(/[\r\n]+/))
    .filter((line) => !/^\s*(#|$)/.test(line));
  return new Map(
    [...fromFiles, ...param].map((setting) => {
      const [, name, value = ""] = /^\s*(\w+)\s*=(.*)$/s.exec(setting) ?? [];
      if (name === undefined) throw new UserError(`a parameter is written NAME=VALUE, not "${setting}"`);
      return [name, unquoted(value.trim())];
    }),
  );
}

export async function readJob(script: string, options: JobOptions): Promise<Job> {
  const text = textOf(script);
  const functions = new UserFunctions([".", dirname(script)]);
  for (const path of options.udf ?? []) await functions.register(path);

  const samples = new Map<Source, Sample>();
  const sampled = async (source: Source, schema: Schema): Promise<Sample> => {
    const files = (): string[] => filesOf(source, options.data ? [options.data] : [".", dirname(script)]);
    // Sources of one length would otherwise keep the same line numbers, and seem to join better than they do.
    const sample =
      samples.get(source) ?? (await sampleOf(source, files(), options.sample, options.seed + 7919 * samples.size));
    const warning = checkFormat(source, sample, schema);
    if (warning && !samples.has(source)) say(`Warning: ${warning}`);
    samples.set(source, sample);
    return sample;
  };
  const widthOf: Setting["widthOf"] = async (source, least) => {
    const cellsIn = (text: string): unknown[] =>
      source.isJson ? Object.keys(objectIn(text) ?? {}) : cellsOf(text, source);
    return (
      (await sampled(source, least)).lines.reduce((most, { text }) => Math.max(most, cellsIn(text).length), 0) ||
      undefined
    );
  };
  const imported: Setting["imported"] = (name) => {
    const path = [name, join(dirname(script), name)].find((place) => existsSync(place));
    if (path === undefined) throw new Mismatch(`cannot find ${name}, here or beside the script`);
    return { path, text: textOf(path) };
  };
  const graph = await parsePig(script, text, { parameters: parametersOf(options), functions, widthOf, imported });
  for (const [source, columns] of columnsOf(graph)) await sampled(source, columns);
  return { program: new Program(graph), functions, samples };
}
