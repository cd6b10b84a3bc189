// One reduction from start to end: the search, the checks of the test around it, and going on from an earlier call.
import type { Outcome, Question, Trial } from "../search/search.js";
import { digest } from "../text/digest.js";
import type { OutputFile } from "../text/source.js";
import { Cache } from "./cache.js";
import { drive } from "./drive.js";
import { type Engine, Stopped } from "./engine.js";
import { Flakiness } from "./flaky.js";
import { SideChecks } from "./side-checks.js";
import type { Task } from "./task.js";
import { type Gains, type Known, type ResultStore, Trail } from "./trail.js";

/** An engine, with the places where its results are kept and shown. */
export interface Host {
  readonly engine: Engine;
  readonly results: ResultStore;
  readonly progress: Gains;
  readonly options: { readonly targetSize?: number; readonly maxTime?: number };
}

/** The best is run again the first time that this many candidates in a row are rejected. */
const LONG_STREAKS = [12, 20, 30];
/** A search under a flaky test is started over at most this often. */
const MOST_RESTARTS = 5;
/** The name in the profile of what an earlier call gained. */
const RESUMED = "resumed";

/** A replay needs a run that the earlier call did not make, so that call searched another way. */
class Diverged extends Error {}

/** The user has made the result smaller than the search has. */
class Overtaken extends Error {}

class Reduction<Candidate> {
  readonly trail: Trail<Candidate>;
  private readonly cache: Cache<Candidate>;
  private readonly flakiness: Flakiness<Candidate>;
  private readonly longStreaks = new Set(LONG_STREAKS);
  private readonly known = new WeakMap<Trial<Candidate>, Known<Candidate>>();
  /** The paths that a result may have. */
  private readonly paths: readonly string[];
  private readonly refusedEdits = new Set<string>();

  constructor(
    private readonly host: Host,
    private readonly task: Task<Candidate>,
  ) {
    this.cache = new Cache(host.engine, task.oracle, task.quickOracle);
    this.trail = new Trail(task, host.results, host.progress);
    this.flakiness = new Flakiness(host.engine, task, this.cache, this.trail);
    this.paths = (task.restore && task.files?.(task.original).map(({ path }) => path)) ?? [];
    this.cache.assume(this.trail.original.hash);
  }

  private get hasReachedTarget(): boolean {
    return this.trail.best.size <= (this.host.options.targetSize ?? -1) && !this.host.results.isCatchingUp;
  }

  /** Nothing is saved until the test has turned down the empty candidate. */
  private async acceptsEmpty(): Promise<boolean> {
    const { trail } = this;
    const empty = this.task.empty && trail.know(this.task.empty.candidate);
    if (
      empty &&
      empty.hash !== trail.original.hash &&
      this.host.engine.hasRunsLeft &&
      (await this.flakiness.shows(empty))
    )
      return true;
    trail.saveOriginal();
    return false;
  }

  private checkReplay(key: string): void {
    if (this.host.results.isCatchingUp && !this.cache.knows(key)) throw new Diverged();
  }

  private async judge(trial: Trial<Candidate>, retries: boolean, signal: AbortSignal): Promise<Outcome> {
    const known = this.trail.know(trial.candidate);
    this.known.set(trial, known);
    if (trial.isRefused) return "unknown";
    this.checkReplay(known.hash);
    const doubt = retries ? this.flakiness.doubtOf(trial.chance) : undefined;
    const outcome = await this.cache.judge(known.candidate, known.hash, trial.pass, doubt, signal);
    return outcome === "shows" && (await trial.veto?.(signal)) ? "unknown" : outcome;
  }

  private async answer({ topic, candidate }: Question<Candidate>, signal: AbortSignal): Promise<string> {
    const informant = this.task.informants?.[topic];
    if (!informant) return "";
    const key = digest(topic, informant.identity ?? "", this.task.hash(candidate));
    this.checkReplay(key);
    const ask = (): Promise<string> => informant.answer(candidate, signal);
    return this.cache.fact(key, informant.usesTest ? () => this.host.engine.run(ask, topic, signal) : ask, signal);
  }

  /** Takes note of an outcome that counts. */
  private hear(trial: Trial<Candidate>, outcome: Outcome, isInRound: boolean): void {
    const { task, trail } = this;
    const known = this.known.get(trial) as Known<Candidate>;
    task.onOutcome?.(trial, outcome);
    if (task.hasPassingEnd && outcome !== "unknown") {
      trail.keep(trail.know((outcome === "shows" ? known : trail.best).candidate), trial.pass);
    } else if (outcome === "gone") this.flakiness.noteRejected(known, trial.chance);
    // The candidates of a round are rivals, of which the smallest is kept until they are merged.
    const isResult = isInRound ? known.size < trail.latest.size : known.hash !== trail.latest.hash;
    if (outcome !== "shows" || task.hasPassingEnd || trial.isProvisional || !isResult) return;
    this.flakiness.noteKept(known);
    trail.keep(known, trial.pass);
  }

  /**
   * Searches on. Unless it `retries`, it breaks off as soon as the test contradicts itself. It runs ahead of `veto`, but
   * no outcome counts until that has come out false.
   */
  private async searchOnce(retries: boolean, veto: Promise<boolean>): Promise<void> {
    if (this.hasReachedTarget) return;
    const { host, task } = this;
    const checks = new SideChecks();
    const isNeedless = veto.then((isVetoed) => isVetoed || this.hasReachedTarget);
    checks.add(isNeedless);

    let streak = 0;
    const onOutcome = async (trial: Trial<Candidate>, outcome: Outcome, isInRound: boolean): Promise<void> => {
      if (await isNeedless) return;
      // This comes first, since a new result would take the edit's place.
      if (!retries && !host.results.isCatchingUp && (await this.takeUpEdit())) throw new Overtaken();
      this.hear(trial, outcome, isInRound);
      if (!trial.isRefused) streak = outcome === "shows" ? 0 : streak + 1;
      if (!retries && this.longStreaks.delete(streak)) checks.add(this.flakiness.missesBest());
      if (this.hasReachedTarget || (!retries && host.engine.isFlaky)) checks.halt();
    };
    await checks.beside(async (halted) =>
      drive(task.search(this.trail.latest.candidate), {
        // A replay needs no runs, and one that ran ahead could not tell a wrong guess from another search.
        jobs: () => (host.results.isCatchingUp ? 1 : host.engine.capacity),
        roomAfter: (endings) => host.engine.roomAfter(endings),
        judge: (trial, signal) => this.judge(trial, retries, signal),
        answer: (question, signal) => this.answer(question, signal),
        prefetchesAfter: task.prefetchesAfter,
        signal: AbortSignal.any([host.engine.signal, halted]),
        onOutcome,
      }),
    );
    host.engine.signal.throwIfAborted();
    if (host.results.isCatchingUp && !checks.isHalted) throw new Diverged();
  }

  /** The candidate that some saved files are of, if the task can tell. */
  private restored(files: readonly OutputFile[] | undefined): Known<Candidate> | undefined {
    return files && this.task.restore && this.trail.know(this.task.restore(files));
  }

  private async holds(known: Known<Candidate>): Promise<boolean> {
    return this.cache.tally(known.hash).shows > 0 || this.flakiness.shows(known);
  }

  /** Begins the search anew from the result that the earlier call saved, if that can be read and holds. */
  private async goOnFromEarlier(reason: string): Promise<boolean> {
    const { host, trail } = this;
    const files = host.results.earlier(this.paths);
    const earlier = this.restored(files);
    if (!earlier || !(await this.holds(earlier))) return false;
    host.results.startAnew(files);
    host.engine.say(`${reason} Going on from its result.`);
    trail.keep(earlier, RESUMED);
    return true;
  }

  /** Begins the search anew from a result that the user has made smaller by hand, if it still shows the bug. */
  private async takeUpEdit(): Promise<boolean> {
    const { host, task, trail } = this;
    const files = task.restore && host.results.edited(this.paths);
    const edited = this.restored(files);
    if (!edited || edited.size >= (host.results.size ?? 0) || this.refusedEdits.has(edited.hash)) return false;
    if (!(await this.holds(edited))) {
      this.refusedEdits.add(edited.hash);
      host.engine.say("Your edit of the result does not show the bug.");
      return false;
    }
    host.results.startAnew(files);
    host.engine.say("Going on from your edit of the result.");
    trail.keep(edited, RESUMED);
    return true;
  }

  /** Spares a resumed call as much of its replay as it can, or should. */
  private async skipAhead(): Promise<void> {
    const { results, engine } = this.host;
    if (!results.isCatchingUp || (await this.takeUpEdit())) return;
    // Only a replay brings back the evidence on a flaky test.
    if (
      results.isFarBehind &&
      !engine.isFlaky &&
      (await this.goOnFromEarlier("The stopped run is too long to replay."))
    )
      return;
    const start = this.restored(results.start);
    if (!start || !(await this.holds(start))) return;
    results.skipToStart();
    this.trail.keep(start, RESUMED);
  }

  private async search(retries: boolean, veto = Promise.resolve(false)): Promise<void> {
    for (;;) {
      try {
        return await this.searchOnce(retries, veto);
      } catch (error) {
        if (error instanceof Overtaken) continue;
        if (!(error instanceof Diverged)) throw error;
        if (await this.goOnFromEarlier("The stopped run searched in another order.")) continue;
        this.host.results.startAnew(undefined);
        this.trail.save();
      }
    }
  }

  private async searchFlaky(): Promise<void> {
    const { flakiness, trail } = this;
    const { shows, runs } = await flakiness.measureRate();
    this.host.engine.say(
      `The test does not always give the same answer, so Coppice will retry where it pays. The input showed the bug in ${shows} of ${runs} runs.`,
    );
    await flakiness.goBack();
    for (let restarts = 0; restarts < MOST_RESTARTS; restarts++) {
      // A search learns from each answer, so a wrong one can leave it in a corner that no retry gets it out of.
      // Started over, it takes the path that a steady test would give, and the runs so far still count.
      if (!this.task.hasPassingEnd && trail.results.length > 0) [trail.standing, trail.results] = [trail.best, []];
      await this.search(true);
      if (!(await flakiness.goBack())) break;
    }
    if (trail.best !== trail.latest && !this.hasReachedTarget) {
      [trail.results, trail.standing] = [[trail.best], trail.latest];
      await this.search(true);
      await flakiness.goBack();
    }
    await flakiness.confirmBest();
  }

  /** Lays out the result of a search that a limit has stopped, if the bug still shows then. */
  async layOut(): Promise<void> {
    const { host, task, trail } = this;
    if (!task.layOut || trail.best === trail.original || host.results.isCatchingUp) return;
    const laidOut = trail.know(task.layOut(trail.best.candidate));
    if (laidOut.hash === trail.best.hash) return;
    // The cache is passed by, so that a resumed call finds the journal as the search left it.
    if ((await host.engine.run((signal) => task.oracle(laidOut.candidate, signal))) === "shows") trail.touchUp(laidOut);
  }

  async run(): Promise<void> {
    const { host, task, trail, flakiness } = this;
    try {
      await this.skipAhead();
      const acceptsEmpty = this.acceptsEmpty();
      if (!host.engine.isFlaky) await this.search(false, acceptsEmpty);
      if ((await acceptsEmpty) && task.empty) await flakiness.refuseUselessTest(task.empty);
    } catch (error) {
      if (error instanceof Stopped) trail.saveOriginal();
      throw error;
    }
    trail.saveOriginal();
    if (!host.engine.isFlaky) host.engine.isFlaky = !(await flakiness.isSteady());
    if (host.engine.isFlaky) await this.searchFlaky();
    host.engine.confirmed = this.cache.tally(trail.best.hash);
    if (this.hasReachedTarget) host.engine.stopReason = "target-size";
  }
}

/** Reduces, with the result saved at every moment, and returns the best candidate, also after a stop. */
export async function reduce<Candidate>(host: Host, task: Task<Candidate>): Promise<Candidate> {
  if (host.engine.stopReason && host.results.size !== undefined) return task.original;
  host.progress.unit = task.unit ?? "byte";
  const reduction = new Reduction(host, task);
  const { engine, options } = host;
  try {
    await (task.layOut ? engine.sparingOneRun(options.maxTime, () => reduction.run()) : reduction.run());
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    engine.stopReason ??= error.reason;
    if (!engine.signal.aborted) await engine.untilStopped(() => reduction.layOut());
  }
  return reduction.trail.best.candidate;
}
