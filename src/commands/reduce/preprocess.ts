import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { preprocessorOf } from "../../../grammars/index.js";
import type { Informant } from "../../engine/task.js";
import { namesInput } from "../../executors/process/file-runner.js";
import { runProcess } from "../../executors/process/process.js";
import type { Run } from "../../failures/run.js";
import { succeeded } from "../../failures/signature.js";
import type { Layout } from "../../inputs/files.js";
import { transcript } from "../../oracles/explain-process.js";
import { UserError } from "../../report/errors.js";
import type { Search, Strategy } from "../../search/search.js";
import type { Session } from "../../session/session.js";
import { onDisk } from "../../text/file-names.js";
import { isProtected } from "../../text/protected.js";
import { bytesOf, type Source, type Sources, sourceOf } from "../../text/source.js";
import { preprocessCommand } from "./preprocess-command.js";

const SECONDS = 300;

export function checkPreprocessable(sources: Sources): void {
  const marked = sources.find(isProtected);
  if (marked)
    throw new UserError(`--preprocess would change the text that DDBEGIN and DDEND protect in ${marked.path}`);
  if (sources.some(({ language }) => preprocessorOf(language))) return;
  throw new UserError("--preprocess is for C and C++, and no input is either. Name the language with --lang.");
}

/** The sources with their includes and macros expanded, or nothing if the preprocessor turns one down. */
async function preprocess(
  session: Session,
  sources: Sources,
  layout: Layout,
  command: readonly string[],
  onFailure: (run: Run) => void,
): Promise<Sources | undefined> {
  const expanded: Source[] = [];
  for (const source of sources) {
    const isInput = (word: string): boolean =>
      word === source.path || namesInput({ kind: "command", argv: [word] }, layout);
    const isHeader = /\.h(?:h|pp|xx)?$/i.test(source.path) && sources.length > 1;
    const argv = isHeader ? undefined : preprocessCommand(source.language, command, isInput);
    if (!argv) {
      expanded.push(source);
      continue;
    }
    // The input on disk may be a result already, when a run in place is resumed. So the preprocessor reads a copy.
    const folder = session.scratch.newPath("preprocess");
    for (const file of sources) {
      fs.mkdirSync(onDisk(dirname(join(folder, file.path))), { recursive: true });
      fs.writeFileSync(onDisk(join(folder, file.path)), bytesOf(file));
    }
    const output = `${folder}.out`;
    const paths = ["-iquote", dirname(join(layout.base, source.path)), "-o", output, join(folder, source.path)];
    const launch = { argv: [...argv, `-fmacro-prefix-map=${folder}/=`, ...paths], cwd: process.cwd() };
    const run = await runProcess(session.scratch, launch, { seconds: SECONDS, signal: session.signal });
    if (!succeeded(run)) {
      onFailure(run);
      return undefined;
    }
    expanded.push({
      ...sourceOf(source.path, fs.readFileSync(onDisk(output)), source.language),
      renames: source.renames,
    });
  }
  return expanded;
}

export const PREPROCESS = "preprocess";

/** Answers with the texts of the files after preprocessing. Only one that `isAskedFor` says why it has none. */
export const preprocessor = (
  session: Session,
  layout: Layout,
  command: readonly string[],
  isAskedFor: boolean,
): Informant<{ readonly sources: Sources }> => ({
  usesTest: false,
  async answer({ sources }) {
    const expanded = await preprocess(session, sources, layout, command, (run) => {
      if (isAskedFor) session.say(`${transcript("The preprocessor", run)}\nGoing on from the input as it is.`);
    });
    return expanded ? JSON.stringify(expanded) : "";
  },
});

/**
 * Goes on from the preprocessor's output, if the bug shows there. The size to beat is that of the input with all that
 * it includes, so the detour has paid as soon as any edit holds.
 */
export function* throughPreprocessor(sources: Sources, strategy: Strategy<Sources>): Search<Sources> {
  function* ifAnswered(answer: string): Search<Sources> {
    if (answer !== "") {
      const candidate: Sources = JSON.parse(answer);
      const budget = Number.POSITIVE_INFINITY;
      yield { kind: "detour", candidate, pass: PREPROCESS, chance: 0.9, budget, ifShows: () => strategy(candidate) };
    }
    yield* strategy(sources);
  }
  yield { kind: "question", topic: PREPROCESS, candidate: sources, ifAnswered };
}
