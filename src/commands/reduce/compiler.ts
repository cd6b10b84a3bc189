// Runs a compiler on a candidate, to ask it something.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { checkerOf } from "../../../grammars/index.js";
import type { Informant } from "../../engine/task.js";
import { runTool } from "../../executors/process/process.js";
import type { Scratch } from "../../executors/process/scratch.js";
import { namesInput } from "../../executors/process/words.js";
import type { Run } from "../../failures/run.js";
import { succeeded } from "../../failures/signature.js";
import type { Layout } from "../../inputs/files.js";
import { onDisk } from "../../text/file-names.js";
import { bytesOf, type Source, type Sources } from "../../text/source.js";
import { asInTest } from "./compiler-call.js";

const SECONDS = 300;
/** The first errors say what is missing. The later ones mostly follow from those. */
const MOST_ERRORS = 40;

export interface Compiler {
  readonly scratch: Scratch;
  readonly layout: Layout;
  /** The user's own call of it, if there is one. */
  readonly command: readonly string[];
  /** Its preprocessor leaves the standard headers as they are. */
  readonly keepsStandardHeaders?: boolean;
}

/** Calls a compiler on a copy of a source, since the input on disk may be a result already. Headers have no call. */
export async function compile(
  { scratch, layout, command }: Compiler,
  usual: readonly string[] | undefined,
  source: Source,
  sources: Sources,
  signal: AbortSignal,
): Promise<{ readonly run: Run; readonly output: Buffer } | undefined> {
  const isInput = (word: string): boolean =>
    word === source.path || namesInput({ kind: "command", argv: [word] }, layout);
  const isHeader = /\.h(?:h|pp|xx)?$/i.test(source.path) && sources.length > 1;
  const argv = isHeader ? undefined : asInTest(usual ?? [], command, isInput);
  if (!argv) return undefined;
  const folder = scratch.newPath("compile");
  const output = join(folder, ".output");
  try {
    for (const file of sources) {
      fs.mkdirSync(onDisk(dirname(join(folder, file.path))), { recursive: true });
      fs.writeFileSync(onDisk(join(folder, file.path)), bytesOf(file));
    }
    fs.writeFileSync(output, "");
    const paths = ["-iquote", dirname(join(layout.base, source.path)), "-o", output, join(folder, source.path)];
    const launch = {
      argv: [...argv, `-fmacro-prefix-map=${folder}/=`, ...paths],
      cwd: process.cwd(),
      env: { LC_ALL: "C" },
      own: [folder],
    };
    const run = await runTool(scratch, launch, { seconds: SECONDS, signal });
    return { run, output: succeeded(run) ? fs.readFileSync(output) : Buffer.alloc(0) };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Answers with what the compiler finds wrong in a candidate, less the places. With no compiler, it has nothing to say. */
export const complaints = (compiler: Compiler): Informant<{ readonly sources: Sources }> => ({
  usesTest: false,
  async answer({ sources }, signal) {
    const errors: string[] = [];
    for (const source of sources) {
      const compiled = await compile(compiler, checkerOf(source.language), source, sources, signal);
      errors.push(...(compiled?.run.stderr.match(/(?<=: )(?:error: |note: undefined ).*/g) ?? []));
    }
    return errors.slice(0, MOST_ERRORS).join("\n");
  },
});
