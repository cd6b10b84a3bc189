import { join } from "node:path";
import { projectTop } from "../../../executors/process/places/extent.js";
import { argvOf, type Program, type TestSpec } from "../../../executors/process/test-spec.js";
import { foldersAround, isWithin } from "../../../inputs/paths.js";
import type { Lab } from "../../../oracles/lab.js";
import { maskFor } from "../../../report/mask.js";
import type { Summary } from "../../../report/summary.js";
import { shellLine } from "../../../report/text.js";
import { inTurn, mapSearch } from "../../../search/compose.js";
import type { Strategy } from "../../../search/search.js";
import { toolVersions } from "../../../session/versions.js";
import { secretsOfCall } from "../../../store/call-secrets.js";
import { withPackageLine } from "../../blame/line.js";
import type { Candidate } from "../candidate.js";
import type { Job } from "../job.js";
import { allowsSlice } from "../slice.js";
import { concluded, namesOf } from "./conclusion.js";
import { firstReads } from "./first-reads.js";
import type { Framing, ProjectFraming, Provable } from "./framing.js";
import { cutManifests, isManifest, trimManifests, withoutEmptyPackages } from "./manifests.js";
import { blankFileNames, moveAllOutOfPackages, moveOutOfPackages } from "./moves.js";
import { cutPackages, offeredTo, rootsAmong } from "./needs.js";
import { type Parts, partsOf } from "./parts.js";
import { READS, type Reads, readsInformant, withReads } from "./reads.js";
import { projectFiles, type Reproduction } from "./result.js";
import { rolesOf } from "./roles.js";
import { compilersOf, setUpFor } from "./set-up.js";
import { takeIn } from "./take-in.js";
import { dropNoLongerRead, dropUnread } from "./unread.js";

const UNSEEN =
  "Warning: this system does not tell what a run reads, so no dependency is reduced, and the result names all that the project does.";

const lineOf = (program: Program): string => (program.kind === "shell" ? program.line : shellLine(argvOf(program)));

const programsOf = ({ program, rival }: TestSpec): Program[] => (rival ? [program, rival] : [program]);

export const watchedFor = ({ inputs }: Job): string[] => [projectTop(inputs.layout.base)];

/** A project whose test is a command. */
export const wholeProject = async (lab: Lab, job: Job): Promise<Framing> =>
  projectFraming(lab, job, await firstReads(lab, job, watchedFor(job)));

/** `reads` tells what the test does with the project as it is. The `given` inputs reach the test by their paths, and not from disk. */
export async function projectFraming(
  lab: Lab,
  job: Job,
  seen: Reads | undefined,
  given: readonly string[] = [],
): Promise<ProjectFraming> {
  const { engine, site } = lab;
  const { call, output } = job;
  const top = job.inputs.layout.base;
  const withGiven = (of: Reads): Reads => ({ ...of, opened: [...of.opened, ...given.map((path) => join(top, path))] });
  const reads = seen && withGiven(seen);
  const offered = offeredTo(top, job.inputs.sources);
  const declared = job.inputs.sources
    .filter(isManifest)
    .map(({ text }) => text)
    .join();
  const parts: Parts = reads
    ? partsOf(reads, top, reads.isRaised === true && allowsSlice(job))
    : { taken: [], tools: offered.filter(({ name }) => declared.includes(`"${name}"`)), failing: undefined };
  const { inputs, unread } = reads ? takeIn(job.inputs, parts.taken, reads) : { inputs: job.inputs, unread: [] };
  if (!reads && offered.length > 0) engine.say(UNSEEN);
  const needs = rootsAmong(parts.tools, [], parts.failing);
  if (needs.length > 0) engine.say(`These packages are the tools, and stay whole: ${namesOf(needs)}.`);
  if (parts.taken.length > 0)
    engine.say(`What the run reads of these is reduced with your files: ${namesOf(parts.taken)}.`);

  const commands = programsOf(call).map(lineOf);
  const words = programsOf(call).flatMap((program) => argvOf(program).flatMap((word) => word.split(/\s+/)));
  const tools = await engine.once("tools", () =>
    toolVersions(call, site.scratch, [...(reads?.executed.length ? ["node"] : []), ...compilersOf(inputs)]),
  );
  const setUp = await setUpFor(site.scratch, inputs, words);
  const mask = maskFor(secretsOfCall(output));
  const projectOf = ({ sources, needs: known = needs }: Candidate): Reproduction => ({
    sources,
    needs: known,
    top,
    setUp: setUp(sources),
  });
  const files = (candidate: Candidate, failure: string, howToSee?: string): ReturnType<typeof projectFiles> =>
    projectFiles(projectOf(candidate), { commands, failure, howToSee, tools, mask }, inputs.modes);

  const folders = [...foldersAround(job.inputs.layout.paths)].filter(
    (folder) => folder !== top && isWithin(top, folder),
  );
  const hides = ({ sources, hides: packages = [] }: Candidate): string[] => {
    const filled = foldersAround(sources.map(({ path }) => join(top, path)));
    return [...packages, ...folders.filter((folder) => !filled.has(folder))];
  };
  const conclude = (best: Candidate, test: Provable, isSlice: boolean): Promise<Summary> =>
    concluded(lab, test, {
      best,
      isSlice,
      project: projectOf(best),
      files: files(best, test.failure),
      inputs,
      reads,
      words,
      output: output.path,
      commands,
    }).then((summary) => withPackageLine(summary, call, output.path, parts.failing ?? needs[0]));

  const finish = (now: Reads): Strategy<Candidate> =>
    inTurn(
      (from) => dropNoLongerRead(from, now, top),
      (from) => cutPackages(from, now, parts, offered, top),
    );

  const { plan, drivers } = rolesOf(inputs, words, reads);
  const isRepeated = reads?.written.some((path) => isWithin(top, path)) ?? false;
  return {
    inputs,
    plan,
    control: drivers.length > 0 && !call.rival ? { drivers, line: lineOf(call.program), isRepeated } : undefined,
    around: (cut, isSlice) =>
      inTurn(
        (from) => dropUnread(from, reads && { reads, top, unread }),
        trimManifests(words),
        moveAllOutOfPackages,
        (from) => mapSearch(cut(from), withoutEmptyPackages),
        moveOutOfPackages,
        cutManifests,
        (from) => (isSlice ? [] : blankFileNames(from, [...words, ...given])),
        (from) => (offered.length > 0 ? withReads(from, (now) => finish(withGiven(now))(from)) : []),
      ),
    informants: (run, seconds) => ({ [READS]: readsInformant(call, run, watchedFor(job), seconds) }),
    result: { files, hides, conclude },
  };
}
