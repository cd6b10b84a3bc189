import { basename, dirname, extname, join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { reduce } from "../../engine/reduce.js";
import { fileRunner, namesInput } from "../../executors/process/file-runner.js";
import {
  type Program,
  type Runner,
  type TestOptions,
  type TestSpec,
  testSpecOf,
} from "../../executors/process/test-spec.js";
import { covers, filesOf, type Inputs, isOneFile, quotedIn, readInputs, restored } from "../../inputs/files.js";
import { addedLanguages } from "../../inputs/grammar-package.js";
import { realPath, statOf } from "../../inputs/paths.js";
import { originalReadBy, uselessTest } from "../../oracles/explain-process.js";
import { learnTest } from "../../oracles/process.js";
import { UserError } from "../../report/errors.js";
import { traced } from "../../report/lineage.js";
import { listing, shown, shownWithSurvivors } from "../../report/listing.js";
import type { Summary } from "../../report/summary.js";
import { say } from "../../report/text.js";
import { COMPLAINT } from "../../search/auto/auto.js";
import { TRACE } from "../../search/auto/tracing.js";
import { alternate, inTurn, mapSearch } from "../../search/compose.js";
import type { Strategy } from "../../search/search.js";
import { loadStrategy, type Plan, type StrategyName } from "../../search/strategies.js";
import { journalPath, runSession, type Session, type SessionOptions } from "../../session/session.js";
import { backupOf, inPlaceOutput } from "../../store/in-place.js";
import { Journal } from "../../store/journal.js";
import { fileOutput, folderOutput, type Output } from "../../store/output.js";
import { digest, hashOf } from "../../text/digest.js";
import { hasOpenMarker } from "../../text/protected.js";
import { byteSize, type OutputFile } from "../../text/source.js";
import { cutCommand } from "../args/cut.js";
import { guardedRunner } from "../args/guard.js";
import type { Candidate } from "./candidate.js";
import { complaints } from "./compiler.js";
import { compilerCallIn } from "./compiler-call.js";
import { comparedOutputs } from "./outputs.js";
import { checkPreprocessable, PREPROCESS, preprocessor, throughPreprocessor } from "./preprocess.js";
import { grammarNotices, projectPlan } from "./project.js";
import { reproduction } from "./reproduce.js";
import { STAND_ALONE, standAlone, standAloneNotice } from "./stand-alone.js";
import { traceRunner } from "./trace.js";

export interface ReduceOptions extends SessionOptions, TestOptions {
  readonly lang?: string;
  readonly grammar?: readonly string[];
  readonly strategy: StrategyName;
  readonly keepNames?: boolean;
  readonly preprocess?: boolean;
  readonly keepIncludes?: boolean;
  readonly commandFrom?: string;
  readonly run?: string;
  readonly inPlace?: boolean;
  readonly reduceArgs?: boolean;
}

/** One reduction of files. */
export interface Job {
  readonly call: TestSpec;
  readonly inputs: Inputs;
  readonly output: Output;
  readonly options: ReduceOptions;
  /** What messages call the inputs. */
  readonly what: string;
}

const DEFAULT_FOLDER = "reduced";
/** A larger result is not printed, so it is not turned into text either. */
const LARGEST_SHOWN = 2 ** 16;
const LARGE_INPUT = 200_000;

/** What may lie among the inputs, and is none. */
const ownPathsOf = ({ output = DEFAULT_FOLDER, report, test }: ReduceOptions): string[] =>
  [output, report, test].flatMap((path) => path ?? []).map(realPath);

/** Reads the inputs, less what this or an earlier call has left among them. */
async function readNamed(named: readonly string[], options: ReduceOptions, isResumedInPlace: boolean): Promise<Inputs> {
  const own = ownPathsOf(options);
  const skip = (path: string): boolean => own.includes(path) || own.includes(path.replace(/\.\d+$/, ""));
  const readFrom = (root: string): string => (isResumedInPlace && statOf(backupOf(root)) ? backupOf(root) : root);
  return readInputs(named, { lang: options.lang, added: await addedLanguages(options), skip, readFrom });
}

function outputFor(inputs: Inputs, [first = ""]: readonly string[], options: ReduceOptions): Output {
  const kept = [...inputs.paths, ...(options.test === undefined ? [] : [options.test])];
  if (!isOneFile(inputs.layout)) return folderOutput(options.output ?? DEFAULT_FOLDER, kept);
  const beside = join(dirname(first), `${basename(first, extname(first))}.reduced${extname(first)}`);
  return fileOutput(options.output ?? beside, kept);
}

function tuneEngineFor(inputBytes: number): void {
  // Each kept edit leaves a tree behind, and V8 would let the heap grow fourfold before it collects them.
  if (inputBytes > LARGE_INPUT) setFlagsFromString("--heap-growing-percent=50");
  // On a small input, V8's inlining compiler takes more of the cores from the tests than its code wins back.
  else setFlagsFromString("--no-turbo-inlining");
}

export const planOf = ({ strategy, keepNames = false }: ReduceOptions): Plan => ({ strategy, keepNames });

/** Learns how the test fails on the inputs, and reduces them. */
export async function reduceInputs(session: Session, { call, inputs, output, options, what }: Job): Promise<Summary> {
  const { sources, layout, modes } = inputs;
  const command = call.program.kind === "command" ? call.program.argv : [];
  const original: Candidate = { sources, argv: command };
  const files = (candidate: Candidate): OutputFile[] => filesOf(candidate.sources, modes);
  // What `--run` reads has to be in a run's folder, like what a requirement reads.
  const programs = {
    ...call,
    requirements: [...call.requirements, ...(options.run === undefined ? [] : [options.run])],
  };
  const runFiles = options.reduceArgs
    ? guardedRunner(session, layout, programs)
    : fileRunner(session, layout, programs);
  const withArgv = (program: Program, { argv }: Candidate): Program =>
    program.kind === "command" ? { ...program, argv } : program;
  const run: Runner<Candidate> = (candidate, program, limits) =>
    runFiles(files(candidate), withArgv(program, candidate), limits);
  const read = originalReadBy(call, layout);
  const blank = { ...original, sources: sources.map((source) => ({ ...source, text: "" })) };
  const empty = { candidate: blank, refusal: uselessTest(call, layout, read) };
  const learning = learnTest<Candidate>(session, {
    call,
    original,
    files,
    run,
    empty,
    names: sources.map(({ path }) => path),
    moves: quotedIn(sources),
    renames: (candidate) => candidate.sources.flatMap(({ renames }) => renames),
    what,
  });
  const [{ oracle, seconds, onBest }, searchFrom] = await Promise.all([
    learning,
    loadStrategy(sources, { ...planOf(options), ...projectPlan(call, inputs, ownPathsOf(options)) }, inputs.registry),
  ]);

  if (read) session.say(`Warning: the test seems to read the original, by "${read}", and not the candidate.`);
  const cutAsGiven: Strategy<Candidate> = (from) =>
    mapSearch(
      options.preprocess && from.sources === sources
        ? throughPreprocessor(sources, searchFrom)
        : searchFrom(from.sources),
      (next) => ({ ...from, sources: next }),
    );
  // The preprocessor takes the flags of the whole command, so it has one turn, before any is dropped.
  const cutFiles = inTurn(cutAsGiven, (short) =>
    options.strategy === "auto" && !options.keepIncludes && short.argv === command
      ? standAlone(short, searchFrom, options.commandFrom !== undefined)
      : [],
  );
  const isInput = (word: string): boolean => namesInput({ kind: "command", argv: [word] }, layout);
  // Without its standard, code that still crashes a compiler may no longer be valid.
  const isFixed = (word: string): boolean =>
    isInput(word) || (options.commandFrom !== undefined && word.startsWith("-std="));
  const preview = (candidate: Candidate): string => listing(candidate.sources, !isOneFile(layout));
  const best = await reduce<Candidate>(session, {
    original,
    search: options.reduceArgs ? alternate(cutFiles, cutCommand(isFixed)) : cutFiles,
    oracle,
    onBest,
    informants: {
      [PREPROCESS]: preprocessor(session, layout, command, true),
      [STAND_ALONE]: preprocessor(session, layout, compilerCallIn(call), false),
      [COMPLAINT]: complaints({ session, layout, command: compilerCallIn(call) }),
      [TRACE]: {
        identity: options.run,
        usesTest: true,
        answer: traceRunner(session, { call, line: options.run, run, seconds }),
      },
    },
    prefetches: true,
    files,
    restore: (saved) => ({ ...original, sources: restored(sources, saved, session.failure) }),
    hash: (candidate) => digest(hashOf(candidate.sources), ...candidate.argv),
    size: (candidate) => byteSize(candidate.sources),
    preview,
    empty,
    covers: (rejected, later) => covers(rejected.sources, later.sources),
    onOutcome({ pass, candidate }, outcome) {
      if (pass !== PREPROCESS && pass !== STAND_ALONE) return;
      if (outcome === "shows") session.progress.preprocessedSize = byteSize(candidate.sources);
      if (outcome === "shows" && pass === STAND_ALONE) session.say(standAloneNotice(candidate.sources));
      if (outcome !== "shows" && pass === PREPROCESS) {
        session.say("The bug does not show after preprocessing. Going on from the input as it is.");
      }
    },
  });

  if (session.results.isCatchingUp) return {};
  return {
    show: byteSize(best.sources) <= LARGEST_SHOWN ? preview(best) : undefined,
    reproduce: reproduction({ ...call, program: withArgv(call.program, best) }, layout, output, files(best)),
    details: await comparedOutputs(session, call, run, best, seconds),
    ...(options.reduceArgs && { json: { command: best.argv } }),
    ...(options.report !== undefined && {
      original: options.reportOriginal ? shownWithSurvivors(sources, best.sources) : [],
      result: shown(best.sources),
    }),
  };
}

/** `coppice reduce`. `operands` are the words before `--`, and `command` those after it. */
export async function reduceFiles(operands: string[], command: string[], given: ReduceOptions): Promise<void> {
  const namesTest = given.test === undefined && command.length === 0 && !given.compare;
  const named = operands.slice(namesTest ? 1 : 0);
  if (named.length === 0) {
    throw new UserError(
      "name a test and a file (coppice TEST FILE), or a file and a command (coppice FILE -- COMMAND)",
    );
  }
  const options = namesTest ? { ...given, test: operands[0] } : given;
  const call = testSpecOf(options, command);
  if (options.reduceArgs && command.length === 0)
    throw new UserError("--reduce-args needs a command: end with -- COMMAND");
  const isResumedInPlace = Boolean(
    options.inPlace && options.resume && Journal.exists(journalPath(realPath(named[0] as string))),
  );
  const inputs = await readNamed(named, options, isResumedInPlace);
  tuneEngineFor(byteSize(inputs.sources));

  const { layout } = inputs;
  const sources = options.reportOriginal ? traced(inputs.sources) : inputs.sources;
  for (const { path } of sources.filter(hasOpenMarker)) {
    say(`Warning: ${path} has DDBEGIN but no DDEND on a later line, so none of it is protected.`);
  }
  for (const notice of grammarNotices(inputs)) say(notice);
  if (options.preprocess) checkPreprocessable(sources);
  const output = options.inPlace ? inPlaceOutput(layout, isResumedInPlace) : outputFor(inputs, named, options);
  const identity = [
    call.identity,
    hashOf(sources),
    planOf(options),
    options.lang,
    options.reduceArgs,
    options.preprocess,
    ...(options.grammar ?? []),
  ];

  const what = named.length === 1 ? (named[0] as string) : "the input";
  const job = { call, inputs: { ...inputs, sources }, output, options, what };
  await runSession({ options, identity, output, call }, (session) => reduceInputs(session, job));
}
