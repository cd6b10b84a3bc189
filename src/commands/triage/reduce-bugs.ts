// Reduces each bug as `coppice reduce` would, and takes up the other crashes that this meets.
import * as fs from "node:fs";
import { join } from "node:path";
import { Stopped } from "../../engine/engine.js";
import type { TestSpec } from "../../executors/process/test-spec.js";
import { quotedWords } from "../../failures/normalize.js";
import { isAtLimit } from "../../failures/signature.js";
import { filesUnder, readInputs } from "../../inputs/files.js";
import { addedLanguages } from "../../inputs/grammar-package.js";
import { statOf } from "../../inputs/paths.js";
import { HANG_SECONDS } from "../../oracles/process.js";
import { EXIT, UserError } from "../../report/errors.js";
import { runPart, type Session } from "../../session/session.js";
import { fileOutput, type Output, replaceFiles } from "../../store/output.js";
import { otherCrashesFolder } from "../../store/results.js";
import { hashOf } from "../../text/digest.js";
import { planOf, type ReduceOptions } from "../reduce/job.js";
import { reduceInputs } from "../reduce/main.js";
import { findBugs, originalOf, rankOf, resultOf, type Sorter } from "./bugs.js";
import type { Bug } from "./ledger.js";
import { type Failing, failingAmong, fileOf, inputAt, isInput } from "./survey.js";

export interface Reducer extends Sorter {
  readonly session: Session;
  readonly call: TestSpec;
  readonly options: ReduceOptions;
}

/** Beyond this many, the signatures are varying with the input, and each reduction would only meet more. */
const MOST_MET = 20;

/** Until its reduction starts, a bug's file is a copy of its original, which need not be moved aside. */
function outputOf(bug: Bug, { session, folder, audience }: Reducer): Output {
  const [path, original] = [resultOf(bug, folder), originalOf(bug, folder)];
  const output = fileOutput(path, [original], audience);
  const isCopy = (): boolean => statOf(path) !== undefined && fs.readFileSync(path).equals(fs.readFileSync(original));
  return {
    ...output,
    claim(isOurs) {
      for (const note of output.claim(isOurs || isCopy())) session.engine.say(note);
      return [];
    },
  };
}

/** Returns the bug as it then stands. */
async function reduceBug(bug: Bug, reducer: Reducer): Promise<Bug> {
  const { session, examiner, folder } = reducer;
  if (bug.failsOnEmpty) {
    replaceFiles([{ path: resultOf(bug, folder), bytes: Buffer.alloc(0) }], reducer);
    return { ...bug, isDone: true, remark: "An empty input fails in this way too." };
  }
  const timeout = isAtLimit(bug.signature) ? { timeout: examiner.seconds ?? HANG_SECONDS } : {};
  const options = { ...reducer.options, ...timeout, report: undefined };
  // `--match` has chosen the inputs. What a reduction keeps is the signature.
  const call = { ...reducer.call, match: undefined };
  try {
    const inputs = readInputs([bug.place], {
      lang: options.lang,
      added: await addedLanguages(options),
      readFrom: () => originalOf(bug, folder),
    });
    const output = outputOf(bug, reducer);
    const identity = [call.identity, hashOf(inputs.sources), planOf(options), options.lang, ...(options.grammar ?? [])];
    const part = await runPart(session, { options, identity, output }, (each) =>
      reduceInputs(each, { call, inputs, output, options, what: "its input", isPart: true }),
    );
    if (part.stopReason !== undefined && part.stopReason !== "target-size") throw new Stopped(part.stopReason);
    const { shows = 0, runs = 0 } = part.confirmed ?? {};
    const remark = part.isFlaky ? `Flaky: the result showed it in ${shows} of ${runs} runs.` : undefined;
    return { ...bug, isDone: part.stopReason === undefined, remark };
  } catch (error) {
    if (!(error instanceof UserError) || error.status === EXIT.cannotGoOn) throw error;
    return { ...bug, isDone: false, remark: `Not reduced: ${error.message.split("\n", 1)[0]}` };
  }
}

/** An exception that quotes the input is one that an edit has put there, as by cutting a name short, and no bug of the tool's. */
function isOwnError(input: Failing): boolean {
  const {
    form,
    lines: [message = ""],
  } = input.signature;
  const text = Buffer.from(fileOf(input).bytes).toString();
  return form === "uncaught exception" && quotedWords(message).some((word) => text.includes(word));
}

/** Makes bugs of the new crashes that a reduction has saved, and clears them away. */
async function takeUpCrashes(bug: Bug, reducer: Reducer): Promise<void> {
  const { examiner, ledger, folder } = reducer;
  const saved = otherCrashesFolder(resultOf(bug, folder));
  if (!statOf(saved) || ledger.bugs.filter(({ metIn }) => metIn).length >= MOST_MET) return;
  // Each lies in a numbered folder, beside a note of its signature.
  const files = filesUnder(saved).filter((inner) => inner.includes("/"));
  const inputs = files.map((inner) => inputAt(join(saved, inner), bug.place)).filter(isInput);
  for (const input of inputs) ledger.noteVerdict(input.hash, await examiner.examine(fileOf(input)));
  await findBugs(
    reducer,
    failingAmong(inputs, ledger).filter((input) => !isOwnError(input)),
    bug.number,
  );
  fs.rmSync(saved, { recursive: true });
}

/** Reduces every bug that is not done, or whose file has gone. Each gets all the jobs in its turn. */
export async function reduceBugs(reducer: Reducer): Promise<void> {
  const { session, ledger, folder } = reducer;
  const tried = new Set<number>();
  const next = (): Bug | undefined =>
    ledger.bugs.filter(({ number }) => !tried.has(number)).sort((a, b) => rankOf(a.signature) - rankOf(b.signature))[0];
  for (let bug = next(); bug; bug = next()) {
    const { number } = bug;
    tried.add(number);
    session.progress.begin(() => `Bug ${number} of ${ledger.bugs.length}`);
    if (!bug.isDone || !statOf(resultOf(bug, folder))) {
      ledger.noteBug({ ...bug, isDone: false });
      ledger.noteBug(await reduceBug(bug, reducer));
    }
    await takeUpCrashes(bug, reducer);
  }
}
