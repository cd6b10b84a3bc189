// Reduces the project in the current folder, with its configuration and its dependencies, to one that stands alone.
import * as fs from "node:fs";
import { posix } from "node:path";
import { fileRunner, NO_INPUTS } from "../../../executors/process/file-runner.js";
import { projectTop } from "../../../executors/process/places/extent.js";
import { argvOf, type Program, type TestSpec } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import type { Inputs } from "../../../inputs/files.js";
import { fieldOf, isInPackage, isManaged, pinOf } from "../../../inputs/packages.js";
import { ifPossible } from "../../../inputs/paths.js";
import { transcript } from "../../../oracles/explain-process.js";
import type { Lab } from "../../../oracles/lab.js";
import { FIRST_RUN_SECONDS, type Test } from "../../../oracles/process.js";
import { LARGEST_SHOWN, listing, shown } from "../../../report/listing.js";
import { maskFor } from "../../../report/mask.js";
import type { Summary } from "../../../report/summary.js";
import { count, shellLine } from "../../../report/text.js";
import { inTurn, mapSearch } from "../../../search/compose.js";
import type { Search } from "../../../search/search.js";
import { toolVersions } from "../../../session/versions.js";
import { secretsOfCall } from "../../../store/call-secrets.js";
import { byteSize, type Source } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import type { Job } from "../job.js";
import type { Framing } from "./framing.js";
import { cutManifests, isManifest, manifestIn, trimManifests, withoutEmptyPackages } from "./manifests.js";
import { blankFileNames, CUSTOMARY, moveOutOfPackages } from "./moves.js";
import { cutPackages, offeredTo, rootsAmong } from "./needs.js";
import { type Parts, partsOf, privacyTest } from "./parts.js";
import { proofRunner } from "./proof.js";
import { DROP_UNREAD, READS, type Reads, readsInformant, readsOf, unreadTest, without, withReads } from "./reads.js";
import { remainsOf } from "./remains.js";
import { isWithheld, projectFiles, projectSources, type Reproduction, stepsOf, vendoredIn } from "./result.js";
import { takeIn } from "./take-in.js";

const UNSEEN =
  "Warning: this system does not tell what a run reads, so no dependency is reduced, and the result names all that the project does.";
const MOST_NAMED = 6;

const lineOf = (program: Program): string => (program.kind === "shell" ? program.line : shellLine(argvOf(program)));

const programsOf = ({ program, rival }: TestSpec): Program[] => (rival ? [program, rival] : [program]);

function namesOf(packages: Parts["taken"]): string {
  const names = packages.map(({ name }) => name);
  return names.length > MOST_NAMED
    ? `${names.slice(0, MOST_NAMED).join(", ")} and ${count(names.length - MOST_NAMED, "other")}`
    : names.join(", ");
}

/** One run on the project as it is, before anything is parsed. */
function firstReads(
  { engine, site }: Lab,
  { call, inputs: { layout } }: Job,
  watched: readonly string[],
): Promise<Reads | undefined> {
  const run = fileRunner(site, { ...NO_INPUTS, roots: layout.roots, leavings: layout.leavings }, call);
  const limits = { seconds: engine.timeout ?? FIRST_RUN_SECONDS, memory: call.maxMemory };
  const observe = (signal: AbortSignal): Promise<Reads | undefined> =>
    readsOf(call, (program, within) => run([], program, within), watched, { ...limits, signal });
  return engine.once("reads", () => engine.run(observe, READS));
}

/** The user's files that the command, a script or a tool's configuration names. They are where a tool starts. */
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

export async function wholeProject(lab: Lab, job: Job): Promise<Framing> {
  const { engine, site } = lab;
  const { call, output } = job;
  const top = job.inputs.layout.base;
  const watched = [projectTop(top)];
  const reads = await firstReads(lab, job, watched);
  const offered = offeredTo(top, job.inputs.sources);
  const declared = job.inputs.sources
    .filter(isManifest)
    .map(({ text }) => text)
    .join();
  const parts: Parts = reads
    ? partsOf(reads, top)
    : { taken: [], tools: offered.filter(({ name }) => declared.includes(`"${name}"`)), failing: undefined };
  const { inputs, unread } = reads ? takeIn(job.inputs, parts.taken, reads) : { inputs: job.inputs, unread: [] };
  if (!reads && offered.length > 0) engine.say(UNSEEN);
  const needs = rootsAmong(parts.tools, [], parts.failing);
  if (needs.length > 0) engine.say(`These packages are the tools, and stay whole: ${namesOf(needs)}.`);
  if (parts.taken.length > 0)
    engine.say(`What the run reads of these is reduced with your files: ${namesOf(parts.taken)}.`);

  const command = programsOf(call).map(lineOf).join("\n");
  const words = programsOf(call).flatMap((program) => argvOf(program).flatMap((word) => word.split(/\s+/)));
  const tools = await engine.once("tools", () =>
    toolVersions(call, site.scratch, reads?.executed.length ? ["node"] : []),
  );
  const mask = maskFor(secretsOfCall(output));
  const projectOf = ({ sources, needs: known = needs }: Candidate): Reproduction => ({ sources, needs: known, top });
  const files = (candidate: Candidate, failure: string): ReturnType<typeof projectFiles> =>
    projectFiles(projectOf(candidate), { command, failure, tools, mask }, inputs.modes);

  const isUnread = reads ? unreadTest(reads, top) : () => false;
  const isSpare = (source: Source): boolean => isUnread(source) && !isManifest(source);
  function* dropUnread(from: Candidate): Search<Candidate> {
    const bare = { ...from, hides: unread };
    yield* without(bare, (source) => isSpare(source) || isWithheld(source), DROP_UNREAD);
    yield* without(bare, isSpare, DROP_UNREAD);
    if (unread.length > 0) yield { candidate: bare, pass: DROP_UNREAD, chance: 0.9, ifShows: () => [] };
  }

  async function conclude(best: Candidate, test: Test<Candidate>): Promise<Summary> {
    const project = projectOf(best);
    const sources = projectSources(project);
    let last: Run | undefined;
    const run = proofRunner<Candidate>(site, files(best, test.failure), project, inputs.layout);
    const noted: typeof run = async (...request) => {
      last = await run(...request);
      return last;
    };
    const mayRun = !site.workers && engine.stopReason === undefined && engine.hasRunsLeft;
    const holds = mayRun
      ? await engine.untilStopped(() => engine.run((signal) => test.showsThrough(noted, best, signal)))
      : undefined;
    const vocabulary = (reads?.executed ?? [])
      .filter(isInPackage)
      .map((path) => ifPossible(() => fs.readFileSync(path)));
    const remains = remainsOf(
      sources,
      inputs.sources,
      (word) => words.includes(word) || CUSTOMARY.test(word) || vocabulary.some((text) => text?.includes(word)),
    );
    const unfit = project.needs.filter(
      (each) => privacyTest()(each) || (pinOf(each) === undefined && isInPackage(`${each.root}/`)),
    );
    const withheld = best.sources.filter(isWithheld).map(({ path }) => path);
    const notes = [
      holds === true && "The bug shows in an empty folder too, with only the packages that the result names.",
      holds === false &&
        `Warning: the bug does not show in an empty folder, with only the packages that the result names.\n${transcript("There the command", last as Run)}`,
      holds === undefined && "The result was not tried in an empty folder.",
      unfit.length > 0 && `Warning: the bug needs what a maintainer cannot install: ${namesOf(unfit)}.`,
      withheld.length > 0 && `Left out of the result, though the bug may need it: ${withheld.join(", ")}.`,
      remains !== undefined && `Words of yours that the result still holds: ${remains}.`,
    ];
    const isFetchable = project.needs.length === 0 || (unfit.length === 0 && watched.some(isManaged));
    // Otherwise the line works in a copy of the project. That would have the installed packages in the place of vendored ones.
    const standsAlone = (holds === true && isFetchable) || vendoredIn(best.sources).length > 0;
    const steps = [`cd ${shellLine([output.path])}`, ...stepsOf(project, programsOf(call).map(lineOf).join("; "))];
    return {
      notes: notes.filter((note) => note !== false),
      show: byteSize(sources) <= LARGEST_SHOWN ? listing(sources, true) : undefined,
      result: shown(sources),
      json: { proven: holds },
      ...(standsAlone && { reproduce: `(${steps.join(" && ")})` }),
    };
  }

  return {
    inputs,
    plan: {
      entries: entriesOf(inputs, words),
      fixedFiles: inputs.sources.filter(isManifest).map(({ path }) => path),
    },
    around: (cut) =>
      inTurn(
        dropUnread,
        trimManifests(words),
        (from) => mapSearch(cut(from), withoutEmptyPackages),
        moveOutOfPackages,
        cutManifests,
        (from) => blankFileNames(from, words),
        (from) => (offered.length > 0 ? withReads(from, (now) => cutPackages(from, now, parts, offered, top)) : []),
      ),
    informants: (run, seconds) => ({ [READS]: readsInformant(call, run, watched, seconds) }),
    result: { files, conclude },
  };
}
