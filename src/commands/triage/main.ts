import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { eachFileRunner } from "../../executors/process/file-runner.js";
import { testSpecOf } from "../../executors/process/test-spec.js";
import { describe } from "../../failures/signature.js";
import { fuzzerInputs } from "../../inputs/fuzzer-folder.js";
import { addedLanguages } from "../../inputs/grammar-package.js";
import { programPath, realPath, statOf } from "../../inputs/paths.js";
import { EXIT, UserError } from "../../report/errors.js";
import type { Summary } from "../../report/summary.js";
import { indent, terminalSafe } from "../../report/text.js";
import { type Triage, triageIndex, triagePage, triageSummary, triageText } from "../../report/triage.js";
import { runSession } from "../../session/run.js";
import { audienceOf } from "../../store/access.js";
import { folderOutput, replaceFiles } from "../../store/output.js";
import type { ReduceOptions } from "../reduce/job.js";
import { bugOf, findBugs, renewBugs } from "./bugs.js";
import { Examiner } from "./examiner.js";
import { Ledger } from "./ledger.js";
import { reduceBugs } from "./reduce-bugs.js";
import { proveWorkers } from "./scout.js";
import { failingAmong, type Input, inputAt, isInput, type Skipped, survey } from "./survey.js";
import { tally } from "./tally.js";

const DEFAULT_FOLDER = "triaged";
const INDEX = "index.txt";
/** What stands for the input in the command line of AFL++. */
const AFL_PLACEHOLDER = /(?<=^|=)@@$/;

/** Differs once a program that the command names is built anew, since its places and its bugs are then others. */
function buildOf([tool = "", ...words]: readonly string[]): string[] {
  const programs = [programPath(tool), ...words.filter(statOf).map((word) => programPath(realPath(word)))];
  return programs.flatMap((path) => (path ? `${statOf(path)?.size} ${statOf(path)?.mtimeMs}` : []));
}

/** A command that turns every input down alike, and an empty one too, has most likely not read any. */
function checkCommand(inputs: readonly Input[], ledger: Ledger): void {
  const [bug, ...others] = ledger.bugs;
  if (!bug?.failsOnEmpty || bug.signature.isCrash || others.length > 0) return;
  if (failingAmong(inputs, ledger).filter(({ signature }) => bugOf(signature, [bug])).length < inputs.length) return;
  throw new UserError(
    `the command fails in the same way on every input, and on an empty one:\n${indent(describe(bug.signature))}\n` +
      "Check the command, and that it reads the input: {} stands for it.",
  );
}

const summaryOf = (triage: Triage): Summary => ({
  print: triageText(triage) || undefined,
  json: { ...triage, originalSize: undefined, flaky: triage.flaky.length > 0, flakyInputs: triage.flaky },
  views: {
    text: (account) => triageSummary(triage, account),
    page: (account, mask) => triagePage(triage, account, mask, (path) => fs.readFileSync(path, "utf8")),
  },
});

/** `coppice triage`. */
export async function triageFolder(named: string, words: readonly string[], options: ReduceOptions): Promise<void> {
  // A package that cannot be used is refused before any input is run.
  await addedLanguages(options);
  const top = realPath(named);
  if (!statOf(top)?.isDirectory()) {
    throw new UserError(
      statOf(top)
        ? `${named} is not a folder. To reduce one file: coppice FILE -- COMMAND`
        : `cannot read ${named}: no such folder`,
    );
  }
  const command = words.map((word, index) =>
    index > 0 && word && realPath(word) === top ? "{}" : word.replace(AFL_PLACEHOLDER, "{}"),
  );
  const call = testSpecOf(options, command);
  const folder = options.output ?? DEFAULT_FOLDER;
  const own = [folder, options.report ?? []].flat().map(realPath);
  const isOwn = (path: string): boolean =>
    own.includes(path) || own.includes(path.replace(/\.\d+(?=(?:\.html?)?$)/, ""));
  const tools = new Set(command.map((word) => realPath(word.slice(word.indexOf("=") + 1))));
  const files = fuzzerInputs(top, (path) => isOwn(path) || tools.has(path));
  const output = folderOutput(folder, [top], audienceOf(files.map((inner) => join(top, inner))));
  const listed = files.map((inner) => inputAt(join(named, inner)));
  const [inputs, skipped] = [listed.filter(isInput), listed.filter((each): each is Skipped => !isInput(each))];

  // The ledger does the resuming, whether or not it is asked for.
  await runSession({ options: { ...options, resume: false }, identity: "triage", output, call }, async (session) => {
    const identity = [JSON.stringify([command, call.match?.source]), ...buildOf(command)];
    const ledger = new Ledger(
      session,
      output,
      identity,
      `${options.timeout} ${options.maxMemory}`,
      options.resume ?? false,
    );
    const folders = [...new Set([...inputs, ...ledger.bugs].map(({ place }) => dirname(place)))];
    const examiner = new Examiner(session.engine, call, eachFileRunner(session.site, folders, call));
    const sorter = { examiner, ledger, folder: output.path, audience: output.audience };

    await session.engine.untilStopped(async () => {
      await proveWorkers(session, examiner, ledger, inputs);
      await renewBugs(sorter);
      await survey(session, examiner, ledger, inputs);
      session.progress.begin(() => "Checking the smallest input of each bug");
      await findBugs(sorter, failingAmong(inputs, ledger));
      checkCommand(inputs, ledger);
      await reduceBugs({ ...sorter, session, call, options });
    });

    const triage = tally(inputs, skipped, ledger, { folder: output.path, program: call.program });
    if (options.targetSize !== undefined && ledger.bugs.some(({ isDone }) => !isDone))
      session.engine.stopReason ??= "target-size";
    if (inputs.some(({ hash }) => ledger.verdictOn(hash))) {
      replaceFiles([{ path: output.placeOf(INDEX), bytes: Buffer.from(terminalSafe(triageIndex(triage))) }], output);
      session.results.size = triage.bugs.reduce((sum, { size = 0 }) => sum + size, 0);
    }
    if (triage.bugs.length + triage.flaky.length === 0) process.exitCode = EXIT.noBug;
    return summaryOf(triage);
  });
}
