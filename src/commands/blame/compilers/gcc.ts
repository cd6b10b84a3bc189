// gcc lists its passes for `-fdump-passes` and its switches for `--help=optimizers`, and skips a pass for `-fdisable-…`.
import { shellQuote } from "../../../report/text.js";
import { bisect } from "../boundary.js";
import { flagsOf } from "../invocation.js";
import { singlesAmong } from "../singles.js";
import { type Bench, type Family, type Finding, isCppDriver, isGone, NO_OPTIONAL_PASS } from "./family.js";

interface Pass {
  /** Such as "tree-forwprop1". */
  readonly name: string;
  readonly isOn: boolean;
  /** So is each pass that it lies in. */
  readonly isReached: boolean;
}

const LISTED_PASS = /^( +)(\S.*?) *: +(ON|OFF)/gm;
/** These run only when gcc optimises, and yet later passes cannot do without them. */
const SCAFFOLDING = /^tree-(?:loopinit|loopdone|fix_loops)$|^rtl-(?:loop2(?:_init|_done)?|dfinit|cse1|split\d)$/;
/** These are listed as optimisations, but to turn one off changes what the program means or how it is linked. */
const MEANINGFUL =
  /^(?:short-enums|reg-struct-return|signed-zeros|trapping-math|math-errno|fp-int-builtin-inexact|(?:non-call-)?exceptions|rtti|threadsafe-statics|(?:asynchronous-)?unwind-tables|plt|semantic-interposition|wrapv(?:-pointer)?|trapv|rounding-math|signaling-nans|pack-struct|short-wchar)$/;

/** gcc lists the same for any function, so the input need not be compiled. It needs one, lest it try to link. */
function listingFor({ ask, setting }: Bench, options: readonly string[]): Promise<string> {
  const words = [setting.tool, ...flagsOf(setting), ...options, "-fno-lto -w -x c - -S -o", '"$TMPDIR/f.s"'];
  return ask(`echo 'void f(void) {}' | ${words.join(" ")}`);
}

async function passesWith(bench: Bench, extra: readonly string[]): Promise<Pass[]> {
  const listing = await listingFor(bench, [...extra, "-fdump-passes"]);
  let around: { readonly depth: number; readonly isOn: boolean }[] = [];
  return Array.from(listing.matchAll(LISTED_PASS), ([, margin = "", name = "", state]) => {
    const isOn = state === "ON";
    around = [...around.filter(({ depth }) => depth < margin.length), { depth: margin.length, isOn }];
    return { name, isOn, isReached: around.every((each) => each.isOn) };
  });
}

/** The passes that are on, and that gcc does without at `-O0`, in their order. */
async function optionalPasses(bench: Bench): Promise<string[]> {
  const [all, plain] = await Promise.all([passesWith(bench, []), passesWith(bench, ["-O0"])]);
  // What follows register allocation is listed under a pass that is off until then.
  const needed = plain.filter(({ name, isOn, isReached }) => isReached || (isOn && name.startsWith("rtl-")));
  const optional = all
    .filter(({ name, isOn }) => isOn && /^(?:tree|ipa|rtl)-/.test(name) && !SCAFFOLDING.test(name))
    .filter(({ name }) => !needed.some((other) => other.name === name));
  return optional.some(({ isReached }) => isReached) ? optional.map(({ name }) => name) : [];
}

/** The runs of one pass on trees are numbered. Among the passes on RTL, a number is part of the name. */
const shortName = (pass: string): string => pass.replace(/^tree-(.*?)\d*$/, "$1").replace(/^(?:ipa|rtl)-/, "");

async function blame(bench: Bench): Promise<Finding> {
  const [, kind, name] = /^during (\w+) pass: (.*)/m.exec(bench.crash ?? "") ?? [];
  if (name !== undefined) return { culprit: { name, where: `the ${kind} pass in which gcc says that it crashed` } };
  const passes = await optionalPasses(bench);
  if (passes.length === 0) return { reason: "no optional pass is on" };
  const disabling = (count: number): string[] => passes.slice(count).map((pass) => shellQuote(`-fdisable-${pass}`));
  const { before, after } = await bisect(async (count) => isGone(await bench.outcomeWith(disabling(count))), {
    before: -1,
    after: passes.length,
  });
  if (after === 0) return { reason: NO_OPTIONAL_PASS };
  if (before < 0) return { reason: "the command fails in another way when passes are turned off" };
  const suspects = passes.slice(before, after).reverse();
  return { culprit: { name: shortName(suspects[0] as string), where: suspects.join(", or else ") } };
}

async function switches(bench: Bench): Promise<string[]> {
  const listing = await listingFor(bench, ["-Q", "--help=optimizers"]);
  return Array.from(listing.matchAll(/^ +-f([\w-]+)\s+\[enabled\]/gm), ([, name = ""]) => name)
    .filter((name) => !MEANINGFUL.test(name))
    .map((name) => `-fno-${name}`);
}

export const GCC: Family = {
  name: "gcc",
  banner: /Free Software Foundation/,
  program: (tool) => (isCppDriver(tool) ? "g++" : tool.includes("gfortran") ? "gfortran" : "gcc"),
  level: (number) => `-O${number}`,
  switches,
  blame,
  async switchesFor(bench, { name }) {
    const countWith = async (group: readonly string[]): Promise<number> =>
      (await passesWith(bench, group)).filter((pass) => pass.isOn && shortName(pass.name) === name).length;
    const usual = await countWith([]);
    return singlesAmong(await switches(bench), async (group) => ((await countWith(group)) < usual ? "gone" : "shows"));
  },
  harness: "DejaGnu",
  explorerIds: ([major, minor], isCpp) =>
    isCpp ? [`g${major}${minor}`, "gsnapshot"] : [`cg${major}${minor}`, "cgsnapshot"],
};
