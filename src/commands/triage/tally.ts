// The state of a triage, as the user is told it.
import { argvOf, type Program } from "../../executors/process/test-spec.js";
import { describe, type Signature } from "../../failures/signature.js";
import { statOf } from "../../inputs/paths.js";
import { shellLine, shellQuote } from "../../report/text.js";
import type { Group, Triage } from "../../report/triage.js";
import { bugOf, resultOf } from "./bugs.js";
import type { Bug, Ledger } from "./ledger.js";
import { failingAmong, type Input, type Skipped } from "./survey.js";

function reproduction(program: Program, path: string): string {
  const argv = argvOf(program, [path.replace(/^-/, "./-")]);
  const isNamed = argv.some((word, index) => word !== argvOf(program, ["{}"])[index]);
  return shellLine(argv) + (isNamed ? "" : ` <${shellQuote(path)}`);
}

const remarksOn = ({ metIn, remark, isDone, signature }: Bug): string[] =>
  [
    metIn !== undefined && `Met while bug ${metIn} was reduced.`,
    signature.isBare && "Nothing says where the tool fails, so this may be several bugs.",
    remark ?? (!isDone && "Its reduction is not finished."),
  ].filter((text) => typeof text === "string");

export function tally(
  inputs: readonly Input[],
  skipped: readonly Skipped[],
  ledger: Ledger,
  { folder, program }: { readonly folder: string; readonly program: Program },
): Triage {
  const { bugs } = ledger;
  const failing = failingAmong(inputs, ledger);
  const members = new Map<Bug | Signature, string[]>(bugs.map((bug) => [bug, []]));
  const homes = new Map<Signature, Bug | Signature>();
  for (const { path, signature } of failing.filter((input) => !ledger.isFlaky(input))) {
    const home = homes.get(signature) ?? bugOf(signature, bugs) ?? signature;
    homes.set(signature, home);
    if (!members.get(home)?.push(path)) members.set(home, [path]);
  }
  const groupOf = ([home, paths]: [Bug | Signature, string[]]): Group => {
    if (!("number" in home))
      return { signature: describe(home), inputs: paths, remarks: ["It has not been checked or reduced yet."] };
    const output = resultOf(home, folder);
    const [size, reproduce] = [statOf(output)?.size, reproduction(program, output)];
    return { signature: describe(home.signature), inputs: paths, output, size, reproduce, remarks: remarksOn(home) };
  };
  const pathsOf = (test: (input: Input) => boolean): string[] => inputs.filter(test).map(({ path }) => path);
  return {
    bugs: Array.from(members, groupOf),
    flaky: failing
      .filter((input) => ledger.isFlaky(input))
      .map(({ path, signature }) => ({ path, signature: describe(signature) })),
    passing: pathsOf(({ hash }) => ledger.verdictOn(hash) !== undefined && !ledger.verdictOn(hash)?.signature),
    skipped: [
      ...skipped,
      ...pathsOf(({ hash }) => !ledger.verdictOn(hash)).map((path) => ({ path, reason: "not run yet" })),
    ],
  };
}
