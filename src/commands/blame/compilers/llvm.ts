// Under `-opt-bisect-limit`, LLVM numbers each run of an optional pass, and skips those beyond the limit.
import { basename, extname } from "node:path";
import { shellQuote } from "../../../report/text.js";
import { bisect } from "../boundary.js";
import { flagsOf, plain } from "../invocation.js";
import { type Bench, type Family, type Finding, type Frontend, isGone, NO_OPTIONAL_PASS } from "./family.js";

const RUNNING = /^BISECT: running pass \((\d+)\) (.*?) on (.*)/m;
/** Code generation has the older pass manager, which words its lines so. */
const OLDER_WORDING = /^(?:function|module|SCC|basic block) \(|^loop(?: |$)/;

/** The line that compiles one unit alone, with the bench's flags. */
export function unitLine({ setting, invocation }: Bench, unit: string, extra: readonly string[]): string {
  const reading = invocation.modes.filter((mode) => /^-(?:x|cc1|-crate-type)/.test(mode));
  return [setting.tool, ...reading, ...flagsOf(setting), unit, ...extra].join(" ");
}

/** The start of the paths of what is made of a unit. `folder` is shell code. */
export const stemOf = (folder: string, unit: string): string =>
  `${folder}/${shellQuote(basename(plain(unit), extname(plain(unit))).replace(/^-$/, "input"))}`;

/** The command, with other words in a unit's place. They name no source, so no `-x` may say that they do. */
export const lineWith = (
  { invocation, setting }: Bench,
  unit: string,
  words: string,
  extra: readonly string[] = [],
): string => invocation.lineFor(setting, extra, (word) => (word === unit ? words : word.startsWith("-x") ? "" : word));

/** The last pass that runs on a unit under a limit. */
async function lastPass(bench: Bench, { limit, compiling }: Frontend, unit: string, passes: number) {
  const line = unitLine(bench, unit, [...limit(passes), ...compiling(bench)]);
  const said = await bench.outputOf(`${line} 2>&1 | grep -a '^BISECT: running' | tail -n 1`);
  const [, number = "0", name = "", target = ""] = RUNNING.exec(said) ?? [];
  return { number: Number(number), name, target, unit };
}

/** Each unit has a count of its own. The one to blame is that without whose last pass the bug goes. */
async function unitAt(bench: Bench, { limit }: Frontend, number: number): Promise<string | undefined> {
  const { units } = bench.invocation;
  for (const unit of units.slice(0, -1)) {
    const assembly = `${stemOf('"$TMPDIR"', unit)}.s`;
    const spared = unitLine(bench, unit, [...limit(number - 1), "-S", "-o", assembly]);
    if ((await bench.outcomeOf(`${spared} && ${lineWith(bench, unit, assembly, limit(number))}`)) === "gone")
      return unit;
  }
  return units.at(-1);
}

async function blame(bench: Bench, frontend: Frontend): Promise<Finding> {
  const { limit } = frontend;
  if (bench.invocation.units.length === 0) return { reason: "the command names no source file" };
  let total = 0;
  for (const unit of bench.invocation.units)
    total = Math.max(total, (await lastPass(bench, frontend, unit, -1)).number);
  if (total === 0) return { reason: "no optional pass runs before the failure" };
  // A compiler that crashes does so in the last pass that it starts, as a rule.
  const guess = bench.crash === undefined ? undefined : total - 1;
  const sideOf = async (passes: number): Promise<boolean | undefined> => isGone(await bench.outcomeWith(limit(passes)));
  const { before, after } = await bisect(sideOf, { before: -1, after: total + 1 }, { guess });
  if (after === 0) return { reason: NO_OPTIONAL_PASS };
  if (before < 0 || after > total) return { reason: `the bug does not show alike with ${limit(total).join(" ")}` };
  const unit = (await unitAt(bench, frontend, after)) as string;
  const { name, target } = await lastPass(bench, frontend, unit, after);
  const doubt = after - before > 1 ? `, or else an earlier one from number ${before + 1} on` : "";
  return {
    culprit: {
      name,
      where: `number ${after} under -opt-bisect-limit, on ${target}${doubt}`,
      step: { number: after, unit, isInBackEnd: OLDER_WORDING.test(target) },
    },
  };
}

/** What two spellings of a pass share, such as `LoopVectorizePass` and `loop-vectorize`. */
export const gistOf = (pass: string): string =>
  pass
    .replace(/<.*|Pass$/, "")
    .replace(/\W/g, "")
    .toLowerCase();

/** The part of a family that follows from LLVM. `byPass` has the switch of each pass that has one, by its gist. */
export const llvmFamily = (
  frontend: Frontend,
  byPass: Readonly<Record<string, string>>,
): Pick<Family, "frontend" | "blame" | "switchesFor" | "passSwitches" | "harness"> => ({
  frontend,
  blame: (bench) => blame(bench, frontend),
  switchesFor: async (_, { name }) => [byPass[gistOf(name)] ?? []].flat(),
  passSwitches: [...new Set(Object.values(byPass))],
  harness: "lit",
});
