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
/** The names of deeply nested templates can make messages of any size, and a string has a limit. */
const MOST_MESSAGE_BYTES = 100_000_000;
/** A test mostly has one compiler that fails, and one that vouches for the file. */
const MOST_COMPILERS = 2;

export interface Compiler {
  readonly scratch: Scratch;
  readonly layout: Layout;
  /** The user's own call of it, if there is one. */
  readonly command: readonly string[];
  /** Its preprocessor leaves the standard headers as they are. */
  readonly keepsStandardHeaders?: boolean;
}

/**
 * Calls a compiler on a copy of a source, since the input on disk may be a result already. Headers have no call.
 * `output` holds what is `wanted`.
 */
export async function compile(
  { scratch, layout, command }: Compiler,
  usual: readonly string[] | undefined,
  source: Source,
  sources: Sources,
  signal: AbortSignal,
  wanted: "result" | "messages" = "result",
): Promise<{ readonly run: Run; readonly output: Buffer } | undefined> {
  const isInput = (word: string): boolean =>
    word === source.path || namesInput({ kind: "command", argv: [word] }, layout);
  const isHeader = /\.h(?:h|pp|xx)?$/i.test(source.path) && sources.length > 1;
  const argv = isHeader ? undefined : asInTest(usual ?? [], command, isInput);
  if (!argv) return undefined;
  const folder = scratch.newPath("compile");
  const [result, messages] = [join(folder, ".output"), join(folder, ".messages")];
  try {
    for (const file of sources) {
      fs.mkdirSync(onDisk(dirname(join(folder, file.path))), { recursive: true });
      fs.writeFileSync(onDisk(join(folder, file.path)), bytesOf(file));
    }
    for (const path of [result, messages]) fs.writeFileSync(path, "");
    const paths = ["-iquote", dirname(join(layout.base, source.path)), "-o", result, join(folder, source.path)];
    const launch = {
      argv: [...argv, `-fmacro-prefix-map=${folder}/=`, ...paths],
      // Of a pipe only the two ends are kept, and the messages may run to megabytes.
      under: wanted === "messages" ? ["sh", "-c", `"$@" 2>&1 | head -c ${MOST_MESSAGE_BYTES} >"$0"`, messages] : [],
      cwd: process.cwd(),
      env: { LC_ALL: "C" },
      own: [folder],
    };
    const run = await runTool(scratch, launch, { seconds: SECONDS, signal });
    if (wanted === "messages") return { run, output: fs.readFileSync(messages) };
    return { run, output: succeeded(run) ? fs.readFileSync(result) : Buffer.alloc(0) };
  } finally {
    fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Answers with what the test's compilers say of a candidate. With no compiler, it has nothing to say. */
export const complaints = (
  compiler: Compiler,
  calls: readonly Compiler["command"][],
): Informant<{ readonly sources: Sources }> => ({
  usesTest: false,
  async answer({ sources }, signal) {
    const gists: string[] = [];
    for (const command of calls.slice(0, MOST_COMPILERS)) {
      for (const source of sources) {
        const checker = checkerOf(source.language);
        const usual = checker?.argvFor(command[0] ?? "");
        const compiled = await compile({ ...compiler, command }, usual, source, sources, signal, "messages");
        if (checker && compiled) gists.push(checker.gistOf(compiled.output.toString()));
      }
    }
    return gists.join("\n");
  },
});
