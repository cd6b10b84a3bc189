// From failing inputs to bugs: each is founded on the smallest input that shows it every time.
import { join } from "node:path";
import {
  commonSignature,
  isAtLimit,
  SIGNATURE_VERSION,
  type Signature,
  sameFailure,
} from "../../failures/signature.js";
import { extensionOf } from "../../inputs/fuzzer-folder.js";
import type { Audience } from "../../store/access.js";
import { replaceFiles } from "../../store/output.js";
import type { OutputFile } from "../../text/source.js";
import type { Examiner } from "./examiner.js";
import type { Bug, Ledger } from "./ledger.js";
import { allOf, type Failing, fileOf, inputAt, isInput } from "./survey.js";

/** An input that fails every other time passes this many checks once in 16. A hang's are too slow to repeat. */
const CHECKS = { usual: 4, atLimit: 1 };

export interface Sorter {
  readonly examiner: Examiner;
  readonly ledger: Ledger;
  /** The result's folder. */
  readonly folder: string;
  readonly audience: Audience;
}

export const resultOf = ({ name }: Bug, folder: string): string => join(folder, name);
export const originalOf = ({ name }: Bug, folder: string): string => join(folder, "originals", name);

export const bugOf = (signature: Signature, bugs: readonly Bug[]): Bug | undefined =>
  bugs.find((bug) => sameFailure(bug.signature, signature));

/** Crashes are wanted most, and hangs take longest. */
export const rankOf = (signature: Signature): number => (signature.isCrash ? 0 : isAtLimit(signature) ? 2 : 1);

/** The signature that covers several more runs, or nothing if the input is flaky. */
export async function steadySignature(examiner: Examiner, input: Failing): Promise<Signature | undefined> {
  const checks = isAtLimit(input.signature) ? CHECKS.atLimit : CHECKS.usual;
  const again = await allOf(Array.from({ length: checks }, () => examiner.examine(fileOf(input))));
  return again.reduce((common, seen) => common && seen && commonSignature(common, seen), input.signature);
}

export const emptied = (file: OutputFile): OutputFile => ({ ...file, bytes: Buffer.alloc(0) });

/** Whether an empty input, in the place of this one, fails alike. */
export async function failsOnEmpty(examiner: Examiner, input: Failing): Promise<boolean> {
  const onEmpty = await examiner.examine(emptied(fileOf(input)));
  return onEmpty !== undefined && sameFailure(input.signature, onEmpty);
}

async function found(sorter: Sorter, input: Failing, metIn: number | undefined): Promise<void> {
  const { examiner, ledger, folder } = sorter;
  const signature = await steadySignature(examiner, input);
  if (!signature) return ledger.noteFlaky(input);
  const file = fileOf(input);
  const isBlind = await failsOnEmpty(examiner, { ...input, signature });
  const number = ledger.bugs.length + 1;
  const name = `bug-${number}${extensionOf(input.path)}`;
  const bug = { number, signature, name, place: input.place, metIn, failsOnEmpty: isBlind, isDone: false };
  replaceFiles(
    [originalOf(bug, folder), resultOf(bug, folder)].map((path) => ({ ...file, path })),
    sorter,
  );
  ledger.noteBug({ ...bug, version: SIGNATURE_VERSION });
}

/** Adds to the ledger each bug that the inputs show and that it lacks. `metIn` is the bug in whose reduction they came up. */
export async function findBugs(sorter: Sorter, inputs: readonly Failing[], metIn?: number): Promise<void> {
  const { ledger } = sorter;
  const placed = new Set<Signature>();
  for (const input of inputs.toSorted((a, b) => rankOf(a.signature) - rankOf(b.signature) || a.size - b.size)) {
    if (placed.has(input.signature) || ledger.isFlaky(input)) continue;
    if (bugOf(input.signature, ledger.bugs)) placed.add(input.signature);
    else await found(sorter, input, metIn);
  }
}

/** Learns the signatures that an older version has stored again. A result that then shows another bug is not done. */
export async function renewBugs({ examiner, ledger, folder }: Sorter): Promise<void> {
  for (const bug of ledger.bugs.filter(({ version }) => version !== SIGNATURE_VERSION)) {
    const [original, result] = [originalOf, resultOf].map((pathOf) => inputAt(pathOf(bug, folder), bug.place));
    if (isAtLimit(bug.signature) || !original || !isInput(original)) continue;
    const first = await examiner.examine(fileOf(original));
    const signature = first && ((await steadySignature(examiner, { ...original, signature: first })) ?? first);
    if (!signature) continue;
    const seen = result && isInput(result) ? await examiner.examine(fileOf(result)) : undefined;
    const holds = seen !== undefined && sameFailure(signature, seen);
    const state = { isDone: bug.isDone && holds, failsOnEmpty: bug.failsOnEmpty && holds };
    ledger.noteBug({ ...bug, ...state, signature, version: SIGNATURE_VERSION });
  }
}
