import { showingIncludes, withStandardIncludes } from "../../../grammars/c/headers.js";
import { preprocessorOf } from "../../../grammars/index.js";
import type { Engine } from "../../engine/engine.js";
import type { Informant } from "../../engine/task.js";
import type { Run } from "../../failures/run.js";
import { succeeded } from "../../failures/signature.js";
import { transcript } from "../../oracles/explain-process.js";
import { UserError } from "../../report/errors.js";
import type { Search, Strategy } from "../../search/search.js";
import { question, topicOf } from "../../search/topics.js";
import { isProtected } from "../../text/protected.js";
import { type Source, type Sources, sourceOf } from "../../text/source.js";
import { type Compiler, compile } from "./compiler.js";

export function checkPreprocessable(sources: Sources): void {
  const marked = sources.find(isProtected);
  if (marked)
    throw new UserError(`--preprocess would change the text that DDBEGIN and DDEND protect in ${marked.path}`);
  if (sources.some(({ language }) => preprocessorOf(language))) return;
  throw new UserError("--preprocess is for C and C++, and no input is either. Name the language with --lang.");
}

/** The sources with their includes and macros expanded, or nothing if the preprocessor turns one down. */
async function preprocess(
  compiler: Compiler,
  sources: Sources,
  signal: AbortSignal,
  onFailure: (run: Run) => void,
): Promise<Sources | undefined> {
  const expanded: Source[] = [];
  for (const source of sources) {
    const usual = preprocessorOf(source.language);
    const command = compiler.keepsStandardHeaders ? usual && showingIncludes(usual) : usual;
    const compiled = await compile(compiler, command, source, sources, signal);
    if (!compiled) {
      expanded.push(source);
      continue;
    }
    const { run, output } = compiled;
    if (!succeeded(run)) {
      onFailure(run);
      return undefined;
    }
    const bytes = compiler.keepsStandardHeaders
      ? Buffer.from(withStandardIncludes(output.toString("latin1")), "latin1")
      : output;
    expanded.push({
      ...sourceOf(source.path, bytes, source.language),
      renames: source.renames,
    });
  }
  return expanded;
}

export const PREPROCESS = "preprocess";
const EXPANSION = topicOf<Sources>(PREPROCESS);

/** Answers with the texts of the files after preprocessing. Only one that `isAskedFor` says why it has none. */
export const preprocessor = (
  engine: Engine,
  compiler: Compiler,
  isAskedFor: boolean,
): Informant<{ readonly sources: Sources }> => ({
  usesTest: false,
  async answer({ sources }) {
    const expanded = await preprocess(compiler, sources, engine.signal, (run) => {
      if (isAskedFor) engine.say(`${transcript("The preprocessor", run)}\nGoing on from the input as it is.`);
    });
    return EXPANSION.write(expanded);
  },
});

/**
 * Goes on from the preprocessor's output, if the bug shows there. The size to beat is that of the input with all that
 * it includes, so the detour has paid as soon as any edit holds.
 */
export function* throughPreprocessor(sources: Sources, strategy: Strategy<Sources>): Search<Sources> {
  function* ifAnswered(candidate: Sources | undefined): Search<Sources> {
    if (candidate) {
      const budget = Number.POSITIVE_INFINITY;
      yield { kind: "detour", candidate, pass: PREPROCESS, chance: 0.9, budget, ifShows: () => strategy(candidate) };
    }
    yield* strategy(sources);
  }
  yield question(EXPANSION, sources, ifAnswered);
}
