// Asks npm for a package's releases, and has it install them in the scratch folder.
import * as fs from "node:fs";
import { join } from "node:path";
import { projectTop } from "../../../executors/process/places/extent.js";
import { runTool } from "../../../executors/process/process.js";
import type { Scratch } from "../../../executors/process/scratch.js";
import type { Run } from "../../../failures/run.js";
import { succeeded } from "../../../failures/signature.js";
import { MANIFEST, PACKAGES } from "../../../inputs/packages.js";
import { statOf } from "../../../inputs/paths.js";
import { transcript } from "../../../oracles/explain-process.js";
import { EXIT, UserError } from "../../../report/errors.js";

const SECONDS = 600;
const SETTINGS = ".npmrc";
/** A release gets its own dependencies within its folder, and takes its peers from the project. */
const APART = ["--install-strategy=shallow", "--legacy-peer-deps", "--no-package-lock", "--no-audit", "--no-fund"];

/** Runs npm in a new folder that has the project's settings. It can write nothing else but its cache in the scratch folder. */
async function npm(scratch: Scratch, folder: string, words: readonly string[], signal: AbortSignal): Promise<Run> {
  const cache = join(scratch.path, "npm-cache");
  for (const each of [folder, cache]) fs.mkdirSync(each, { recursive: true });
  fs.writeFileSync(join(folder, MANIFEST), "{}");
  const settings = [process.cwd(), projectTop(process.cwd())].map((top) => join(top, SETTINGS)).find(statOf);
  if (settings) fs.copyFileSync(settings, join(folder, SETTINGS));
  const argv = ["npm", "--prefix", folder, "--cache", cache, "--prefer-offline", "--no-update-notifier", ...words];
  return runTool(scratch, { argv, cwd: folder, own: [folder, cache] }, { seconds: SECONDS, signal });
}

/** All releases, which npm gives in the order of their numbers. */
export async function releasesOf(scratch: Scratch, name: string, signal: AbortSignal): Promise<string[]> {
  const run = await npm(scratch, scratch.newPath("view"), ["view", "--json", "--", name, "versions"], signal);
  if (!succeeded(run))
    throw new UserError(
      `cannot list the releases of ${name}.\n${transcript("npm view", { ...run, stdout: "" })}`,
      EXIT.cannotGoOn,
    );
  return [JSON.parse(run.stdout.trim() || "[]")].flat(2);
}

/** Installs a release under `folder`. Gives the package's own folder, or npm's run if that has failed. */
export async function install(
  scratch: Scratch,
  folder: string,
  name: string,
  release: string,
  signal: AbortSignal,
): Promise<string | Run> {
  // The scripts of a release that the user never chose run only where they can harm nothing.
  const scripts = (await scratch.supervisor.ability).confinement ? [] : ["--ignore-scripts"];
  const run = await npm(scratch, folder, ["install", ...APART, ...scripts, "--", `${name}@${release}`], signal);
  return succeeded(run) ? join(folder, PACKAGES, name) : run;
}
