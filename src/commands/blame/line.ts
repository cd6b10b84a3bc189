// The call of `coppice blame` with which a reduction's summary ends.
import { join, relative } from "node:path";
import type { TestSpec } from "../../executors/process/test-spec.js";
import { asArgument } from "../../executors/process/words.js";
import type { Layout } from "../../inputs/files.js";
import { isInPackage, type Package } from "../../inputs/packages.js";
import { foldersAround, realPath } from "../../inputs/paths.js";
import type { Summary } from "../../report/summary.js";
import { shellLine } from "../../report/text.js";
import type { Output } from "../../store/output.js";
import type { Sources } from "../../text/source.js";
import { relocated, renamedIn, resultsOf } from "../reduce/reproduce.js";
import { ANY_COMPILER } from "./compilers/index.js";
import { byName, invocationIn } from "./invocation.js";

export interface Reduced {
  readonly layout: Layout;
  readonly output: Output;
  readonly sources: Sources;
  /** The command works in the result's folder as it is. */
  readonly isProject: boolean;
}

/** The words of a call that give its test. */
function testWords(
  { program, rival, match }: TestSpec,
  line: (code: string) => string = (code) => code,
  words: (argv: readonly string[]) => readonly string[] = (argv) => argv,
): string[] {
  if (program.kind === "command") return [...(match ? ["--match", match.source] : []), "--", ...words(program.argv)];
  return [program, rival].flatMap((each) => (each?.kind === "shell" ? ["--compare", line(each.line)] : []));
}

const within = (folder: string, steps: readonly string[]): string =>
  `(${[shellLine(["cd", asArgument(folder)]), ...steps].join(" && ")})`;

/** Nothing unless the test calls a compiler. */
export function blameLine(call: TestSpec, { layout, output, sources, isProject }: Reduced): string | undefined {
  const failing = call.rival ?? call.program;
  if (failing.kind === "script" || !invocationIn(failing, ["{}"], byName(ANY_COMPILER))) return undefined;
  if (isProject) return within(output.path, [shellLine(["coppice", "blame", ".", ...testWords(call)])]);
  const paths = sources.map(({ path }) => join(layout.base, path));
  const left = new Set([...paths, ...foldersAround(paths)]);
  const place = (input: string): string => asArgument(realPath(output.placeOf(relative(layout.base, input))));
  const placing = { layout, place, survives: (input: string) => left.has(input) };
  const test = testWords(
    call,
    (code) => renamedIn(code, placing),
    (argv) => relocated(argv, placing),
  );
  return shellLine(["coppice", "blame", ...resultsOf(layout.roots, placing), ...test]);
}

/** The summary of a project, with the line for its tool if that is a published package. */
export function withPackageLine(summary: Summary, call: TestSpec, folder: string, tool: Package | undefined): Summary {
  if (!tool || !isInPackage(`${tool.root}/`)) return summary;
  const blame = shellLine(["coppice", "blame", "--package", tool.name, ...testWords(call)]);
  return { ...summary, blame: within(folder, ["npm install", blame]) };
}
