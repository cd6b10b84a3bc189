// Tells the search which of a project's own files are its code, its configuration and its tools.
import { join, posix } from "node:path";
import type { Inputs } from "../../../inputs/files.js";
import { fieldOf, isInPackage } from "../../../inputs/packages.js";
import { isWithin } from "../../../inputs/paths.js";
import type { Plan } from "../../../search/strategies.js";
import { failsInBuilt } from "./first-reads.js";
import { isManifest, manifestIn } from "./manifests.js";
import type { Reads } from "./reads.js";

/** The user's files that the command or an npm script names. They are where a tool starts. */
function entriesOf({ sources }: Inputs, words: readonly string[]): string[] {
  const own = sources.filter(({ path }) => !isInPackage(path));
  const scripts = own
    .filter(isManifest)
    .flatMap((source) =>
      Object.values(fieldOf(manifestIn(source), "scripts")).flatMap((line) =>
        `${line}`.split(/\s+/).map((word) => posix.join(posix.dirname(source.path), word)),
      ),
    );
  const named = new Set([...words.map((word) => posix.normalize(word)), ...scripts]);
  return own.map(({ path }) => path).filter((path) => named.has(path));
}

const NOTHING_SEEN: Reads = { opened: [], executed: [], written: [], stack: [] };

export interface Roles {
  readonly plan: Partial<Plan>;
  /** The scripts and settings that set a tool to work on the other files, and may be cut. */
  readonly drivers: readonly string[];
}

/**
 * Where the run reads files that it does not execute, those are the subject, and what it executes of the user's drives a
 * tool or is one. A shell script, or a program in which the failure lies, could be cut into printing the failure itself.
 */
export function rolesOf(inputs: Inputs, words: readonly string[], reads = NOTHING_SEEN): Roles {
  const { sources, layout } = inputs;
  const entries = entriesOf(inputs, words);
  const among = (paths: readonly string[]): string[] => {
    const all = new Set(paths);
    return sources.map(({ path }) => path).filter((path) => all.has(join(layout.base, path)));
  };
  const [executed, [failing = "/"]] = [among(reads.executed), reads.stack];
  const scripts = sources
    .filter(({ path, language }) => language === "shell" && entries.includes(path))
    .map(({ path }) => path);
  const isSubject = (path: string): boolean =>
    !executed.includes(path) && !scripts.includes(path) && !path.endsWith(".json");
  const hasSubject = among(reads.opened).some(isSubject);
  const isBuilt = failsInBuilt(reads);
  const isOwnTool = !isBuilt && executed.includes(among([failing])[0] ?? "");
  const tools = hasSubject ? [...scripts, ...(isOwnTool ? executed : [])] : [];
  const plan = {
    entries,
    fixedFiles: [...sources.filter(isManifest).map(({ path }) => path), ...tools],
    configurationFiles: hasSubject ? entries.filter((path) => executed.includes(path)) : [],
    keepsSettingsWhole: true,
    mustRun: isBuilt,
  };
  const isMade = (path: string): boolean => reads.written.some((made) => isWithin(made, join(layout.base, path)));
  const settings = among(reads.opened).filter(
    (path) =>
      !isManifest({ path }) && inputs.registry.some(({ configuration }) => configuration?.test(posix.basename(path))),
  );
  const drivers = [...new Set([...executed, ...settings])].filter((path) => !isMade(path));
  return { plan, drivers: hasSubject && !isOwnTool ? drivers : [] };
}
