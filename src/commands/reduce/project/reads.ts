// Sees what a run of the test reads, and drops the files that it never opens.

import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LOAD_RECORDER } from "../../../../grammars/javascript/load-recorder.js";
import type { Informant } from "../../../engine/task.js";
import { type Limits, sideFile } from "../../../executors/process/launch.js";
import type { Program, Runner, TestSpec } from "../../../executors/process/test-spec.js";
import type { Run } from "../../../failures/run.js";
import { signatureOf } from "../../../failures/signature.js";
import type { Inputs } from "../../../inputs/files.js";
import { ifPossible, outermost, targetOf } from "../../../inputs/paths.js";
import { inTurn } from "../../../search/compose.js";
import type { Search } from "../../../search/search.js";
import { question, topicOf } from "../../../search/topics.js";
import type { Source } from "../../../text/source.js";
import type { Candidate } from "../candidate.js";
import type { Framing } from "./framing.js";

/** What the test did with the files on one candidate. All paths are absolute. */
export interface Reads {
  readonly opened: readonly string[];
  /** The scripts that Node compiled, as against those that a tool only read. */
  readonly executed: readonly string[];
  readonly written: readonly string[];
  /** The files in the stacks that it printed, from the top. */
  readonly stack: readonly string[];
  /** One of the files that were named as the user's has raised the failure. */
  readonly isRaised?: boolean;
}

export const READS = "reads";
const READS_TOPIC = topicOf<Reads>(READS);
/** A tool may also need a file that it only lists or looks for. */
export const UNREAD_CHANCE = 0.85;
const [RECORDER, LOADED] = ["recorder", "loaded"];
const FRAME = /^\s+(?:at|❯) (?:.*? \(|async |\S+ )?(?:file:\/\/)?([^\s()]+?):\d+:\d+/gm;

const recording = (program: Program): Program => ({
  ...program,
  env: {
    ...program.env,
    NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ""} --require "${sideFile(RECORDER)}"`,
    [LOAD_RECORDER.variable]: sideFile(LOADED),
  },
  sideFiles: { [RECORDER]: LOAD_RECORDER.script, [LOADED]: "" },
});

function executedIn({ sideFiles, root = "" }: Run): string[] {
  const paths = `${sideFiles?.[LOADED] ?? ""}`
    .split("\n")
    .filter(Boolean)
    .map((url) => ifPossible(() => fileURLToPath(url)) ?? url);
  return paths.map((path) => (path.startsWith(root) ? path.slice(root.length) : path));
}

/** Runs each of the test's programs once. Nothing where the system does not tell what they open. */
export async function readsOf(
  { program, rival, requirements }: TestSpec,
  run: (program: Program, limits: Limits) => Promise<Run>,
  watched: readonly string[],
  limits: Limits,
  names: readonly string[] = [],
): Promise<Reads | undefined> {
  const runs: Run[] = [];
  for (const each of [program, rival ?? [], requirements.map((line) => ({ kind: "shell", line }) as const)].flat())
    runs.push(await run({ ...recording(each), watched }, limits));
  if (runs.some(({ opened }) => !opened)) return undefined;
  const frames = runs.flatMap(({ stderr, stdout }) => [...`${stderr}\n${stdout}`.matchAll(FRAME)]);
  return {
    opened: [...new Set(runs.flatMap(({ opened = [] }) => opened))],
    executed: [...new Set(runs.flatMap(executedIn))],
    written: runs.flatMap(({ written = [] }) => written),
    stack: frames.map(([, path = ""]) => targetOf(path)),
    isRaised: names.length > 0 && signatureOf(runs[0] as Run, { names })?.raised !== undefined,
  };
}

/** Answers with the `Reads` of a candidate in some folders. */
export const readsInformant = (
  call: TestSpec,
  run: Runner<Candidate>,
  watched: readonly string[],
  seconds: number,
): Informant<Candidate> => ({
  usesTest: true,
  async answer(candidate, signal) {
    const limits = { seconds, memory: call.maxMemory, signal };
    const reads = await readsOf(call, (program, within) => run(candidate, program, within), watched, limits);
    return READS_TOPIC.write(reads);
  },
});

/** Asks what the test reads of a candidate, and goes on with that known. */
export function* withReads(candidate: Candidate, next: (reads: Reads) => Search<Candidate>): Search<Candidate> {
  yield question(READS_TOPIC, candidate, (reads) => (reads ? next(reads) : []));
}

export const DROP_UNREAD = "drop-unread";

export function unreadTest({ opened }: Reads, base: string): (source: Source) => boolean {
  const [read, top] = [new Set(opened), targetOf(base)];
  return ({ path }) => !read.has(join(top, path));
}

/** For files that the user has named. The search starts by dropping those that the command never opens. */
export function unreadFraming(call: TestSpec, inputs: Inputs): Framing {
  const { base, paths } = inputs.layout;
  const watched = outermost([...new Set(paths.map((path) => join(path, "..")))].map(targetOf));
  function* without(from: Candidate, isUnread: (source: Source) => boolean): Search<Candidate> {
    const sources = from.sources.filter((source) => !isUnread(source));
    if (sources.length > 0)
      yield { candidate: { ...from, sources }, pass: DROP_UNREAD, chance: UNREAD_CHANCE, ifShows: () => [] };
  }
  const dropUnread = (from: Candidate): Search<Candidate> =>
    from.sources.length < 2 ? [] : withReads(from, (reads) => without(from, unreadTest(reads, base)));
  return {
    inputs,
    around: (cut) => inTurn(dropUnread, cut),
    informants: (run, seconds) => ({ [READS]: readsInformant(call, run, watched, seconds) }),
  };
}
