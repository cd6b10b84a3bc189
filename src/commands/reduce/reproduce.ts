// Writes the shell lines that run the test on the result. `reproducer.ts` tries them.
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { projectTop } from "../../executors/process/places/extent.js";
import { argvOf, fillShellLine, type Program, type TestSpec } from "../../executors/process/test-spec.js";
import { asArgument, namedByBase, namesInput, relocate } from "../../executors/process/words.js";
import { isOneFile, type Layout } from "../../inputs/files.js";
import { foldersAround, ifPossible, isWithin, linkStatOf, namesIn, realPath, statOf } from "../../inputs/paths.js";
import { shellLine, shellQuote } from "../../report/text.js";
import type { Output } from "../../store/output.js";
import { groupBy } from "../../text/groups.js";
import type { OutputFile } from "../../text/source.js";

type Command = Exclude<Program, { kind: "script" }>;

/** The result, and what it was made of. */
export interface Ending {
  readonly call: TestSpec;
  readonly layout: Layout;
  readonly output: Pick<Output, "path" | "placeOf">;
  readonly files: readonly OutputFile[];
  /** What else of Coppice's lies among the user's files. */
  readonly leavings: readonly string[];
}

interface Scene extends Ending {
  readonly survives: (input: string) => boolean;
}

/** Shell commands, of which the last runs one of the test's programs. */
export interface Steps {
  readonly before: readonly string[];
  readonly last: string;
}

/** One way to run the test on the result, from the current folder. */
export interface Way {
  /** For the program, and then for its rival. */
  readonly steps: readonly Steps[];
  /** The folder of which it makes a copy. */
  readonly copied?: string;
}

/** The words by which a command asks for standard input. */
const STANDARD_INPUT = ["-", "/dev/stdin"];
const NEW_FOLDER = "dir=$(mktemp -d)";

export const isInPlace = ({
  layout: {
    base,
    paths: [first = ""],
  },
  output,
}: Ending): boolean => realPath(output.placeOf(relative(base, first))) === first;

export const lineOf = ({ steps }: Way): string =>
  steps.map(({ before, last }) => (before.length > 0 ? `(${[...before, last].join(" && ")})` : last)).join("; ");

/** A script reads the candidate under the input's name, so the line makes a folder like the one that it ran in. */
function scriptLine(script: string, { layout, output, survives }: Scene): Steps {
  const [isFile, result] = [isOneFile(layout), asArgument(output.path)];
  const name = shellQuote((isFile ? basename(layout.roots[0] ?? "") : layout.folder || ".").replace(/^-/, "./-"));
  const copy = isFile ? `cp ${shellQuote(result)}` : `cp -R ${shellQuote(`${result}/.`)}`;
  const moved = namedByBase(script, layout).filter((path) => survives(join(layout.base, path)));
  const run = `${shellQuote(script)}${layout.roots.length === 1 ? ` ${name}` : ""}${isFile ? ` <${name}` : ""}`;
  const move = moved.length > 0 ? [`mv -- ${shellLine(moved)} .`] : [];
  return { before: [NEW_FOLDER, `${copy} "$dir"/${name}`, 'cd "$dir"', ...move], last: run };
}

const isShellCode = (words: readonly string[], index: number): boolean =>
  /sh$/.test(words[0] ?? "") && /^-\w*c$/.test(words[index - 1] ?? "");

/** Where the result of each input lies, and whether it has one. */
interface Placing extends Pick<Scene, "layout" | "survives"> {
  readonly place: (input: string) => string;
}

export const resultsOf = (inputs: readonly string[], { survives, place }: Placing): string[] =>
  inputs.filter(survives).map(place);

/** Shell code, with the result of each input that it names. */
export const renamedIn = (line: string, { layout, place }: Placing): string =>
  line.replace(/[^\s;&|<>()'"=]+/g, (word) =>
    layout.paths.includes(realPath(word)) ? shellQuote(place(realPath(word))) : word,
  );

/** The same for a command's words, and for any shell code among them. */
export const relocated = (argv: readonly string[], placing: Placing): string[] =>
  relocate(argv, placing.layout, (input) => resultsOf([input], placing)).map((word, index, words) =>
    isShellCode(words, index) ? renamedIn(word, placing) : word,
  );

/** The command, with what `place` gives for each input that it names. */
function commandLine(program: Command, { layout, survives }: Scene, place: (input: string) => string): string {
  const placing = { layout, survives, place };
  const results = resultsOf(layout.roots, placing);
  const stdin = isOneFile(layout) && !namesInput(program, layout) ? ` <${shellLine(results)}` : "";
  if (program.kind === "shell") return `(${fillShellLine(renamedIn(program.line, placing), results)})${stdin}`;
  return shellLine(relocated(program.argv, placing)) + stdin;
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

/** Words for the dropped files that the user named one by one. A pattern stands for all of one type in a folder. */
function droppedWords({ layout, survives }: Scene, inCopy: (path: string) => string): string[] {
  const named = layout.roots.filter((root) => !statOf(root)?.isDirectory());
  // A copy would go through a link, to the user's own file.
  const isStale = (path: string): boolean => !survives(path) || linkStatOf(path)?.isSymbolicLink() === true;
  return groupBy(named, (path) => join(dirname(path), `*${extname(path)}`)).flatMap((paths) => {
    const [first = ""] = paths;
    const [folder, type, stale] = [dirname(first), extname(first), paths.filter(isStale)];
    const alike = ifPossible(() => namesIn(folder).filter((name) => name.endsWith(type) && !name.startsWith(".")));
    const isAll =
      stale.length > 1 &&
      alike?.join() ===
        paths
          .map((path) => basename(path))
          .sort()
          .join();
    return isAll ? `${inCopy(folder)}/*${type && shellQuote(type)}` : stale.map(inCopy);
  });
}

/** What `find` is to do in a folder of inputs. Links, packages, builds and the history stay, as they do in a run. */
function removingInputs({ spared = [] }: Layout): string {
  const names = new Set([".git", ...spared.map((path) => basename(path))]);
  return `${[...names].map((name) => `-name ${shellQuote(name)} -prune -o `).join("")}-type f -exec rm -f {} +`;
}

/** The command may find the files by itself, as `make` does, so they take the inputs' places in a copy of the project. */
function copyOf(scene: Scene): { readonly top: string; readonly project: string; readonly before: string[] } {
  const { layout, output, survives, leavings } = scene;
  const project = projectTop(process.cwd());
  let top = project;
  while (!isWithin(top, layout.base)) top = dirname(top);
  const inCopy = (path: string): string => `"$dir"${relative(top, path) && `/${shellQuote(relative(top, path))}`}`;
  const [result, base] = [asArgument(output.path), inCopy(layout.base)];
  const isThinned = (root: string): boolean =>
    isWithin(project, root) &&
    statOf(root)?.isDirectory() === true &&
    layout.paths.some((path) => isWithin(root, path) && !survives(path));
  const thinned = layout.roots.filter(isThinned).map((root) => `${inCopy(root)}/.`);
  const spare = [
    ...droppedWords(scene, inCopy),
    ...leavings
      .filter((path) => isWithin(project, path) && !basename(path).startsWith(".") && linkStatOf(path))
      .map(inCopy),
  ];
  const before = [
    NEW_FOLDER,
    ...(top === project ? [] : [`mkdir -p ${inCopy(project)} ${base}`]),
    // The copies keep their times, so that the result is newer than whatever was built from the input.
    `cp -RPp ${shellQuote(`${asArgument(project)}/.`.replace(/^\.\/\.$/, "."))} ${inCopy(project)}`,
    ...(spare.length > 0 ? [`rm -rf ${spare.join(" ")}`] : []),
    ...(thinned.length > 0 ? [`find ${thinned.join(" ")} ${removingInputs(layout)}`] : []),
    isOneFile(layout)
      ? `cp ${shellQuote(result)} ${inCopy(layout.roots[0] as string)}`
      : `cp -R ${shellQuote(`${result}/.`)} ${base}`,
    `cd ${inCopy(process.cwd())}`,
  ];
  return { top, project, before };
}

/** The ways to run a command in a copy: where that lies, and, for what names the project by its path, mounted over it. */
function waysInCopy(programs: readonly Command[], scene: Scene): Way[] {
  const { top, project, before } = copyOf(scene);
  const isOutside = (word: string): boolean =>
    word.startsWith("../") &&
    statOf(word) !== undefined &&
    !isWithin(project, word) &&
    !scene.layout.paths.some((path) => isWithin(word, path));
  const lines = programs.map((program) => {
    const argv = argvOf(program, ["{}"]).map((word) => (isOutside(word) ? resolve(word) : word));
    return commandLine(program.kind === "command" ? { ...program, argv } : program, scene, asArgument);
  });
  const inCopy = { copied: top, steps: lines.map((last) => ({ before, last })) };
  if (top !== project || process.platform !== "linux") return [inCopy];
  const mounted = (line: string): Steps => {
    const start = line.startsWith("(") ? line : `exec ${line}`;
    const code = `mount --bind "$0" ${shellQuote(asArgument(project))} && cd "$PWD" && ${start}`;
    return { before: before.slice(0, -1), last: `unshare -rm sh -c ${shellQuote(code)} "$dir"` };
  };
  return [inCopy, { copied: top, steps: lines.map(mounted) }];
}

/** The ways to run the test on the result, the shortest first. */
export function waysTo(ending: Ending): Way[] {
  const { call, layout, output, files } = ending;
  const places = files.map(({ path }) => join(layout.base, path));
  const left = new Set([...places, ...foldersAround(places)]);
  const scene = { ...ending, survives: (input: string) => left.has(input) };
  if (call.program.kind === "script") return [{ steps: [scriptLine(call.program.path, scene)] }];
  const programs = [call.program, call.rival ?? []].flat() as Command[];
  const placeOf = (input: string): string => asArgument(realPath(output.placeOf(relative(layout.base, input))));
  const direct = { steps: programs.map((program) => ({ before: [], last: commandLine(program, scene, placeOf) })) };
  if (isInPlace(ending)) return [direct];
  return [...(programs.every((program) => namesAll(program, scene)) ? [direct] : []), ...waysInCopy(programs, scene)];
}

/** A shell line that runs the test on the commit `good` with a patch applied, from the top of the repository. */
export function patchReproduction({ program, rival }: TestSpec, good: string, patch: string): string {
  const tests = [program, ...(rival ? [rival] : [])].map((each) => shellLine(argvOf(each)));
  return `${shellLine(["git", "checkout", good])} && ${shellLine(["git", "apply", patch])} && ${tests.join(" && ")}`;
}
