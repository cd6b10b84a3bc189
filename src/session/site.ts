// Where a call's runs are made, and what they may see and touch.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { Scratch } from "../executors/process/scratch.js";
import type { Site } from "../executors/site.js";
import { Pool } from "../executors/worker/pool.js";
import { outermost, realPath, statOf } from "../inputs/paths.js";
import { EXIT } from "../report/errors.js";
import { backupOf } from "../store/in-place.js";
import { numberedNames, writing } from "../store/output.js";
import { otherCrashesFolder } from "../store/results.js";
import { homeOf, jobsOf, journalPath, type Setup, writablePathsOf } from "./setup.js";

/** A path need not exist, since a run may be what makes it. */
function checkWritable(path: string): void {
  const check = (): unknown =>
    statOf(path) ? fs.accessSync(path, fs.constants.W_OK) : fs.mkdirSync(dirname(path), { recursive: true });
  writing(`${path}, which --writable names`, check, EXIT.wrongCall);
}

/** A tool that reads a whole folder would take the results in it for more input. */
function leavingsOf(setup: Setup): string[] {
  const { output, options } = setup;
  const home = homeOf(setup);
  const results = output?.places ? output.places.map(backupOf) : [output?.path ?? []].flat();
  const movable = [...results, options.report ?? []].flat();
  const paths = [
    ...movable,
    ...movable.flatMap((path) => numberedNames(path)),
    journalPath(home),
    otherCrashesFolder(home),
  ];
  return outermost(paths.map(realPath));
}

export function siteOf(setup: Setup, say: (text: string) => void): Site {
  const { options } = setup;
  const [prefixes, jobs, writable] = [options.via ?? [], jobsOf(options), writablePathsOf(options)];
  for (const path of writable) checkWritable(path);
  const scratch = new Scratch();
  const workers = prefixes.length > 0 ? new Pool({ prefixes, jobs, guard: scratch.guardWorker, say }) : undefined;
  const topics = new Set<string>();
  const sayOnce = (topic: string, text: string): void => {
    if (!topics.has(topic)) say(text);
    topics.add(topic);
  };
  return { scratch, workers, jobs: workers ? 1 : jobs, writable, hidden: leavingsOf(setup), sayOnce };
}
