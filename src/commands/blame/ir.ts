// The IR before the pass that is to blame, and a line of `opt` or `llc` that shows the bug on it.
import { shellQuote } from "../../report/text.js";
import { type Bench, type Culprit, type Frontend, TEXT_FILE } from "./compilers/family.js";
import { gistOf, lineWith, stemOf, unitLine } from "./compilers/llvm.js";

export const IR_FILE = "before.ll";

export interface Ir {
  readonly text?: string;
  /** Shows the bug on the saved file. */
  readonly line?: string;
  /** Why there is no file, or no line. */
  readonly lack?: string;
}

export interface IrBench extends Bench {
  /** What a shell line writes to `TEXT_FILE`, or nothing if that is too long. */
  readonly textOf: (line: string) => Promise<string | undefined>;
}

interface Programs {
  readonly opt: string;
  readonly llc: string;
}

/** The passes whose name in a pipeline is not their class's. */
const PIPELINE_NAMES: Readonly<Record<string, string>> = {
  argumentpromotion: "argpromotion",
  constantmerge: "constmerge",
  correlatedvaluepropagation: "correlated-propagation",
  deadargumentelimination: "deadargelim",
  indvarsimplify: "indvars",
  inferfunctionattrs: "inferattrs",
  inliner: "inline",
  loopfullunroll: "loop-unroll-full",
  loopidiomrecognize: "loop-idiom",
  looploadelimination: "loop-load-elim",
  lowerexpectintrinsic: "lower-expect",
  mergedloadstoremotion: "mldst-motion",
  postorderfunctionattrs: "function-attrs",
  promote: "mem2reg",
  reversepostorderfunctionattrs: "rpo-function-attrs",
};

const majorIn = (said: string): string | undefined => /LLVM version:? (\d+)/.exec(said)?.[1];

/** `opt` and `llc` of the compiler's own LLVM. Another would not read the IR, or not have the bug. */
async function programsOf({ ask, setting }: Bench, frontend: Frontend): Promise<Programs | string> {
  const major = majorIn(await ask(frontend.llvmVersion(setting.tool)));
  const find = async (name: string): Promise<string | undefined> => {
    const own = shellQuote((await ask(frontend.ownProgram(setting.tool, name))).trim());
    for (const program of [`${name}-${major}`, own, name])
      if (major !== undefined && majorIn(await ask(`${program} --version`)) === major) return program;
    return undefined;
  };
  const [opt, llc] = await Promise.all([find("opt"), find("llc")]);
  return opt && llc ? { opt, llc } : `opt and llc of LLVM ${major} are not installed`;
}

/** The options of `opt` that run a pass: with each set of parameters that it has in the pipeline, and then with none. */
async function optionsFor({ ask }: Bench, opt: string, pass: string, level: string): Promise<string[]> {
  const said = await ask(`${opt} ${level} -print-pipeline-passes -disable-output </dev/null; ${opt} --print-passes`);
  const gist = gistOf(PIPELINE_NAMES[gistOf(pass)] ?? pass);
  const [pipeline = "", ...listed] = said.split("\n");
  const spellings = [
    ...(pipeline.match(/[\w-]+(?:<[^>]*>)?/g) ?? []),
    ...listed.map((line) => line.trim().replace(/<.*/, "")),
  ];
  const own = spellings.filter((each) => gistOf(each) === gist).map((each) => each.replace("<>", ""));
  // The plain name is the one that a maintainer would write.
  return [...new Set([...own.map((each) => each.replace(/<.*/, "")), ...own])].map((each) =>
    shellQuote(`-passes=${each}`),
  );
}

/** Gives a line, for the IR's file and a folder to work in. Both are shell code. */
type Way = (file: string, folder: string) => string;

export async function irBefore(bench: IrBench, frontend: Frontend, culprit: Culprit, saved: string): Promise<Ir> {
  if (!culprit.step) return {};
  const { number, unit, isInBackEnd } = culprit.step;
  // A compiler writes beside its output first, where a run may not.
  const draft = `"$TMPDIR"/${IR_FILE}`;
  const emit = unitLine(bench, unit, [...frontend.limit(number - 1), ...frontend.emitting(bench, draft)]);
  const text = await bench.textOf(`${emit} 2>/dev/null; cat ${draft} >${TEXT_FILE}`);
  if (!text)
    return {
      lack: text === undefined ? "it is over 2 MB, so reduce the input first" : "the compiler does not write it",
    };
  const programs = await programsOf(bench, frontend);
  if (typeof programs === "string") return { text, lack: programs };

  const { opt, llc } = programs;
  const level = `-O${/[0-3sz]$/.exec(bench.setting.level ?? "0")?.[0] ?? 2}`;
  /** The IR goes through `opt` if there are options for it, then through `llc`, and is run in the unit's place. */
  const running =
    (options: string | undefined, llcLevel: string): Way =>
    (file, folder) => {
      const standIn = frontend.standIn(stemOf(folder, unit));
      const generate = `${llc} ${llcLevel} -relocation-model=pic ${standIn.options}`;
      const first = options === undefined ? `${generate} ${file}` : `${opt} ${options} ${file} | ${generate}`;
      return [first, ...standIn.steps, lineWith(bench, unit, standIn.words)].join(" && ");
    };
  const isCrash = bench.crash !== undefined;
  const optimising = (options: string): Way =>
    isCrash ? (file) => `${opt} ${options} -disable-output ${file}` : running(options, "-O0");
  const llcLevel = level.replace(/[sz]/, "2");
  const generating: Way = isCrash
    ? (file, folder) => `${llc} ${llcLevel} ${file} -o ${folder}/after.s`
    : running(undefined, llcLevel);
  const outcomeOf = (way: Way): Promise<string> => bench.outcomeOf(way(TEXT_FILE, '"$TMPDIR"'), text);

  if (!isCrash && (await outcomeOf(running(undefined, "-O0"))) !== "gone")
    return { text, lack: "without the pass, llc does not make a right program of it" };
  const ways = isInBackEnd ? [generating] : (await optionsFor(bench, opt, culprit.name, level)).map(optimising);
  // A pass may only prepare the fault, or go wrong only with what earlier passes have worked out.
  for (const way of [...ways, ...(isInBackEnd ? [] : [generating]), optimising(level)])
    if ((await outcomeOf(way)) === "shows") return { text, line: way(`${saved}/${IR_FILE}`, saved) };
  return { text, lack: "neither opt nor llc shows the bug on it" };
}
