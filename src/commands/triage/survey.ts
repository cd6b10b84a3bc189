// Gives each input that is new its one run.
import * as fs from "node:fs";
import type { Signature } from "../../failures/signature.js";
import { MOST_MEGABYTES } from "../../inputs/files.js";
import { extensionOf } from "../../inputs/fuzzer-folder.js";
import { realPath } from "../../inputs/paths.js";
import { FIRST_RUN_SECONDS } from "../../oracles/subject.js";
import { reasonOf } from "../../report/errors.js";
import { count, duration } from "../../report/text.js";
import type { Session } from "../../session/session.js";
import { digest } from "../../text/digest.js";
import { onDisk, STRAY_BYTE } from "../../text/file-names.js";
import type { OutputFile } from "../../text/source.js";
import type { Examiner } from "./examiner.js";
import type { Ledger } from "./ledger.js";

export interface Input {
  /** As the user would write it. */
  readonly path: string;
  /** Where the command finds it. */
  readonly place: string;
  readonly size: number;
  /** The same for inputs that the command cannot tell apart. */
  readonly hash: string;
  readonly mode: number;
}

export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

export interface Failing extends Input {
  readonly signature: Signature;
}

/** No argument can hold a name that is not UTF-8. */
export const placeOf = (path: string): string => realPath(path).replace(STRAY_BYTE, "_");

export const fileOf = ({ path, place, mode }: Input): OutputFile => ({
  path: place,
  bytes: fs.readFileSync(onDisk(path)),
  mode,
});

export function inputAt(path: string, place = placeOf(path)): Input | Skipped {
  try {
    const { size, mode } = fs.statSync(onDisk(path));
    if (size > MOST_MEGABYTES * 2 ** 20) return { path, reason: `over the limit of ${MOST_MEGABYTES} MB` };
    const hash = digest(extensionOf(path), fs.readFileSync(onDisk(path)));
    return { path, place, size, hash, mode: (mode & 0o777) | 0o200 };
  } catch (error) {
    return { path, reason: reasonOf(error) };
  }
}

export const isInput = (found: Input | Skipped): found is Input => "hash" in found;

/** The inputs that have failed, as far as they have been run. */
export const failingAmong = (inputs: readonly Input[], ledger: Ledger): Failing[] =>
  inputs.flatMap((input) => {
    const signature = ledger.verdictOn(input.hash)?.signature;
    return signature ? [{ ...input, signature }] : [];
  });

/** Waits for all, also after one has failed, so that no run is left going. */
export async function allOf<Result>(tasks: readonly Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(tasks);
  return Promise.all(tasks);
}

/** Runs each content that has no verdict yet. The engine allots the jobs, and is handed one input for each at a time. */
export async function survey(
  { engine, progress }: Session,
  examiner: Examiner,
  ledger: Ledger,
  inputs: readonly Input[],
): Promise<void> {
  const fresh = [...new Map(inputs.map((input) => [input.hash, input])).values()].filter(
    ({ hash }) => !ledger.verdictOn(hash),
  );
  let done = 0;
  const sort = async (input: Input): Promise<void> => {
    ledger.noteVerdict(input.hash, await examiner.sort(fileOf(input)));
    done++;
  };
  const waiting = `Waiting for the first run (at most ${duration(FIRST_RUN_SECONDS)}; --timeout sets that)`;
  progress.begin(() =>
    examiner.seconds ? `Ran ${count(done, "input")} of ${fresh.length.toLocaleString("en-US")}` : waiting,
  );
  // A generator ends for all of its readers when one of them fails.
  const queue = (function* () {
    yield* fresh.slice(1);
  })();
  if (fresh[0]) await sort(fresh[0]);
  await allOf(
    Array.from({ length: engine.jobs }, async () => {
      for (const input of queue) await sort(input);
    }),
  );
}
