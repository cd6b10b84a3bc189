import { lstatSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { asArgument, namedByBase, namesInput, relocate } from "../../executors/process/file-runner.js";
import { argvOf, fillShellLine, type Program, type TestSpec } from "../../executors/process/test-spec.js";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { isWithin, realPath, statOf } from "../../inputs/paths.js";
import { shellLine, shellQuote } from "../../report/text.js";
import type { Output } from "../../store/output.js";
import { onDisk } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";

type Command = Exclude<Program, { kind: "script" }>;

/** The result, and the inputs that it was made of. */
interface Scene {
  readonly layout: Layout;
  readonly output: Output;
  readonly survives: (input: string) => boolean;
}

/** The words by which a command asks for standard input. */
const STANDARD_INPUT = ["-", "/dev/stdin"];

const inNewFolder = (...steps: string[]): string => `(dir=$(mktemp -d) && ${steps.join(" && ")})`;

/** A script reads the candidate under the input's name, so the line makes a folder like the one that it ran in. */
function scriptLine(script: string, { layout, output, survives }: Scene): string {
  const [isFile, result] = [isOneFile(layout), asArgument(output.path)];
  const name = shellQuote((isFile ? basename(layout.roots[0] ?? "") : layout.folder || ".").replace(/^-/, "./-"));
  const copy = isFile ? `cp ${shellQuote(result)}` : `cp -R ${shellQuote(`${result}/.`)}`;
  const moved = namedByBase(script, layout).filter((path) => survives(join(layout.base, path)));
  const run = `${shellQuote(script)}${layout.roots.length === 1 ? ` ${name}` : ""}${isFile ? ` <${name}` : ""}`;
  const move = moved.length > 0 ? [`mv -- ${shellLine(moved)} .`] : [];
  return inNewFolder(`${copy} "$dir"/${name}`, 'cd "$dir"', ...move, run);
}

const isShellCode = (words: readonly string[], index: number): boolean =>
  /sh$/.test(words[0] ?? "") && /^-\w*c$/.test(words[index - 1] ?? "");

/** The command, with what `place` gives for each input that it names. */
function commandLine(program: Command, { layout, survives }: Scene, place: (input: string) => string): string {
  const locate = (input: string): string[] => (survives(input) ? [place(input)] : []);
  const results = layout.roots.flatMap(locate);
  const stdin = isOneFile(layout) && !namesInput(program, layout) ? ` <${shellLine(results)}` : "";
  const renameIn = (line: string): string =>
    line.replace(/[^\s;&|<>()'"=]+/g, (word) =>
      layout.paths.includes(realPath(word)) ? shellQuote(place(realPath(word))) : word,
    );
  if (program.kind === "shell") return `(${fillShellLine(renameIn(program.line), results)})${stdin}`;
  const words = relocate(program.argv, layout, locate);
  return shellLine(words.map((word, index) => (isShellCode(words, index) ? renameIn(word) : word))) + stdin;
}

/** Whether the command's own words say where each file of the result comes from. */
function namesAll(program: Command, { layout, survives }: Scene): boolean {
  const words = program.kind === "command" ? program.argv : [];
  if (isOneFile(layout)) {
    const code = words
      .filter((_, index) => isShellCode(words, index))
      .map((line) => ({ kind: "shell", line }) as const);
    return (
      [program, ...code].some((each) => namesInput(each, layout)) || words.some((word) => STANDARD_INPUT.includes(word))
    );
  }
  const named = (words.includes("{}") ? layout.roots : words.map(realPath)).filter((path) =>
    layout.roots.includes(path),
  );
  return layout.paths.filter(survives).every((path) => named.some((root) => isWithin(root, path)));
}

/** The command may find the files by itself, as `make` does, so they take the inputs' places in a copy of the folder. */
function lineInCopy(program: Command, scene: Scene): string {
  const { layout, output, survives } = scene;
  let top = process.cwd();
  while (!isWithin(top, layout.base)) top = dirname(top);
  const inCopy = (path: string): string => `"$dir"${relative(top, path) && `/${shellQuote(relative(top, path))}`}`;
  const [here, base] = [inCopy("."), inCopy(layout.base)];
  // A copy would go through a link, to the user's own file.
  const stale = layout.paths.filter((path) => !survives(path) || lstatSync(onDisk(path)).isSymbolicLink());
  const outside = (word: string): string =>
    word.startsWith("../") && statOf(word) && !layout.paths.some((path) => isWithin(word, path)) ? resolve(word) : word;
  // A project may have lost hundreds of files, so its folder is replaced as a whole.
  const isWhole = layout.folder !== undefined && !isWithin(layout.base, ".");
  const result = asArgument(output.path);
  return inNewFolder(
    ...(top === process.cwd() ? [] : [`mkdir -p ${here} ${base}`]),
    // The copies keep their times, so that the result is newer than whatever was built from the input.
    `cp -Rp . ${here}`,
    ...(stale.length === 0 ? [] : [isWhole ? `rm -rf ${base}` : `rm -f ${stale.map(inCopy).join(" ")}`]),
    isOneFile(layout)
      ? `cp ${shellQuote(result)} ${inCopy(layout.roots[0] as string)}`
      : `cp -R ${shellQuote(`${result}/.`)} ${base}`,
    `cd ${here}`,
    commandLine(
      program.kind === "command" ? { ...program, argv: program.argv.map(outside) } : program,
      scene,
      asArgument,
    ),
  );
}

/** A shell line that runs the test on the result, from the current folder. */
export function reproduction(call: TestSpec, layout: Layout, output: Output, files: readonly OutputFile[]): string {
  const { base } = layout;
  const scene = {
    layout,
    output,
    survives: (input: string) => files.some(({ path }) => isWithin(input, join(base, path))),
  };
  const placeOf = (input: string): string => asArgument(realPath(output.placeOf(relative(base, input))));
  const isInPlace = layout.paths.every((path) => placeOf(path) === asArgument(path));
  const lineOf = (program: Program): string => {
    if (program.kind === "script") return scriptLine(program.path, scene);
    return isInPlace || namesAll(program, scene) ? commandLine(program, scene, placeOf) : lineInCopy(program, scene);
  };
  return [call.program, call.rival].flatMap((program) => (program ? lineOf(program) : [])).join("; ");
}

/** A shell line that runs the test on the commit `good` with a patch applied, from the top of the repository. */
export function patchReproduction({ program, rival }: TestSpec, good: string, patch: string): string {
  const tests = [program, ...(rival ? [rival] : [])].map((each) => shellLine(argvOf(each)));
  return `${shellLine(["git", "checkout", good])} && ${shellLine(["git", "apply", patch])} && ${tests.join(" && ")}`;
}
