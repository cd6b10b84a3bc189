// With workers, no verdict counts until its worker has shown a failure that is known. The first such failure is found here.
import type { Engine } from "../../engine/engine.js";
import { onFirstFit } from "../../executors/worker/first-fit.js";
import type { Proof } from "../../executors/worker/pool.js";
import { describe, type Signature, sameFailure } from "../../failures/signature.js";
import { proofOf } from "../../oracles/proof.js";
import { EXIT, UserError } from "../../report/errors.js";
import { indent } from "../../report/text.js";
import type { Session } from "../../session/session.js";
import { bugOf, emptied, failsOnEmpty, rankOf, steadySignature } from "./bugs.js";
import type { Examiner } from "./examiner.js";
import type { Ledger } from "./ledger.js";
import { type Failing, failingAmong, fileOf, type Input } from "./survey.js";

/** An input that fails every time. */
interface Witness extends Failing {
  readonly failsOnEmpty: boolean;
}

interface Finds {
  readonly verdicts: ReadonlyMap<string, Signature | undefined>;
  /** Nothing where every input that fails is flaky. */
  readonly witness: Witness | undefined;
}

/** Runs the inputs one by one, until one fails in a way that an empty one does not. */
async function scout(examiner: Examiner, inputs: readonly Input[]): Promise<Finds> {
  const verdicts = new Map<string, Signature | undefined>();
  let witness: Witness | undefined;
  // An unfit worker may have set the time limit.
  examiner.forgetTime();
  for (const input of inputs) {
    if (verdicts.has(input.hash)) continue;
    const seen = await examiner.sort(fileOf(input));
    verdicts.set(input.hash, seen);
    if (!seen || (witness && sameFailure(witness.signature, seen))) continue;
    const signature = await steadySignature(examiner, { ...input, signature: seen });
    if (!signature) continue;
    witness = { ...input, signature, failsOnEmpty: await failsOnEmpty(examiner, { ...input, signature }) };
    if (!witness.failsOnEmpty) return { verdicts, witness };
  }
  const signatures = [...verdicts.values()];
  if (!signatures.some(Boolean)) throw new UserError("no input fails.", EXIT.noBug);
  if (!witness || witness.signature.isCrash || !signatures.every(Boolean)) return { verdicts, witness };
  throw new UserError(`the command fails on every input, as on an empty one:\n${indent(describe(witness.signature))}`);
}

/** An input that shows a bug which an earlier call has checked. */
function knownWitness(inputs: readonly Input[], ledger: Ledger): Witness | undefined {
  const { bugs } = ledger;
  const witnesses = failingAmong(inputs, ledger).flatMap((input) => {
    const bug = ledger.isFlaky(input) ? undefined : bugOf(input.signature, bugs);
    return bug ? { ...input, signature: bug.signature, failsOnEmpty: bug.failsOnEmpty } : [];
  });
  return witnesses.sort((a, b) => rankOf(a.signature) - rankOf(b.signature) || a.size - b.size)[0];
}

function proofOn(witness: Witness | undefined, engine: Engine, examiner: Examiner): Proof {
  if (!witness) return async () => undefined;
  const file = fileOf(witness);
  const refusal = "the command fails in the same way on an empty input.";
  return proofOf(engine, {
    best: () => file,
    empty: witness.failsOnEmpty ? undefined : { candidate: emptied(file), refusal },
    missOn: (candidate, signal) => examiner.missOn(candidate, witness.signature, signal),
  });
}

/** Has the workers, if there are any, prove themselves on an input that fails. */
export async function proveWorkers(
  { engine, site: { workers }, progress }: Session,
  examiner: Examiner,
  ledger: Ledger,
  inputs: readonly Input[],
): Promise<void> {
  if (!workers) return;
  const known = knownWitness(inputs, ledger);
  const open = [...failingAmong(inputs, ledger), ...inputs.filter(({ hash }) => !ledger.verdictOn(hash))];
  if (known || open.length === 0) return workers.demand(proofOn(known, engine, examiner));
  progress.begin(() => "Looking for an input that fails, to prove the workers on");
  const verdicts = await onFirstFit(workers, engine, async () => {
    const finds = await scout(examiner, open);
    workers.demand(proofOn(finds.witness, engine, examiner));
    return finds.verdicts;
  });
  for (const [hash, signature] of verdicts) ledger.noteVerdict(hash, signature);
}
