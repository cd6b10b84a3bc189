// Puts the parts of one call together. Each has its own job, and whoever needs only one is handed only that.
import { Engine } from "../engine/engine.js";
import type { Host } from "../engine/reduce.js";
import type { Lab } from "../oracles/lab.js";
import { Progress } from "../report/progress.js";
import { count } from "../report/text.js";
import { Journal } from "../store/journal.js";
import { Results } from "../store/results.js";
import { doingOf } from "./doings.js";
import { Findings } from "./findings.js";
import { callOf, homeOf, jobsOf, journalPath, type SessionOptions, type Setup } from "./setup.js";
import { siteOf } from "./site.js";

export interface Session extends Host, Lab {
  readonly options: SessionOptions;
  readonly journal: Journal;
  readonly results: Results;
  readonly progress: Progress;
  readonly findings: Findings;
  /** What is done when the call ends, however it ends. The last comes first. */
  readonly cleanups: (() => unknown)[];
}

const journalOf = (setup: Setup, resume: boolean): Journal =>
  new Journal(journalPath(homeOf(setup)), callOf(setup), resume);

function storeOf(setup: Setup, { say }: Engine, journal: Journal): Pick<Session, "journal" | "results" | "findings"> {
  const results = new Results(setup.output, homeOf(setup), journal, say);
  return { journal, results, findings: new Findings(results) };
}

export function openSession(setup: Setup): Session {
  const { options } = setup;
  const { maxRuns, timeout, resume = false } = options;
  const journal = journalOf(setup, resume);
  const progress = new Progress(doingOf);
  const say = (text: string): void => progress.say(text);
  const site = siteOf(setup, say);
  const { workers } = site;
  const onRun = (pass: string): void => progress.started(pass);
  const engine = new Engine({ jobs: jobsOf(options), workers, maxRuns, timeout, memory: journal, onRun, say });
  progress.workers = workers;
  if (journal.isResumed) say(`Resuming after ${count(journal.earlierRuns, "run")}.`);
  else if (resume) say("There is no stopped run to resume, so this one starts from the input.");
  else if (Journal.exists(journal.path)) say("Starting again, since --resume was not given.");
  return { options, engine, site, progress, cleanups: [], ...storeOf(setup, engine, journal) };
}

export async function closeSession({ progress, cleanups, site }: Session): Promise<void> {
  progress.close();
  try {
    for (const cleanup of cleanups.toReversed()) await cleanup();
  } finally {
    await site.workers?.close();
    await site.scratch.close();
  }
}

/**
 * Makes one of several reductions, each with a result and a journal of its own. It has the limits, the site and the
 * progress of the whole, and says nothing itself. One that was stopped goes on. Returns its engine, as that ended.
 */
export async function runPart(
  whole: Session,
  setup: Setup,
  work: (part: Session) => Promise<unknown>,
): Promise<Engine> {
  const { options } = setup;
  const { signal } = whole.engine;
  signal.throwIfAborted();
  const journal = journalOf(setup, Journal.isOf(journalPath(homeOf(setup)), callOf(setup)));
  const engine = new Engine({
    jobs: whole.engine.jobs,
    workers: whole.site.workers,
    maxRuns: options.maxRuns && options.maxRuns - whole.engine.runs,
    timeout: options.timeout,
    memory: journal,
    onRun: (pass) => whole.engine.countRun(pass),
  });
  const stop = (): void => engine.stop(whole.engine.stopReason ?? "interrupted");
  signal.addEventListener("abort", stop);
  let isFinished = false;
  try {
    const part = { ...whole, options, engine, ...storeOf(setup, engine, journal) };
    await engine.untilStopped(() => work(part));
    part.results.settle();
    isFinished = engine.stopReason === undefined;
  } finally {
    signal.removeEventListener("abort", stop);
    journal.close(isFinished);
  }
  return engine;
}
