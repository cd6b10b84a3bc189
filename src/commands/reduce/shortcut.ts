// `npm run` and `npx` start a Node of their own before the tool, and Node compiles the tool anew in each run. A search can
// do without both, where that changes nothing.
import * as fs from "node:fs";
import module from "node:module";
import { join, relative, resolve } from "node:path";
import type { Scratch } from "../../executors/process/scratch.js";
import type { Inputs } from "../../inputs/files.js";
import { fieldOf, MANIFEST, type Manifest, manifestOf, PACKAGES } from "../../inputs/packages.js";
import { ifPossible, statOf } from "../../inputs/paths.js";
import type { Lab } from "../../oracles/lab.js";
import type { Oracle } from "../../search/search.js";
import { readableText } from "../../text/source.js";
import type { Candidate } from "./candidate.js";

type Words = readonly string[];

const TOOLS = join(PACKAGES, ".bin");
/** Node has it from 22.8 on. The tool is taken to run under the Node that Coppice does. */
const HAS_COMPILE_CACHE = "enableCompileCache" in module;

/** A quicker way to run a candidate. */
interface Shortcut {
  /** How the candidates are run, for the user. */
  readonly manner: string;
  readonly take: (candidate: Candidate) => Candidate;
  /** How many runs of the original prove it. A cache is empty in the first. */
  readonly proofs: number;
}

/** A shell line with more words after it, which finds the project's tools as it would under npm. */
const inShell = (line: string, more: Words): Words => [
  "/bin/sh",
  "-c",
  `PATH="$PWD/${TOOLS}:$PATH"; ${line}${more.length > 0 ? ' "$@"' : ""}`,
  "sh",
  ...more,
];

/** The words that do the work of `npm test`, `npm run NAME` or `npx TOOL`. Nothing where npm has a part in that work. */
export function shortcutOf([program, first = "", ...rest]: Words, manifest: Manifest): Words | undefined {
  if (program === "npx") return statOf(join(TOOLS, first))?.isFile() ? inShell("exec", [first, ...rest]) : undefined;
  const isRun = first === "run" || first === "run-script";
  if (program !== "npm" || !(isRun || first === "test")) return undefined;
  const [name, dashes = "--", ...more] = isRun ? rest : [first, ...rest];
  const { [`${name}`]: line, [`pre${name}`]: before, [`post${name}`]: after } = fieldOf(manifest, "scripts");
  const isPlain = typeof line === "string" && !line.includes("npm_") && !before && !after && dashes === "--";
  return isPlain ? inShell(line, more) : undefined;
}

/** Gives the manifest of the current folder as a candidate's run finds it. */
function manifestReader({ layout, sources }: Inputs): (candidate: Candidate) => Manifest {
  const own = relative(layout.base, resolve(MANIFEST));
  const onDisk = sources.some(({ path }) => path === own) ? "" : ifPossible(() => fs.readFileSync(MANIFEST, "utf8"));
  return (candidate) => {
    const source = candidate.sources.find(({ path }) => path === own);
    return manifestOf(source ? readableText(source) : (onDisk ?? ""));
  };
}

/** The shortcuts that a command may have, the quickest first. */
function shortcutsFor(original: Candidate, inputs: Inputs, scratch: Scratch): Shortcut[] {
  const manifestIn = manifestReader(inputs);
  const withoutNpm = (candidate: Candidate): Candidate => ({
    ...candidate,
    argv: shortcutOf(candidate.argv, manifestIn(candidate)) ?? candidate.argv,
  });
  const skipsNpm = withoutNpm(original).argv !== original.argv;
  const plain = skipsNpm ? [{ manner: "without npm", take: withoutNpm, proofs: 1 }] : [];
  const usesPackages = statOf(PACKAGES)?.isDirectory() || original.argv.some((word) => word.includes(PACKAGES));
  if (!HAS_COMPILE_CACHE || !usesPackages || original.argv.length === 0) return plain;
  const compileCache = scratch.newPath("compile-cache");
  fs.mkdirSync(compileCache);
  const manner = [...plain.map((each) => each.manner), "with Node's compile cache"].join(" and ");
  return [{ manner, take: (candidate) => ({ ...withoutNpm(candidate), compileCache }), proofs: 2 }, ...plain];
}

/** The oracle by way of a shortcut, if the command has one, and the original fails the same way under it. */
export async function quickOracleFor(
  { engine, site }: Lab,
  oracle: Oracle<Candidate>,
  original: Candidate,
  inputs: Inputs,
): Promise<Oracle<Candidate> | undefined> {
  for (const { manner, take, proofs } of shortcutsFor(original, inputs, site.scratch)) {
    const quick: Oracle<Candidate> = (candidate, signal) => oracle(take(candidate), signal);
    const holds = async (left: number): Promise<boolean> =>
      left === 0 ||
      (engine.hasRunsLeft && (await engine.run((signal) => quick(original, signal))) === "shows" && holds(left - 1));
    if (!engine.hasRunsLeft || !(await engine.once(`shortcut ${manner}`, () => holds(proofs)))) continue;
    engine.say(`Candidates are run ${manner}, which is quicker. Your own command confirms the result.`);
    return quick;
  }
  return undefined;
}
