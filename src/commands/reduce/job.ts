// From the words of a call to what is reduced, and where the result goes.
import { basename, dirname, extname, join } from "node:path";
import type { TestOptions, TestSpec } from "../../executors/process/test-spec.js";
import { type Inputs, isOneFile, readInputs } from "../../inputs/files.js";
import { addedLanguages } from "../../inputs/grammar-package.js";
import { isRealFolder, realPath, statOf } from "../../inputs/paths.js";
import { traced } from "../../report/lineage.js";
import type { Plan, StrategyName } from "../../search/strategies.js";
import { callOf, homeOf, journalPath, type SessionOptions, type Setup, writablePathsOf } from "../../session/setup.js";
import { backupOf, inPlaceOutput } from "../../store/in-place.js";
import { Journal } from "../../store/journal.js";
import { fileOutput, folderOutput, type Output } from "../../store/output.js";
import { hashOf } from "../../text/digest.js";
import { isInstalledOrBuilt, withoutLinks } from "./as-they-are.js";

export interface ReduceOptions extends SessionOptions, TestOptions {
  readonly lang?: string;
  readonly grammar?: readonly string[];
  readonly strategy: StrategyName;
  readonly keepNames?: boolean;
  readonly skipPass?: readonly string[];
  readonly guard?: boolean;
  readonly smallest?: boolean;
  readonly preprocess?: boolean;
  readonly keepIncludes?: boolean;
  readonly commandFrom?: string;
  readonly run?: string;
  readonly inPlace?: boolean;
  readonly reduceArgs?: boolean;
  /** Absolute paths in the project that are no input. */
  readonly leftOut?: readonly string[];
}

/** One reduction of files. */
export interface Job {
  readonly call: TestSpec;
  readonly inputs: Inputs;
  readonly output: Output;
  readonly options: ReduceOptions;
  /** What messages call the inputs. */
  readonly what: string;
  /** The input is the current folder as a whole, and the result is to be a project of its own. */
  readonly isProject?: boolean;
  /** It is one of several, and needs no summary of its own. */
  readonly isPart?: boolean;
}

interface Prepared {
  readonly job: Job;
  readonly setup: Setup;
}

const DEFAULT_FOLDER = "reduced";

export const planOf = ({ strategy, keepNames = false, skipPass }: ReduceOptions): Plan => ({
  strategy,
  keepNames,
  skippedPasses: skipPass,
});

/** What may lie among the inputs, and is none. */
export const ownPathsOf = ({ output = DEFAULT_FOLDER, report, test }: ReduceOptions): string[] =>
  [output, report, test].flatMap((path) => path ?? []).map(realPath);

const isResumedInPlace = ([first = ""]: readonly string[], { inPlace, resume }: ReduceOptions): boolean =>
  Boolean(inPlace && resume && Journal.exists(journalPath(realPath(first))));

const isProject = (named: readonly string[], { program }: TestSpec, { inPlace }: ReduceOptions): boolean =>
  named.length === 1 && realPath(named[0] as string) === process.cwd() && program.kind !== "script" && !inPlace;

/** With `takesAll`, links, installed packages and what earlier calls have left are inputs too. */
async function readNamed(
  named: readonly string[],
  call: TestSpec,
  options: ReduceOptions,
  takesAll: boolean,
): Promise<Inputs> {
  const own = [...ownPathsOf(options), ...writablePathsOf(options), ...(options.leftOut ?? [])];
  const isOwn = (path: string): boolean =>
    own.includes(path) || own.includes(path.replace(/\.\d+$/, "")) || path.endsWith(".other-crashes");
  // A script has only the inputs in its folder.
  const seesProject = call.program.kind !== "script" && !takesAll;
  const spared: string[] = [];
  const skip = (path: string): boolean => {
    const isSpared = seesProject && isInstalledOrBuilt(path);
    if (isSpared && isRealFolder(path)) spared.push(path);
    return isSpared || isOwn(path);
  };
  const isBackedUp = isResumedInPlace(named, options);
  const readFrom = (root: string): string => (isBackedUp && statOf(backupOf(root)) ? backupOf(root) : root);
  const added = await addedLanguages(options);
  const inputs = readInputs(named, { lang: options.lang, added, skip, readFrom, takesLeavings: takesAll });
  return seesProject ? withoutLinks({ ...inputs, layout: { ...inputs.layout, spared } }) : inputs;
}

function outputFor(inputs: Inputs, [first = ""]: readonly string[], options: ReduceOptions): Output {
  const kept = [...inputs.paths, ...(options.test === undefined ? [] : [options.test])];
  if (!isOneFile(inputs.layout)) return folderOutput(options.output ?? DEFAULT_FOLDER, kept);
  const beside = join(dirname(first), `${basename(first, extname(first))}.reduced${extname(first)}`);
  return fileOutput(options.output ?? beside, kept);
}

function preparedFrom(
  read: Inputs,
  named: readonly string[],
  call: TestSpec,
  options: ReduceOptions,
  isProject: boolean,
): Prepared {
  const inputs = options.reportOriginal ? { ...read, sources: traced(read.sources) } : read;
  const { layout, sources } = inputs;
  const output = options.inPlace
    ? inPlaceOutput(layout, isResumedInPlace(named, options))
    : outputFor(inputs, named, options);
  const { lang, reduceArgs, preprocess, grammar = [] } = options;
  const identity = [
    call.identity,
    hashOf(sources),
    planOf(options),
    lang,
    reduceArgs,
    preprocess,
    ...grammar,
    ...(isProject ? ["project"] : []),
  ];
  const what = named.length === 1 ? (named[0] as string) : "the input";
  return { job: { call, inputs, output, options, what, isProject }, setup: { options, identity, output, call } };
}

const hasJournal = ({ setup }: Prepared): boolean => Journal.isOf(journalPath(homeOf(setup)), callOf(setup));

export async function prepare(named: readonly string[], call: TestSpec, options: ReduceOptions): Promise<Prepared> {
  const taking = async (all: boolean): Promise<Prepared> =>
    preparedFrom(
      await readNamed(named, call, options, all),
      named,
      call,
      options,
      !all && isProject(named, call, options),
    );
  const usual = await taking(false);
  if (!options.resume || hasJournal(usual) || !Journal.exists(journalPath(homeOf(usual.setup)))) return usual;
  // A stored journal may be of all the files in a folder, and then goes on with those.
  const wider = await taking(true).catch(() => usual);
  return hasJournal(wider) ? wider : usual;
}
