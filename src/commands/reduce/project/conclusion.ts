// Proves a project that has been reduced, and says what its sender should know of it.
import * as fs from "node:fs";
import { SLICED_LANGUAGES } from "../../../../grammars/slice/roles.js";
import { projectTop } from "../../../executors/process/places/extent.js";
import type { Run } from "../../../failures/run.js";
import type { Inputs } from "../../../inputs/files.js";
import { isInPackage, isManaged, type Package, pinOf } from "../../../inputs/packages.js";
import { ifPossible } from "../../../inputs/paths.js";
import { transcript } from "../../../oracles/explain-process.js";
import type { Lab } from "../../../oracles/lab.js";
import { holdsSecret } from "../../../report/find-secrets.js";
import { LARGEST_SHOWN, listing, shown } from "../../../report/listing.js";
import type { Summary } from "../../../report/summary.js";
import { count, shellLine } from "../../../report/text.js";
import { byteSize, type OutputFile, readableText, type Sources } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import type { Provable } from "./framing.js";
import { CUSTOMARY } from "./moves.js";
import { privacyTest } from "./parts.js";
import { proofRunner } from "./proof.js";
import type { Reads } from "./reads.js";
import { remainsOf } from "./remains.js";
import { isWithheld, projectSources, type Reproduction, stepsOf, vendoredIn } from "./result.js";

export interface Ending {
  readonly best: Candidate;
  /** It is for the user's own eyes, and has all their words on purpose. */
  readonly isSlice: boolean;
  readonly project: Reproduction;
  /** The result as it is on disk, and its folder. */
  readonly files: readonly OutputFile[];
  readonly output: string;
  readonly inputs: Inputs;
  readonly reads: Reads | undefined;
  /** The shell lines of the test, and their words. */
  readonly commands: readonly string[];
  readonly words: readonly string[];
}

const MOST_NAMED = 6;

export function namesOf(packages: readonly Package[]): string {
  const names = packages.map(({ name }) => name);
  return names.length > MOST_NAMED
    ? `${names.slice(0, MOST_NAMED).join(", ")} and ${count(names.length - MOST_NAMED, "other")}`
    : names.join(", ");
}

/** Whether the bug shows in an empty folder, and that in words. Nothing is known where no run may be made. */
async function prove(
  { engine, site }: Lab,
  test: Provable,
  ending: Ending,
): Promise<{ holds?: boolean; note: string }> {
  const run = proofRunner<Candidate>(site, ending.files, ending.project, ending.inputs.layout);
  let last: Run | undefined;
  const noted: typeof run = async (...request) => {
    last = await run(...request);
    return last;
  };
  const mayRun = !site.workers && engine.stopReason === undefined && engine.hasRunsLeft;
  const tryOnce = (): Promise<boolean> => engine.run((signal) => test.showsThrough(noted, ending.best, signal));
  const holds = mayRun ? await engine.untilStopped(tryOnce) : undefined;
  const packages =
    ending.project.setUp.requirements.length > 0 ? "your Python packages" : "only the packages that the result names";
  const where = `in an empty folder, with ${packages}`;
  if (holds === undefined) return { note: "The result was not tried in an empty folder." };
  if (holds) return { holds, note: `The bug shows ${where}.` };
  return { holds, note: `Warning: the bug does not show ${where}.\n${transcript("There the command", last as Run)}` };
}

/** A word that the tools have in their own code is theirs, whoever else uses it. */
function remainsIn(sources: Sources, { inputs, reads, words, project }: Ending): Promise<string | undefined> {
  const known = [...words, ...project.needs.map(({ name }) => name)];
  const tools = (reads?.executed ?? []).filter(isInPackage).map((path) => ifPossible(() => fs.readFileSync(path)));
  const isCommon = (word: string): boolean =>
    known.includes(word) || CUSTOMARY.test(word) || tools.some((text) => text?.includes(word));
  return remainsOf(sources, inputs, isCommon);
}

export async function concluded(lab: Lab, test: Provable, ending: Ending): Promise<Summary> {
  const { best, project, commands } = ending;
  const { holds, note } = await prove(lab, test, ending);
  const [sources, isPrivate] = [projectSources(project), privacyTest()];
  const unfit = project.needs.filter(
    (each) => isInPackage(`${each.root}/`) && (isPrivate(each) || pinOf(each) === undefined),
  );
  const withheld = best.sources.filter(isWithheld).map(({ path }) => path);
  const risky = sources
    .filter((source) => holdsSecret(readableText(source), SLICED_LANGUAGES.includes(source.language ?? "")))
    .map(({ path }) => path);
  const remains = await remainsIn(
    best.sources.filter((source) => !isWithheld(source)),
    ending,
  );
  const notes = [
    note,
    unfit.length > 0 && `Warning: the bug needs what a maintainer cannot install: ${namesOf(unfit)}.`,
    withheld.length > 0 && `Left out of the result, though the bug may need it: ${withheld.join(", ")}.`,
    risky.length > 0 && `Warning: before you send the result, look for a token or a password in ${risky.join(", ")}.`,
    remains !== undefined && !ending.isSlice && `Words of yours that the result still holds: ${remains}.`,
  ];
  const isFetchable =
    project.needs.length === 0 || (unfit.length === 0 && [project.top, projectTop(project.top)].some(isManaged));
  // Otherwise the line works in a copy of the project. That would have the installed packages in the place of vendored ones.
  const standsAlone = (holds !== false && isFetchable) || vendoredIn(best.sources).length > 0;
  const steps = [`cd ${shellLine([ending.output])}`, ...stepsOf(project, [commands.join("; ")])];
  return {
    notes: notes.filter((each) => each !== false),
    show: byteSize(sources) <= LARGEST_SHOWN ? listing(sources, true) : undefined,
    result: shown(sources),
    json: { proven: holds },
    ...(standsAlone && { reproduce: `(${steps.join(" && ")})` }),
  };
}
