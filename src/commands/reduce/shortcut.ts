// `npm run` and `npx` start a Node of their own before the tool. A search can do without them, where that changes nothing.
import * as fs from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Engine } from "../../engine/engine.js";
import type { Inputs } from "../../inputs/files.js";
import { fieldOf, MANIFEST, type Manifest, manifestOf, PACKAGES } from "../../inputs/packages.js";
import { ifPossible, statOf } from "../../inputs/paths.js";
import type { Oracle } from "../../search/search.js";
import { readableText } from "../../text/source.js";
import type { Candidate } from "./candidate.js";

type Words = readonly string[];

const TOOLS = join(PACKAGES, ".bin");
const NOTICE = "Candidates are run without npm, which is quicker. Your own command confirms the result.";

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

/** The oracle by way of a shortcut, if the command has one, and the original fails the same way under it. */
export async function quickOracleFor(
  engine: Engine,
  oracle: Oracle<Candidate>,
  original: Candidate,
  inputs: Inputs,
): Promise<Oracle<Candidate> | undefined> {
  const manifestIn = manifestReader(inputs);
  if (!shortcutOf(original.argv, manifestIn(original)) || !engine.hasRunsLeft) return undefined;
  const quick: Oracle<Candidate> = (candidate, signal) =>
    oracle({ ...candidate, argv: shortcutOf(candidate.argv, manifestIn(candidate)) ?? candidate.argv }, signal);
  if ((await engine.once("shortcut", () => engine.run((signal) => quick(original, signal)))) !== "shows")
    return undefined;
  engine.say(NOTICE);
  return quick;
}
