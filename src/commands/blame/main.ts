import { fileRunner } from "../../executors/process/file-runner.js";
import {
  type Program,
  type Runner,
  type TestOptions,
  type TestSpec,
  testSpecOf,
} from "../../executors/process/test-spec.js";
import { asArgument, namesInput } from "../../executors/process/words.js";
import { filesOf, type Inputs, isOneFile, readInputs } from "../../inputs/files.js";
import { programPath } from "../../inputs/paths.js";
import { UserError } from "../../report/errors.js";
import type { Summary } from "../../report/summary.js";
import { count, shellLine, shellQuote } from "../../report/text.js";
import { runSession } from "../../session/run.js";
import type { Session } from "../../session/session.js";
import type { SessionOptions } from "../../session/setup.js";
import { folderOutput, type Output } from "../../store/output.js";
import { hashOf } from "../../text/digest.js";
import { byteSize, type OutputFile } from "../../text/source.js";
import { isInstalledOrBuilt } from "../reduce/as-they-are.js";
import type { Candidate } from "../reduce/candidate.js";
import { type Execution, executionIn, unitsOf } from "../reduce/guard/execution.js";
import { appointInspectors } from "../reduce/guard/inspect.js";
import { reportOnInput } from "../reduce/guard/notices.js";
import { ANY_COMPILER, identify } from "./compilers/index.js";
import { explorerLink } from "./explorer.js";
import { type Filing, filingOf } from "./filing.js";
import { type Inquiry, inquire, linesFor, trialOf } from "./inquiry.js";
import { byName, flagsOf, type Invocation, invocationIn } from "./invocation.js";
import { IR_FILE } from "./ir.js";
import { summaryOf } from "./sheet.js";
import { learnTrials } from "./trials.js";
import { cureNotes, fieldsOf, findingsOf, openVerdict, type Verdict } from "./verdict.js";

export interface BlameOptions extends SessionOptions, TestOptions {
  readonly compiler?: readonly string[];
}

interface Case {
  readonly call: TestSpec;
  readonly inputs: Inputs;
  readonly output: Output;
  readonly invocation: Invocation;
  readonly named: readonly string[];
  readonly what: string;
}

const DEFAULT_FOLDER = "blamed";

/** A compiler with no known name is the first program that is given an input. */
function compilerIn(program: Program, { layout }: Inputs): Invocation | undefined {
  const paths = layout.roots.map(asArgument);
  const takesInput = (argv: readonly string[]): number =>
    namesInput({ kind: "command", argv: argv.slice(1) }, layout)
      ? argv.findIndex((word) => !/^\w+=|^$/.test(word))
      : -1;
  return invocationIn(program, paths, byName(ANY_COMPILER)) ?? invocationIn(program, paths, takesInput);
}

/** An optimiser is free to break a program that has undefined behaviour, so sanitizers are asked first. */
async function warningsOn(
  { engine }: Session,
  { call, inputs }: Case,
  execution: Execution,
  run: Runner<Candidate>,
): Promise<string[]> {
  const appointed = await appointInspectors({
    engine,
    inspection: execution.inspection,
    original: { sources: inputs.sources, argv: [] },
    buildOf: () => execution.build,
    unitsOf: (candidate) => unitsOf(candidate, execution, inputs),
    run: (candidate, program, seconds, signal) => run(candidate, program, { seconds, memory: call.maxMemory, signal }),
    rightOutput: undefined,
  });
  return reportOnInput(appointed);
}

async function blame(session: Session, found: Case): Promise<Summary> {
  const { engine, site, progress, results, options } = session;
  const { call, inputs, output, invocation, named, what } = found;
  const { sources, layout } = inputs;
  const [files, run] = [filesOf(sources, inputs.modes), fileRunner(site, layout, call)];
  let stage = "";
  const trials = await learnTrials(session, { call, files, run, what, stage: () => stage });
  session.journal.start();
  results.size = byteSize(sources);

  const compiler = await identify(invocation.given.tool, trials.ask);
  const execution = trials.first.crash === undefined ? executionIn(call, inputs) : undefined;
  const inquiry: Inquiry = {
    trials,
    invocation,
    right: call.rival && compilerIn(call.program, inputs),
    isWrongCode: execution !== undefined,
    named,
    folder: shellQuote(asArgument(output.path)),
    begin(next) {
      stage = next;
      progress.begin(() => `${count(engine.runs, "run")}: ${next}`);
    },
  };
  let verdict = openVerdict(compiler, invocation.given);
  const startAnew = (): Verdict => {
    verdict = openVerdict(compiler, invocation.given);
    return verdict;
  };
  const warnings: string[] = [];
  const filing = await engine.untilStopped(async (): Promise<Filing | undefined> => {
    if (execution) warnings.push(...(await warningsOn(session, found, execution, (_, ...rest) => run(files, ...rest))));
    await inquire(inquiry, startAnew);
    if (options.report === undefined) return undefined;
    inquiry.begin("test");
    const { setting } = verdict;
    return filingOf({ inputs, compiler, invocation, setting, execution, trials, trial: trialOf(inquiry, setting) });
  });

  const ir = verdict.ir?.text === undefined ? [] : [{ path: IR_FILE, bytes: Buffer.from(verdict.ir.text) }];
  const saved: OutputFile[] = [...ir, ...(filing?.files ?? [])];
  if (saved.length > 0) results.touchUp(byteSize(sources), () => saved);
  const [irPath, testPath] = [output.placeOf(IR_FILE), filing?.files[0] && output.placeOf(filing.files[0].path)];
  const stdin =
    isOneFile(layout) && invocation.units.includes("-") ? ` <${shellLine(layout.roots.map(asArgument))}` : "";
  const source = filing?.source;
  return {
    ...summaryOf({
      title: `${execution ? "Wrong code from" : "A failure of"} ${compiler.banner ?? compiler.tool}`,
      findings: findingsOf(verdict, irPath),
      closing: filing ? [`Test:   ${testPath}, for ${filing.harness}`] : [],
      link: (mask) =>
        source &&
        explorerLink(compiler, {
          ...source,
          text: mask(source.text),
          options: mask(flagsOf(verdict.setting).join(" ")),
          executes: execution !== undefined,
        }),
    }),
    notes: [...warnings, ...cureNotes(verdict)],
    reproduce: linesFor(inquiry, verdict.setting)
      .map((line) => (stdin ? `(${line})${stdin}` : line))
      .join("\n"),
    result: [...(filing?.files ?? files)].map(({ path, bytes }) => ({ path, text: Buffer.from(bytes).toString() })),
    json: { ...fieldsOf(verdict, irPath), test: testPath, output: saved.length > 0 ? output.path : undefined },
  };
}

/** `coppice blame FILE...`. */
export async function blameCompiler(
  paths: readonly string[],
  command: readonly string[],
  options: BlameOptions,
): Promise<void> {
  const call = testSpecOf(options, command);
  const inputs = readInputs(paths, { skip: isInstalledOrBuilt });
  const invocation = compilerIn(call.rival ?? call.program, inputs);
  if (!invocation)
    throw new UserError(
      "the command calls no compiler that Coppice can see. Spell its call out, as in: -- gcc -O2 -c crash.c",
    );
  const named = options.compiler ?? [];
  const missing = options.via ? undefined : named.find((tool) => !programPath(tool));
  if (missing !== undefined) throw new UserError(`--compiler ${missing} is no program that can be run`);
  const output = folderOutput(options.output ?? DEFAULT_FOLDER, inputs.paths);
  const identity = ["blame", call.identity, hashOf(inputs.sources)];
  const what = paths.length === 1 ? (paths[0] as string) : "the input";
  await runSession({ options, identity, output, call }, (session) =>
    blame(session, { call, inputs, output, invocation, named, what }),
  );
}
