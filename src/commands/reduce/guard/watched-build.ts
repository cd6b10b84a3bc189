// Puts together, from the programs that a command started, the one call that would build what it then ran.
import { basename, relative, resolve } from "node:path";
import { asArgument } from "../../../executors/process/words.js";
import { realPath } from "../../../inputs/paths.js";
import type { Inspection } from "../../../passes/inspection.js";
import { shellLine, shellQuote } from "../../../report/text.js";
import { rebased } from "../command-from/rebase.js";
import { type Build, feedIn, isCompiler, outputsOf } from "./build.js";
import type { Start } from "./starts.js";

const ARCHIVER = /(?:^|-)ar(?:-\d+)?$/;
const BUILT_FILE = /\.(?:o|obj|a|so(?:\.\d+)*)$/;
/** The word after one of these names a file that the compiler writes, or a target for make. */
const NAMES_OUTPUT = /^-(?:o|M[FTQ])$/;

/** A call of a compiler or of an archiver. */
interface Step {
  /** By their absolute paths. */
  readonly outputs: readonly string[];
  /** As they would be typed in the current folder. */
  readonly words: readonly string[];
}

function stepOf({ folder, argv }: Start, inspection: Inspection): Step | undefined {
  const place = (path: string): string => realPath(resolve(folder, path));
  // A file that the build made is not in the user's folder, so only its name shows that it is one.
  const isFile = (word: string): boolean => !word.startsWith("-") && (inspection.isUnit(word) || BUILT_FILE.test(word));
  if (ARCHIVER.test(basename(argv[0] ?? ""))) {
    const [archive, ...members] = argv.filter(isFile).map(place);
    return archive && members.length > 0 ? { outputs: [archive], words: members.map(asArgument) } : undefined;
  }
  // The compiler may stand after a launcher, such as ccache. A driver's call of itself tells nothing new.
  const at = argv.slice(0, 2).findIndex((word) => isCompiler(word, inspection));
  if (at < 0 || argv[at + 1]?.startsWith("-cc1")) return undefined;
  const given = argv.slice(at + 1).flatMap((word) => (/^-o./.test(word) ? ["-o", word.slice(2)] : [word]));
  const own = given.filter((word, index) => !NAMES_OUTPUT.test(word) && !NAMES_OUTPUT.test(given[index - 1] ?? ""));
  const [, ...moved] = rebased(["", ...own], folder, ".");
  return {
    outputs: outputsOf(given, inspection).map(place),
    words: own.map((word, index) => (isFile(word) ? asArgument(place(word)) : (moved[index] as string))),
  };
}

/** A step's words, with those of the step that made it in place of each object and library. */
function flattened(last: Step, makers: ReadonlyMap<string, Step>): string[] {
  const makerOf = (word: string): Step | undefined => {
    if (!word.startsWith("-l")) return BUILT_FILE.test(word) ? makers.get(realPath(word)) : undefined;
    return [...makers].find(([path]) => basename(path).startsWith(`lib${word.slice(2)}.`))?.[1];
  };
  const taken = new Set<Step>();
  const wordsOf = (step: Step): string[] => {
    if (taken.has(step)) return [];
    taken.add(step);
    return step.words.flatMap((word) => {
      const maker = makerOf(word);
      return maker ? wordsOf(maker) : [word];
    });
  };
  return wordsOf(last);
}

/** The build of the last program that was made and then run. One that is made of an input comes before any other. */
export function buildAmong(
  starts: readonly Start[],
  inspection: Inspection,
  inputs: readonly string[],
): Build | undefined {
  const makers = new Map<string, Step>();
  const builds: Build[] = [];
  const codes = starts.flatMap(({ argv: [, option, code] }) => (option === "-c" && code) || []);
  for (const start of starts) {
    const { executable, argv, stdin, folder } = start;
    const maker = makers.get(realPath(executable));
    const step = maker ? undefined : stepOf(start, inspection);
    if (step) for (const output of step.outputs) makers.set(output, step);
    if (!maker) continue;
    const rest = ` ${shellLine(argv.slice(1))}${stdin ? ` <${shellQuote(relative(folder, stdin))}` : ""}`.trimEnd();
    const program = `./${relative(folder, executable)}`;
    const place = { folder: asArgument(folder), program, feed: stdin ? "" : feedIn(codes, program) };
    builds.push({ words: flattened(maker, makers), rest, place });
  }
  const hasInput = ({ words }: Build): boolean => words.some((word) => inputs.includes(realPath(word)));
  // A build tool runs small programs of its own to try the compiler out. Only a header is no word of a call.
  return builds.findLast(hasInput) ?? (inputs.some(inspection.isUnit) ? undefined : builds.at(-1));
}
