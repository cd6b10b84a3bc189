import { setFlagsFromString } from "node:v8";
import { reduce } from "../../engine/reduce.js";
import { fileRunner } from "../../executors/process/file-runner.js";
import { type Runner, testSpecOf } from "../../executors/process/test-spec.js";
import { namesInput } from "../../executors/process/words.js";
import { covers, filesOf, isOneFile, quotedIn, restored } from "../../inputs/files.js";
import { leavingsNotice } from "../../inputs/leavings.js";
import { outermost } from "../../inputs/paths.js";
import { originalReadBy, uselessTest } from "../../oracles/explain-process.js";
import { learnTest } from "../../oracles/process.js";
import { UserError } from "../../report/errors.js";
import { LARGEST_SHOWN, listing, shown, shownWithSurvivors } from "../../report/listing.js";
import type { Summary } from "../../report/summary.js";
import { say } from "../../report/text.js";
import { COMPLAINT } from "../../search/auto/auto.js";
import { TRACE } from "../../search/auto/tracing.js";
import { alternate, inTurn, mapSearch } from "../../search/compose.js";
import type { Strategy } from "../../search/search.js";
import { loadDrafts, loadLayout, loadStrategy } from "../../search/strategies.js";
import { runSession } from "../../session/run.js";
import type { Session } from "../../session/session.js";
import { hasOpenMarker } from "../../text/protected.js";
import { byteSize, type OutputFile } from "../../text/source.js";
import { cutCommand } from "../args/cut.js";
import { guardedRunner } from "../args/guard.js";
import { blameLine } from "../blame/line.js";
import { filesForRuns } from "./as-they-are.js";
import { type Candidate, callFor, commandsOf, hashOfCandidate, programFor } from "./candidate.js";
import { comparedFlags } from "./compared-flags.js";
import { complaints } from "./compiler.js";
import { compilerCallsIn } from "./compiler-call.js";
import { withoutChatter } from "./guard/chatter.js";
import { executionOf } from "./guard/execution.js";
import { guardOf, unguarded } from "./guard/guard.js";
import { handoverOf } from "./handover.js";
import { hastily } from "./hangs.js";
import { type Job, ownPathsOf, planOf, prepare, type ReduceOptions } from "./job.js";
import { comparedOutputs } from "./outputs.js";
import { checkPreprocessable, PREPROCESS, preprocessor, throughPreprocessor } from "./preprocess.js";
import type { Framing } from "./project/framing.js";
import { grammarNotices, projectPlan } from "./project/plan.js";
import { unreadFraming } from "./project/reads.js";
import { reproducer } from "./reproducer.js";
import { byPrinting, PRINTS_INSTEAD, RIGHT_OUTPUT, rightOutput } from "./self-checks.js";
import { quickOracleFor } from "./shortcut.js";
import { slicingFor } from "./slice.js";
import { STAND_ALONE, standAlone, standAloneNotice } from "./stand-alone.js";
import { traceRunner } from "./trace.js";

const LARGE_INPUT = 200_000;

/** The V8 of Node 20. Later ones decide otherwise what to optimise, and complain of this one's flag. */
const HAS_INTERRUPT_BUDGET = process.versions.v8.startsWith("11.3.");

function tuneEngineFor(inputBytes: number): void {
  // Most of a search's code is only briefly hot, and to optimise all that takes a third of Coppice's CPU time.
  if (HAS_INTERRUPT_BUDGET) setFlagsFromString("--interrupt-budget=600000");
  // Each kept edit leaves a tree behind, and V8 would let the heap grow fourfold before it collects them.
  if (inputBytes > LARGE_INPUT) setFlagsFromString("--heap-growing-percent=50");
  // On a small input, V8's inlining compiler takes more of the cores from the tests than its code wins back.
  else setFlagsFromString("--no-turbo-inlining");
}

async function framingOf(session: Session, job: Job): Promise<Framing> {
  const { call, inputs } = job;
  if (job.isProject) return (await import("./project/whole.js")).wholeProject(session, job);
  // A script has only the inputs in its folder, and is its author's to get right.
  return call.program.kind === "script" ? { inputs, around: (cut) => cut } : unreadFraming(call, inputs);
}

/** Learns how the test fails on the inputs, and reduces them. */
export async function reduceInputs(session: Session, job: Job): Promise<Summary> {
  const { call, output, options, what, isPart } = job;
  const framing = await framingOf(session, job);
  const { inputs, result } = framing;
  const { sources, layout, modes } = inputs;
  const command = call.program.kind === "command" ? call.program.argv : [];
  const original: Candidate = { sources, argv: call.rival && options.reduceArgs ? comparedFlags(call) : command };
  const isGuarded = options.guard !== false && call.program.kind !== "script";
  const files = (candidate: Candidate): OutputFile[] => filesOf(candidate.sources, modes);
  // What `--run` reads has to be in a run's folder, like what a requirement reads.
  const programs = {
    ...call,
    requirements: [...call.requirements, ...(options.run === undefined ? [] : [options.run])],
  };
  const runFiles = options.reduceArgs
    ? guardedRunner(session, layout, programs)
    : fileRunner(session.site, layout, programs);
  const placed = filesForRuns(inputs);
  const run: Runner<Candidate> = (candidate, program, limits) =>
    runFiles(
      placed(candidate.sources),
      { ...programFor(call, program, candidate), hides: result?.hides(candidate) },
      limits,
    );
  const execution = isGuarded ? await executionOf(session.engine, { call, inputs, original, run }) : undefined;
  const runQuietly = withoutChatter(call, run, execution?.programLines);
  const guard = isGuarded
    ? guardOf(session.engine, { call, inputs, original, execution, control: framing.control, run: runQuietly })
    : unguarded(run);
  const read = originalReadBy(call, layout);
  const blank = { ...original, sources: sources.map((source) => ({ ...source, text: "" })) };
  const empty = { candidate: blank, refusal: uselessTest(call, layout, read) };
  const handover = handoverOf(call, guard.run);
  const learning = learnTest<Candidate>(session, {
    call,
    original,
    files,
    run: handover.run,
    isPrinting: ({ isPrinting = false }) => isPrinting,
    isNative: execution !== undefined,
    isHasty: ({ haste }) => haste !== undefined,
    onShown: guard.study,
    empty,
    names: sources.map(({ path }) => path),
    namesOf: result && ((candidate) => candidate.sources.map(({ path }) => path)),
    moves: quotedIn(sources),
    renames: (candidate) => candidate.sources.flatMap(({ renames }) => renames),
    what,
  });
  const isExecuted = execution !== undefined;
  const plan = {
    ...planOf(options),
    ...projectPlan(call, inputs, ownPathsOf(options)),
    ...framing.plan,
    isGuarded,
    isExecuted,
  };
  const [test, layOut, draftOf] = await Promise.all([
    learning,
    loadLayout(sources, plan, inputs.registry),
    loadDrafts(sources, plan, inputs.registry),
  ]);
  const searchFrom = await loadStrategy(sources, { ...plan, mustPrint: test.printsOtherwise }, inputs.registry);

  const { oracle, failure, seconds, onBest } = test;
  if (read) session.engine.say(`Warning: the test seems to read the original, by "${read}", and not the candidate.`);
  const slicing = await slicingFor(session.engine, job, inputs, test, plan);
  const cutAsGiven: Strategy<Candidate> = (from) =>
    mapSearch(
      options.preprocess && from.sources === sources
        ? throughPreprocessor(sources, searchFrom)
        : searchFrom(from.sources),
      (next) => ({ ...from, sources: next }),
    );
  // The preprocessor takes the flags of the whole command, so it has one turn, before any is dropped.
  const pasteHeaders: Strategy<Candidate> = (from) =>
    options.strategy === "auto" && !options.keepIncludes && from.argv === original.argv
      ? standAlone(from, searchFrom, options.commandFrom ? "crash in a build" : isExecuted ? "wrong code" : "crash")
      : [];
  const cutFiles = slicing?.strategy ?? inTurn(cutAsGiven, pasteHeaders);
  const isInput = (word: string): boolean => namesInput({ kind: "command", argv: [word] }, layout);
  // Without its standard, code that still crashes a compiler may no longer be valid.
  const isFixed = (word: string): boolean =>
    isInput(word) || ((options.commandFrom !== undefined || isExecuted) && word.startsWith("-std="));
  const preview = (candidate: Candidate): string => listing(candidate.sources, !isOneFile(layout));
  const compilerCalls = compilerCallsIn(call, execution?.build.words);
  const compiler = { scratch: session.site.scratch, layout, command: compilerCalls[0] ?? [] };
  const showsThrough: typeof test.showsThrough = (other, best, signal) =>
    test.showsThrough((each, program, limits) => other(each, programFor(call, program, each), limits), best, signal);
  const lines = reproducer(session, { ...test, showsThrough }, (best) => ({
    call: callFor(call, best),
    layout,
    output,
    files: files(best),
    leavings: outermost([...session.site.hidden, ...(layout.leavings ?? [])]),
  }));
  const cutAll = options.reduceArgs ? alternate(cutFiles, cutCommand(isFixed)) : cutFiles;
  const selfChecks = test.rivalFails && execution?.inspection.selfChecks;
  const whole = framing.around(selfChecks ? byPrinting(cutAll, selfChecks, draftOf) : cutAll, slicing !== undefined);
  const trace = {
    identity: options.run,
    usesTest: true,
    answer: traceRunner(session.engine, { call, line: options.run, run, seconds, hastySeconds: test.hastySeconds }),
  };
  // A worker has its own PATH and packages, and fewer arguments may leave npm with other work.
  const mayCutShort = !session.site.workers && !options.reduceArgs;
  const shortcut = mayCutShort ? await quickOracleFor(session, test.impatientOracle, original, inputs) : undefined;
  const isHasty = Boolean(test.hastySeconds);
  const best = await reduce<Candidate>(session, {
    original,
    // A slice drives no tool, so only undefined behaviour is left to guard it from.
    search: slicing && !isExecuted ? whole : guard.over(isHasty ? hastily(whole) : whole, isHasty),
    oracle,
    quickOracle: shortcut ?? test.impatientOracle,
    lastOracle: isPart || result ? undefined : lines.lastOracle,
    isSlowToShow: isHasty,
    onBest,
    informants: {
      ...framing.informants?.(run, seconds),
      [PREPROCESS]: preprocessor(session.engine, { ...compiler, command }, true),
      [STAND_ALONE]: preprocessor(session.engine, { ...compiler, keepsStandardHeaders: isExecuted }, false),
      [RIGHT_OUTPUT]: rightOutput(call, runQuietly, seconds),
      [COMPLAINT]: complaints(compiler, compilerCalls),
      [TRACE]: trace,
    },
    prefetchesAfter: handover.done,
    files: result ? (candidate) => result.files(candidate, failure) : files,
    restore: result ? undefined : (saved) => ({ ...original, sources: restored(sources, saved, failure) }),
    hash: hashOfCandidate,
    layOut: slicing ? undefined : layOut && ((candidate) => ({ ...candidate, sources: layOut(candidate.sources) })),
    size: (candidate) => byteSize(candidate.sources),
    preview,
    empty,
    covers: (rejected, later) => covers(rejected.sources, later.sources),
    onOutcome({ pass, candidate }, outcome) {
      if (pass !== PREPROCESS && pass !== STAND_ALONE) return;
      if (outcome === "shows") session.progress.preprocessedSize = byteSize(candidate.sources);
      if (outcome === "shows" && pass === STAND_ALONE) session.engine.say(standAloneNotice(candidate.sources));
      if (outcome !== "shows" && pass === PREPROCESS) {
        session.engine.say("The bug does not show after preprocessing. Going on from the input as it is.");
      }
    },
  });

  if (session.results.isCatchingUp || isPart) return {};
  await session.engine.untilStopped(() => guard.review(best));
  if (best.isPrinting) session.engine.say(PRINTS_INSTEAD);
  const concluded = await result?.conclude(best, test, slicing !== undefined);
  const summary = {
    show: byteSize(best.sources) <= LARGEST_SHOWN ? preview(best) : undefined,
    reproduce: concluded?.reproduce ?? (await lines.lineFor(best)),
    blame: blameLine(callFor(call, best), { layout, output, sources: best.sources, isProject: result !== undefined }),
    details: await comparedOutputs(session.engine, call, run, best, seconds),
    ...(options.reduceArgs && { json: commandsOf(callFor(call, best)) }),
    ...(options.report !== undefined && {
      original: options.reportOriginal ? shownWithSurvivors(sources, best.sources) : [],
      result: shown(best.sources),
    }),
    ...concluded,
  };
  return slicing ? slicing.explain(summary, best, trace) : summary;
}

/** `coppice reduce`. `operands` are the words before `--`, and `command` those after it. */
export async function reduceFiles(operands: string[], command: string[], given: ReduceOptions): Promise<void> {
  const namesTest = given.test === undefined && command.length === 0 && !given.compare;
  const named =
    !namesTest && operands.length === 0 && given.test === undefined ? ["."] : operands.slice(namesTest ? 1 : 0);
  if (named.length === 0) {
    throw new UserError(
      "name a test and a file (coppice TEST FILE), or end with a command (coppice [FILE] -- COMMAND)",
    );
  }
  const options = namesTest ? { ...given, test: operands[0] } : given;
  const call = testSpecOf(options, command);
  if (options.reduceArgs && call.program.kind === "script")
    throw new UserError("--reduce-args needs a command: end with -- COMMAND, or give --compare");
  const { job, setup } = await prepare(named, call, options);
  const { inputs } = job;
  tuneEngineFor(byteSize(inputs.sources));
  if (inputs.layout.leavings?.length) say(leavingsNotice(inputs.layout.leavings));
  for (const { path } of inputs.sources.filter(hasOpenMarker)) {
    say(`Warning: ${path} has DDBEGIN but no DDEND on a later line, so none of it is protected.`);
  }
  for (const notice of grammarNotices(inputs)) say(notice);
  if (options.preprocess) checkPreprocessable(inputs.sources);
  await runSession(setup, (session) => reduceInputs(session, job));
}
