// The questions about a compiler's bug, in the order of their worth.
import type { Outcome } from "../../search/search.js";
import type { Compiler } from "./compilers/index.js";
import { atLowestLevel, withFewestFlags } from "./flags.js";
import { flagsOf, type Invocation, type Setting } from "./invocation.js";
import { type IrBench, irBefore } from "./ir.js";
import { showsIn, together } from "./judging.js";
import { singlesAmong } from "./singles.js";
import { type Trial, type Trials, withText } from "./trials.js";
import type { Verdict } from "./verdict.js";
import { otherCompilers, type Version } from "./versions.js";

export interface Inquiry {
  readonly trials: Trials;
  /** The compiler's calls in the command that fails, and in the first command of `--compare`. */
  readonly invocation: Invocation;
  readonly right: Invocation | undefined;
  readonly isWrongCode: boolean;
  /** The compilers that the user has named. */
  readonly named: readonly string[];
  /** The folder of the IR, as shell code. */
  readonly folder: string;
  readonly begin: (stage: string) => void;
}

/** A flag that both commands have goes from both, since to drop `-DN=1` from one would make them differ for no fault. */
function rightLineFor({ invocation, right }: Inquiry, { flags }: Setting): string | undefined {
  const isKept = (flag: string): boolean => flags.includes(flag) || !invocation.given.flags.includes(flag);
  return right?.lineFor({ ...right.given, flags: right.given.flags.filter(isKept) });
}

export function trialOf(inquiry: Inquiry, setting: Setting, extra: readonly string[] = []): Trial {
  const { invocation, right } = inquiry;
  const line = rightLineFor(inquiry, setting);
  return {
    right: line === undefined ? undefined : right?.programFor(line),
    wrong: invocation.programFor(invocation.lineFor(setting, extra)),
  };
}

/** The commands with a setting, as shell lines. */
export const linesFor = (inquiry: Inquiry, setting: Setting): string[] =>
  [rightLineFor(inquiry, setting) ?? [], inquiry.invocation.lineFor(setting)].flat();

function benchOf(inquiry: Inquiry, setting: Setting): IrBench {
  const { trials, invocation } = inquiry;
  const { first, ask, outputOf, textOf } = trials;
  return {
    invocation,
    setting,
    crash: first.crash === undefined ? undefined : first.stderr,
    ask,
    outputOf,
    textOf,
    outcomeWith: async (extra) => (await trials.reply(trialOf(inquiry, setting, extra))).outcome,
    outcomeOf: (line, text = "") => trials.looseOutcome({ ...trialOf(inquiry, setting), wrong: withText(line, text) }),
  };
}

/** A version is cleared only if it passes with the user's own flags too, since it may need a higher level. */
async function versionOf(inquiry: Inquiry, fewest: Setting, compiler: Compiler): Promise<Version> {
  const { trials, invocation } = inquiry;
  const trialWith = (setting: Setting): Trial => trialOf(inquiry, { ...setting, tool: compiler.tool });
  const outcome = await trials.looseOutcome(trialWith(fewest));
  const asGiven = outcome === "shows" ? outcome : await trials.looseOutcome(trialWith(invocation.given));
  if (asGiven === "shows")
    return {
      compiler,
      shows: true,
      remark: outcome === "shows" ? undefined : `with ${flagsOf(invocation.given).join(" ")}`,
    };
  const remark =
    outcome === "unknown"
      ? ((await trials.reply(trialWith(fewest))).complaint ?? "it prints something else")
      : undefined;
  return { compiler, shows: showsIn(outcome), remark };
}

async function findFlags(inquiry: Inquiry, verdict: Verdict): Promise<void> {
  const { trials, right, isWrongCode } = inquiry;
  const isRight = ({ tool, level, flags }: Setting): boolean =>
    tool === right?.given.tool &&
    (level === right.given.level || (right.given.level === undefined && level?.endsWith("0") === true)) &&
    flags.join() === right.given.flags.join();
  const judge = async (setting: Setting): Promise<Outcome> =>
    isRight(setting) ? "gone" : (await trials.reply(trialOf(inquiry, setting))).outcome;
  verdict.setting = await atLowestLevel(verdict.setting, verdict.compiler.family, judge);
  verdict.setting = await withFewestFlags(verdict.setting, isWrongCode, judge);
  verdict.isMinimal = true;
}

async function askAll(inquiry: Inquiry, verdict: Verdict): Promise<void> {
  const { trials, begin } = inquiry;
  const { compiler } = verdict;
  const { family } = compiler;
  begin("flags");
  await findFlags(inquiry, verdict);
  const bench = benchOf(inquiry, verdict.setting);

  begin("pass");
  verdict.finding = family
    ? await family.blame(bench)
    : { reason: `${compiler.tool} has no switches for its passes that Coppice knows, as gcc, clang and rustc have` };
  const { culprit } = verdict.finding;
  begin("IR");
  if (culprit && family?.frontend) verdict.ir = await irBefore(bench, family.frontend, culprit, inquiry.folder);

  begin("versions");
  const others = await otherCompilers(compiler, inquiry.named, trials.ask);
  await together(others.map(async (other) => verdict.versions.push(await versionOf(inquiry, verdict.setting, other))));

  begin("switches");
  if (!family) return;
  // The pass's own switch is the likeliest cure. Without it, one run often clears all the others.
  const [all, likely] = [await family.switches(bench), culprit ? await family.switchesFor(bench, culprit) : []];
  for (const group of [likely, all.filter((each) => !likely.includes(each))])
    await singlesAmong(group, bench.outcomeWith, (cure) => verdict.cures.push(cure));
  verdict.areCuresComplete = true;
}

/** A bisection that a flaky bug has misled ends on a run that missed it, so that is the one to repeat. */
const REPEATED = ["pass", "pass", "versions", "switches"];

/** Fills in the verdict that `start` gives, and a second one if the first was misled. */
export async function inquire(inquiry: Inquiry, start: () => Verdict): Promise<void> {
  await askAll(inquiry, start());
  inquiry.begin("flakiness");
  if (await inquiry.trials.turnsOutFlaky(REPEATED)) await askAll(inquiry, start());
}
