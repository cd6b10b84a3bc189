// What the first run of each program teaches about the later ones: how much they may use, where their output should go,
// and what the user ought to hear.
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run, Usage } from "../../failures/run.js";
import { isWithin, shortPath } from "../../inputs/paths.js";
import { codeOf, EXIT, UserError } from "../../report/errors.js";
import { count, oneLine } from "../../report/text.js";
import { groupBy } from "../../text/groups.js";
import type { Site } from "../site.js";
import type { Limits } from "./launch.js";
import { MACHINE_MEMORY } from "./machine.js";
import type { Program, Runner } from "./test-spec.js";

type Start = (limits: Limits) => Promise<Run>;

/** A candidate may use this many times what the original did. */
const MULTIPLE = 4;
/** And this much in any case, as long as all jobs together stay within half of the machine's memory. */
const LEAST: Usage = { memory: 2 * 2 ** 30, disk: 2 ** 30 };
/** A pipe holds 64 kB, and may be full at half of that. Node drops what does not fit when it exits. */
const SAFE_IN_A_PIPE = 2 ** 15;
/** A run that has filled the disk is ended and cleared away well within this many waits. */
const FOR_ROOM = { waits: 20, ms: 100 };
const MOST_NAMED = 3;
const READ_ONLY = /Read-only file system|\bEROFS\b/;
const REMEDY = "To let runs write to a log or a cache, give --writable PATH.";

function allowanceAfter({ usage }: Run, jobs: number): Usage {
  const share = MACHINE_MEMORY / (2 * jobs);
  const allowed = (kind: keyof Usage): number =>
    Math.max(Math.min(LEAST[kind], share), MULTIPLE * (usage?.[kind] ?? 0));
  return { memory: allowed("memory"), disk: allowed("disk") };
}

const noRoom = ({ scratch }: Site): UserError =>
  new UserError(`cannot run tests in ${scratch.path}: the disk is full. TMPDIR sets the place.`, EXIT.cannotGoOn);

/** The disk may be full for a moment, of what another job's candidate has written. */
async function whenThereIsRoom(site: Site, start: Start, limits: Limits): Promise<Run> {
  for (let waits = 0; waits < FOR_ROOM.waits; waits++) {
    try {
      return await start(limits);
    } catch (error) {
      if (codeOf(error) !== "ENOSPC") throw error;
    }
    await sleep(FOR_ROOM.ms);
  }
  throw noRoom(site);
}

/** npm writes these at each start, whatever it is asked to do. */
const NEVER_MISSED = /\/_(?:logs\/[^/]*-debug-\d+\.log|update-notifier-last-checked)$/;

function tellOf({ sayOnce }: Site, project: readonly string[], run: Run): void {
  for (const warning of run.warnings ?? []) sayOnce(warning, `Warning: ${warning}`);
  const written = (run.written ?? []).filter(
    (path) => !NEVER_MISSED.test(path) && !project.some((folder) => isWithin(folder, path)),
  );
  // A folder of logs or a cache is named once.
  const outside = groupBy(written, dirname).flatMap((paths) =>
    paths.length > MOST_NAMED ? `${dirname(paths[0] ?? "")}/` : paths,
  );
  if (outside.length > 0) {
    const named = outside.slice(0, MOST_NAMED).map((path) => oneLine(shortPath(path)));
    const more = outside.length > MOST_NAMED ? ` and ${count(outside.length - MOST_NAMED, "other")}` : "";
    const where = project.length > 0 ? "the project" : "its folder";
    sayOnce(
      "written",
      `The test wrote outside ${where}, and that was thrown away: ${named.join(", ")}${more}. ${REMEDY}`,
    );
  }
  if (READ_ONLY.test(run.stderr + run.stdout))
    sayOnce("read-only", `Warning: the test tried to write where runs may only read. ${REMEDY}`);
}

/** The runs of one program. */
class Attendant {
  #allowance: Usage | undefined;
  /** Nothing until a run has printed enough for it to matter. */
  #printsToFiles: boolean | undefined;

  constructor(
    private readonly site: Site,
    private readonly project: readonly string[],
    isOutputRead: boolean,
  ) {
    this.#printsToFiles = isOutputRead ? undefined : false;
  }

  /** A file loses nothing, unless the program opens it anew, as `>/dev/stderr` does. So both ways are compared once. */
  async #whole(start: Start, limits: Limits): Promise<Run> {
    const printsToFiles = this.#printsToFiles;
    const run = await start({ ...limits, printsToFiles });
    const { printed = 0 } = run;
    if (run.exceeded || printed < SAFE_IN_A_PIPE || printsToFiles !== undefined) return run;
    const again = await start({ ...limits, printsToFiles: true });
    const isLossless = (again.printed ?? 0) >= SAFE_IN_A_PIPE;
    this.#printsToFiles ??= isLossless;
    return isLossless ? again : run;
  }

  async run(start: Start, limits: Limits): Promise<Run> {
    const { site } = this;
    const allowance = this.#allowance;
    const run = await this.#whole((given) => whenThereIsRoom(site, start, given), { ...limits, allowance });
    if (allowance) return run;
    tellOf(site, this.project, run);
    if (run.exceeded === "disk") throw noRoom(site);
    // A loop that prints would fill the disk before it counts as a hang.
    if (run.exceeded) this.#printsToFiles = false;
    this.#allowance ??= allowanceAfter(run, site.jobs);
    return run;
  }
}

/** The same for every run of one program, whatever its arguments are cut to. A debugger or a probe makes it another. */
const nameOf = (program: Program): string =>
  JSON.stringify([program.kind === "shell" ? program.line : "", Object.keys(program.sideFiles ?? {})]);

/** Gives a runner's runs their default limits and their whole output. A write within the `project` is no news. */
export function attended<Candidate>(site: Site, project: readonly string[], run: Runner<Candidate>): Runner<Candidate> {
  const attendants = new Map<string, Attendant>();
  return (candidate, program, limits) => {
    const name = nameOf(program);
    const attendant = attendants.get(name) ?? new Attendant(site, project, program.kind !== "script");
    attendants.set(name, attendant);
    return attendant.run((given) => run(candidate, program, given), limits);
  };
}
