import { EXIT, UserError } from "../report/errors.js";
import { count } from "../report/text.js";
import type { Attempt, Outcome, Search } from "../search/search.js";
import { CHECKS, type Session, Stopped } from "../session/session.js";
import { drive } from "./drive.js";
import { Evidence } from "./evidence.js";
import { addTallies, cautiousRate, type Doubt, missFor, type Tally } from "./odds.js";
import { SideChecks } from "./side-checks.js";
import type { Empty, Task } from "./task.js";

interface Known<Candidate> {
  readonly candidate: Candidate;
  readonly hash: string;
  readonly size: number;
}

interface Asked<Candidate> extends Known<Candidate> {
  readonly attempt: Attempt<Candidate>;
}

interface Rejected<Candidate> extends Known<Candidate> {
  readonly chance: number;
  /** The first results since then that are no larger. */
  readonly sequel: Candidate[];
}

const FLAKY_CONFIRMATIONS = 20;
const SUSPECTS = 3;
/** A search that misses the bug on a cut soon makes the same cut in smaller steps: within this many. */
const SOON = 3;
/** The best is run again the first time that this many candidates in a row are rejected. */
const LONG_STREAKS = [12, 20, 30];
/** The accepted chance of giving up a result that holds the bug. */
const PROOF_MISS = 0.002;
/** The most that earlier results, and rejected candidates, may each hold in memory, by `size`. */
const MOST_HELD = 2 ** 23;
const MOST_REJECTED = 500;

/** The input is run until the bug has shown this often, within these bounds on the runs. */
const RATE_SAMPLE = { shows: 16, least: 20, most: 60 };
const MOST_ROUNDS = 5;

const totalSize = (list: readonly Known<unknown>[]): number => list.reduce((sum, { size }) => sum + size, 0);

class Reduction<Candidate> {
  private readonly evidence: Evidence<Candidate>;
  private readonly original: Known<Candidate>;
  /** Results since the original, to go back to. */
  private trail: Known<Candidate>[] = [];
  /** The result of an earlier search. It holds the bug, and stays on disk until this search does as well. */
  private standing: Known<Candidate> | undefined;
  private readonly rejected: Rejected<Candidate>[] = [];
  /** Candidates that are sure to hold the bug. Their runs give its rate. */
  private readonly proven = new Set<string>();
  private falseAlarms = false;
  private hasBegun = false;

  private readonly longStreaks = new Set(LONG_STREAKS);

  constructor(
    private readonly session: Session,
    private readonly task: Task<Candidate>,
  ) {
    this.evidence = new Evidence(session, task.oracle);
    this.original = this.know(task.original);
    this.evidence.assume(this.original.hash);
    this.proven.add(this.original.hash);
  }

  /** Where the current search has got to. */
  private get latest(): Known<Candidate> {
    return this.trail.at(-1) ?? this.original;
  }

  get best(): Known<Candidate> {
    const { standing, latest } = this;
    return standing && standing.size < latest.size ? standing : latest;
  }

  private know(candidate: Candidate): Known<Candidate> {
    return { candidate, hash: this.task.hash(candidate), size: this.task.size(candidate) };
  }

  private async shows({ candidate, hash }: Known<Candidate>): Promise<boolean> {
    return (await this.evidence.sample(candidate, hash, CHECKS)) === "shows";
  }

  private save(): void {
    const { candidate, hash, size } = this.best;
    const { files, preview } = this.task;
    this.session.results.save(hash, size, () => files?.(candidate) ?? []);
    this.session.progress.reached(size, preview && (() => preview(candidate)));
    this.session.confirmed = undefined;
  }

  private saveOriginal(): void {
    if (!this.hasBegun) this.save();
    this.hasBegun = true;
  }

  private get hasReachedTarget(): boolean {
    return this.best.size <= (this.session.options.targetSize ?? -1) && !this.session.results.isCatchingUp;
  }

  /** The doubt that the runs of these candidates bear out. */
  private doubt(holding: Iterable<string>, miss: number, falseAlarms: boolean): Doubt {
    const pooled = Array.from(new Set(holding), (hash) => this.evidence.tally(hash)).reduce(addTallies);
    return { rate: cautiousRate(pooled), miss, falseAlarms, retriesUnknown: pooled.unknowns > 0 };
  }

  /** Nothing is saved until the test has turned down the empty candidate. */
  private async acceptsEmpty(): Promise<boolean> {
    const known = this.task.empty && this.know(this.task.empty.candidate);
    if (known && known.hash !== this.original.hash && this.session.hasRunsLeft && (await this.shows(known)))
      return true;
    this.saveOriginal();
    return false;
  }

  /** A test that has accepted the empty candidate is useless, or else it gives false alarms. */
  private async refuseUselessTest(empty: Empty<Candidate>): Promise<void> {
    const known = this.know(empty.candidate);

    // A flaky test that accepts anything says yes about as often as it does to the input.
    if (this.session.isFlaky) await this.measureRate();
    const showsAgain = async (): Promise<boolean> => !this.session.hasRunsLeft || (await this.shows(known));
    const isUseless = this.session.isFlaky
      ? await this.holds(known)
      : (await showsAgain()) && (await showsAgain()) && (await showsAgain());
    if (isUseless) throw new UserError(empty.refusal);
    this.session.isFlaky = this.falseAlarms = true;
    this.saveOriginal();
  }

  private keep(known: Known<Candidate>, pass: string): void {
    const before = this.best;
    this.trail.push(known);
    for (const { sequel, size } of this.rejected)
      if (sequel.length < SOON && known.size <= size) sequel.push(known.candidate);
    if (totalSize(this.trail) > MOST_HELD) this.trail = this.trail.filter((_, index, all) => (all.length - index) % 2);
    if (this.best === before) return;
    this.session.progress.kept(pass, before.size - this.best.size);
    this.save();
  }

  private *asking(search: Search<Candidate>): Search<Asked<Candidate>> {
    for (const attempt of search) {
      const { pass, chance, ifShows, ifGone } = attempt;
      yield {
        candidate: { ...this.know(attempt.candidate), attempt },
        pass,
        chance,
        ifShows: () => this.asking(ifShows()),
        ...(ifGone && { ifGone: () => this.asking(ifGone()) }),
      };
    }
  }

  /** Takes note of an outcome that counts. */
  private hear({ attempt, ...known }: Asked<Candidate>, outcome: Outcome): void {
    const { task } = this;
    task.onOutcome?.(attempt, outcome);
    if (task.hasPassingEnd && outcome !== "unknown") {
      this.keep(this.know((outcome === "shows" ? known : this.best).candidate), attempt.pass);
    } else if (outcome === "shows") this.keep(known, attempt.pass);
    else if (outcome === "gone" && task.covers) this.rejected.push({ ...known, chance: attempt.chance, sequel: [] });
    while (this.rejected.length > MOST_REJECTED || totalSize(this.rejected) > MOST_HELD) this.rejected.shift();
  }

  private async missesBest(): Promise<boolean> {
    if (!(await this.shows(this.best))) this.session.isFlaky = true;
    return this.session.isFlaky;
  }

  /**
   * Searches on. Unless it `retries`, it breaks off as soon as the test contradicts itself. It runs ahead of `veto`, but
   * no outcome counts until that has come out false.
   */
  private async search(retries: boolean, veto = Promise.resolve(false)): Promise<void> {
    if (this.hasReachedTarget) return;
    const { session, task } = this;
    const checks = new SideChecks();
    const isNeedless = veto.then((isVetoed) => isVetoed || this.hasReachedTarget);
    checks.add(isNeedless);

    const doubtOf = ({ chance }: Attempt<Candidate>): Doubt =>
      this.doubt([...this.proven, ...this.trail.map(({ hash }) => hash)], missFor(chance), this.falseAlarms);
    let streak = 0;
    const onOutcome = async ({ candidate }: Attempt<Asked<Candidate>>, outcome: Outcome): Promise<void> => {
      if (await isNeedless) return;
      this.hear(candidate, outcome);
      streak = outcome === "shows" ? 0 : streak + 1;
      if (!retries && this.longStreaks.delete(streak)) checks.add(this.missesBest());
      if (this.hasReachedTarget || (!retries && session.isFlaky)) checks.halt();
    };
    await checks.beside(async (halted) =>
      drive(
        this.asking(task.search(this.latest.candidate)),
        ({ candidate, hash, attempt }, signal) =>
          this.evidence.judge(candidate, hash, attempt.pass, retries ? doubtOf(attempt) : undefined, signal),
        {
          jobs: session.jobs,
          thinksAhead: task.thinksAhead,
          signal: AbortSignal.any([session.signal, halted]),
          onOutcome,
        },
      ),
    );
    session.signal.throwIfAborted();
  }

  /**
   * Looks for a contradiction, in a few runs. A bug that shows nine times in ten would pass two confirmations, so the
   * rejected candidates that should have shown it are run again too.
   */
  private async isSteady(): Promise<boolean> {
    const suspects: Known<Candidate>[] = [];
    for (const suspect of this.rejected.toSorted((a, b) => b.chance - a.chance)) {
      if (suspects.length === SUSPECTS) break;
      if (this.task.covers?.(suspect.candidate, suspect.sequel.at(-1) ?? this.best.candidate)) suspects.push(suspect);
    }
    const runs = [this.best, ...suspects].map((known) => this.shows(known));
    await Promise.allSettled(runs);
    const [best, ...others] = await Promise.all(runs);
    // The last run is alone, so that no other can sway it.
    return best === true && !others.includes(true) && (await this.shows(this.best));
  }

  /** A test that has broken, as when its tool is rebuilt, must not make a good result look like a false alarm. */
  private async checkTestWorks(): Promise<void> {
    for (let run = 0; run < RATE_SAMPLE.most; run++) if (await this.shows(this.original)) return;
    this.session.journal.add("broken");
    throw new UserError(
      `the test no longer shows the bug, even on the input (${RATE_SAMPLE.most} runs). Has something that it uses changed?`,
      EXIT.cannotGoOn,
    );
  }

  private async measureRate(): Promise<void> {
    await this.checkTestWorks();
    const needsMore = ({ shows, runs }: Tally): boolean =>
      runs < RATE_SAMPLE.least || (shows < RATE_SAMPLE.shows && runs < RATE_SAMPLE.most);
    while (needsMore(this.evidence.tally(this.original.hash))) await this.shows(this.original);
  }

  /** Whether a candidate shows the bug about as often as the input does. */
  private async holds({ candidate, hash }: Known<Candidate>): Promise<boolean> {
    if (this.proven.has(hash)) return true;
    const outcome = await this.evidence.judge(candidate, hash, CHECKS, this.doubt(this.proven, PROOF_MISS, true));
    if (outcome === "shows") this.proven.add(hash);
    return outcome === "shows";
  }

  /** If the latest result was kept on a false alarm, goes back to the last result that holds. Returns whether it had to. */
  private async goBack(): Promise<boolean> {
    if (await this.holds(this.latest)) return false;
    await this.checkTestWorks();
    this.falseAlarms = true;
    let [good, bad] = [this.trail.findLastIndex(({ hash }) => this.proven.has(hash)), this.trail.length - 1];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await this.holds(this.trail[middle] as Known<Candidate>)) good = middle;
      else bad = middle;
    }
    const lost = this.best.size;
    this.trail.length = good + 1;
    this.session.progress.gained(CHECKS, lost - this.best.size);
    this.save();
    const size = count(this.best.size, this.session.progress.unit);
    this.session.say(`The result did not hold up, so Coppice went back to the last one that does (${size}).`);
    return true;
  }

  private async searchFlaky(): Promise<void> {
    await this.measureRate();
    const { shows, runs } = this.evidence.tally(this.original.hash);
    this.session.say(
      `The test does not always give the same answer, so Coppice will retry where it pays. The input showed the bug in ${shows} of ${runs} runs.`,
    );
    await this.goBack();
    for (let round = 0; round < MOST_ROUNDS; round++) {
      // A search learns from each answer, so a wrong one can leave it in a corner that no retry gets it out of.
      // Started over, it takes the path that a steady test would give, and the runs so far still count.
      if (!this.task.hasPassingEnd && this.trail.length > 0) [this.standing, this.trail] = [this.best, []];
      await this.search(true);
      if (!(await this.goBack())) break;
    }
    if (this.best !== this.latest && !this.hasReachedTarget) {
      const [lucky, finished] = [this.best, this.latest];
      [this.trail, this.standing] = [[lucky], finished];
      await this.search(true);
      await this.goBack();
    }
    while (this.evidence.tally(this.best.hash).runs < FLAKY_CONFIRMATIONS) await this.shows(this.best);
  }

  async run(): Promise<void> {
    const { session, task } = this;
    try {
      const acceptsEmpty = this.acceptsEmpty();
      if (!session.isFlaky) await this.search(false, acceptsEmpty);
      if ((await acceptsEmpty) && task.empty) await this.refuseUselessTest(task.empty);
    } catch (error) {
      if (error instanceof Stopped) this.saveOriginal();
      throw error;
    }
    if (!session.isFlaky) session.isFlaky = !(await this.isSteady());
    if (session.isFlaky) await this.searchFlaky();
    session.confirmed = this.evidence.tally(this.best.hash);
    if (this.hasReachedTarget) session.stopReason = "target-size";
  }
}

/** Reduces, with the result on disk at every moment, and returns the best candidate, also after a stop. */
export async function reduce<Candidate>(session: Session, task: Task<Candidate>): Promise<Candidate> {
  if (session.stopReason && session.results.size !== undefined) return task.original;
  session.progress.unit = task.unit ?? "byte";
  const reduction = new Reduction(session, task);
  try {
    await reduction.run();
  } catch (error) {
    if (!(error instanceof Stopped)) throw error;
    session.stopReason ??= error.reason;
  }
  return reduction.best.candidate;
}
