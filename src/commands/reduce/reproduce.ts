import { basename, join, relative } from "node:path";
import { asArgument, namesInput, relocate } from "../../executors/process/file-runner.js";
import { fillShellLine, type Program, type TestSpec } from "../../executors/process/test-spec.js";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { isWithin, realPath } from "../../inputs/paths.js";
import { shellLine, shellQuote } from "../../report/text.js";
import type { Output } from "../../store/output.js";
import type { OutputFile } from "../../text/source.js";

const inNewFolder = (...steps: string[]): string => `(dir=$(mktemp -d) && ${steps.join(" && ")})`;

/** A script reads the candidate under the input's name, so the line makes a folder like the one that it ran in. */
function scriptLine(script: string, layout: Layout, result: string): string {
  const isFile = isOneFile(layout);
  const name = shellQuote((isFile ? basename(layout.roots[0] ?? "") : layout.folder || ".").replace(/^-/, "./-"));
  const copy = isFile ? `cp ${shellQuote(result)}` : `cp -R ${shellQuote(`${result}/.`)}`;
  const run = `${shellQuote(script)}${layout.roots.length === 1 ? ` ${name}` : ""}${isFile ? ` <${name}` : ""}`;
  return inNewFolder(`${copy} "$dir"/${name}`, 'cd "$dir"', run);
}

/** A shell line that runs the test on the result, from the current folder. */
export function reproduction(call: TestSpec, layout: Layout, output: Output, files: readonly OutputFile[]): string {
  const { base, roots, paths } = layout;
  const placeOf = (input: string): string => asArgument(realPath(output.placeOf(relative(base, input))));
  const survives = (input: string): boolean => files.some(({ path }) => isWithin(input, join(base, path)));

  const lineOf = (program: Exclude<Program, { kind: "script" }>, place: (input: string) => string): string => {
    const locate = (input: string): string[] => (survives(input) ? [place(input)] : []);
    const results = roots.flatMap(locate);
    const stdin = isOneFile(layout) && !namesInput(program, layout) ? ` <${shellLine(results)}` : "";
    const renameIn = (line: string): string =>
      line.replace(/[^\s;&|<>()'"=]+/g, (word) =>
        paths.includes(realPath(word)) ? shellQuote(place(realPath(word))) : word,
      );
    if (program.kind === "shell") return `(${fillShellLine(renameIn(program.line), results)})${stdin}`;
    const words = relocate(program.argv, layout, locate);
    const isShellCode = (index: number): boolean =>
      /sh$/.test(words[0] ?? "") && /^-\w*c$/.test(words[index - 1] ?? "");
    return shellLine(words.map((word, index) => (isShellCode(index) ? renameIn(word) : word))) + stdin;
  };

  const reproduce = (program: Program): string => {
    if (program.kind === "script") return scriptLine(program.path, layout, asArgument(output.path));
    const words = program.kind === "command" ? program.argv : [];
    const named = words.includes("{}") ? roots : words.map(realPath);
    const isNamed = (path: string): boolean => named.some((root) => roots.includes(root) && isWithin(root, path));
    const isDirect = isOneFile(layout) || output.top === base || paths.filter(survives).every(isNamed);
    if (isDirect || !isWithin(".", base)) return lineOf(program, placeOf);
    // The command finds some of the files by itself, as `make` does, so they must take the inputs' places.
    const gone = paths.filter((path) => !survives(path)).map(asArgument);
    return inNewFolder(
      'cp -R . "$dir"',
      `cp -R ${shellQuote(`${asArgument(output.path)}/.`)} "$dir"/${shellQuote(asArgument(base))}`,
      'cd "$dir"',
      ...(gone.length > 0 ? [`rm ${shellLine(gone)}`] : []),
      lineOf(program, asArgument),
    );
  };
  return [call.program, call.rival].flatMap((program) => (program ? reproduce(program) : [])).join("; ");
}
