// What goes with a report: the input as a test that fails until the bug is mended.
import { dirname, join, relative } from "node:path";
import { filesOf, type Inputs } from "../../inputs/files.js";
import { realPath } from "../../inputs/paths.js";
import { loadDrafts } from "../../search/strategies.js";
import { bytesOf, type OutputFile, readableText, type Source, type Sources } from "../../text/source.js";
import type { Execution } from "../reduce/guard/execution.js";
import type { Compiler } from "./compilers/index.js";
import { flagsOf, type Invocation, plain, type Setting } from "./invocation.js";
import { harnessOf, headerOf, type TestCase } from "./regression-test.js";
import type { Trial, Trials } from "./trials.js";

export interface Filing {
  readonly harness: string;
  /** The test comes first. */
  readonly files: readonly OutputFile[];
  /** The program with no lines for the harness, if it is one file. */
  readonly source: { readonly text: string; readonly language: string } | undefined;
}

export interface Filed {
  readonly inputs: Inputs;
  readonly compiler: Compiler;
  readonly invocation: Invocation;
  readonly setting: Setting;
  /** For wrong code. */
  readonly execution: Execution | undefined;
  readonly trials: Trials;
  /** The commands with the fewest flags. */
  readonly trial: Trial;
}

/** The languages in which a harness finds its comments. */
const COMMENTED = ["c", "cpp", "rust"];
const BYTE_ORDER_MARK = Buffer.from("\ufeff");

/** The sources with a print made a check that aborts, if the right program then succeeds and the wrong one fails. */
async function checkingItself(
  { inputs, execution, trials, trial }: Filed,
  output: string,
  abort: string,
): Promise<Sources | undefined> {
  const selfChecks = execution?.inspection.selfChecks;
  if (!selfChecks) return undefined;
  const draft = (await loadDrafts(inputs.sources, { strategy: "auto", keepNames: true }, inputs.registry))(
    inputs.sources,
  );
  for (const edit of selfChecks.restored(draft, [abort], output)) {
    const sources = draft.print(edit);
    if (await trials.breaks({ ...trial, files: filesOf(sources, inputs.modes) })) return sources;
  }
  return undefined;
}

function withHeader(header: string, source: Source): OutputFile {
  const bytes = bytesOf(source);
  const start = bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
  return { path: source.path, bytes: Buffer.concat([Buffer.from(header), bytes.subarray(start)]) };
}

/** Nothing for a language that has no such tests. */
export async function filingOf(filed: Filed): Promise<Filing | undefined> {
  const { inputs, compiler, invocation, setting, execution, trials } = filed;
  const named = invocation.units.map((unit) => realPath(plain(unit)));
  const isUnit = ({ path }: Source): boolean =>
    inputs.sources.length === 1 || named.includes(join(inputs.layout.base, path));
  if (!COMMENTED.includes(inputs.sources.find(isUnit)?.language ?? "")) return undefined;

  // A program that fails checks itself already.
  const output = execution && trials.first.complaint === undefined ? trials.first.rightOutput : undefined;
  const checked =
    output === undefined
      ? undefined
      : await checkingItself(filed, output, compiler.family ? "__builtin_abort();" : "abort();");
  const sources = checked ?? inputs.sources;
  const [main, ...others] = sources.filter(isUnit) as [Source, ...Source[]];
  const test: TestCase = {
    family: compiler.family,
    tool: compiler.tool,
    flags: flagsOf(setting),
    modes: invocation.modes,
    others: others.map(({ path }) => relative(dirname(main.path), path)),
    execution: execution && { rest: execution.build.rest, output: checked ? undefined : output },
  };
  return {
    harness: harnessOf(test),
    files: [withHeader(headerOf(test), main), ...filesOf(sources.filter((each) => each !== main))],
    source:
      sources.length === 1
        ? { text: readableText(main).replace(/^\ufeff/, ""), language: main.language as string }
        : undefined,
  };
}
