// Finds out whether a test contradicts itself, and what can still be believed if it does.
import { EXIT, UserError } from "../report/errors.js";
import { count } from "../report/text.js";
import type { Oracle } from "../search/search.js";
import type { Cache } from "./cache.js";
import { CHECKS, type Engine } from "./engine.js";
import { addTallies, cautiousRate, type Doubt, missFor, type Tally } from "./sequential-test.js";
import type { Empty, Task } from "./task.js";
import { type Known, MOST_HELD, type Trail, totalSize } from "./trail.js";

interface Rejected<Candidate> extends Known<Candidate> {
  readonly chance: number;
  /** The first results since then that are no larger. */
  readonly sequel: Candidate[];
}

/** The result of a flaky test is run this often, to give its rate. */
const CONFIRMATIONS = 20;
/** How many rejected candidates are run again at the end. */
const SUSPECTS = 3;
/** A search that misses the bug on a cut soon makes the same cut in smaller steps: within this many. */
const SOON = 3;
/** The accepted chance of giving up a result that holds the bug. */
const PROOF_MISS = 0.002;
/** Suspects are picked among this many of the latest rejections. */
const MOST_REJECTED = 500;
/** The input is run until the bug has shown this often, within these bounds on the runs. */
const RATE_SAMPLE = { shows: 16, least: 20, most: 60 };

export class Flakiness<Candidate> {
  private readonly rejected: Rejected<Candidate>[] = [];
  /** Candidates that are sure to hold the bug. Their runs give its rate. */
  private readonly proven: Set<string>;
  private falseAlarms = false;

  constructor(
    private readonly engine: Engine,
    private readonly task: Task<Candidate>,
    private readonly cache: Cache<Candidate>,
    private readonly trail: Trail<Candidate>,
  ) {
    this.proven = new Set([trail.original.hash]);
  }

  /** One more run. */
  async shows({ candidate, hash }: Known<Candidate>, oracle?: Oracle<Candidate>): Promise<boolean> {
    return (await this.cache.sample(candidate, hash, CHECKS, this.engine.signal, oracle)) === "shows";
  }

  noteRejected(known: Known<Candidate>, chance: number): void {
    if (this.task.covers) this.rejected.push({ ...known, chance, sequel: [] });
    while (this.rejected.length > MOST_REJECTED || totalSize(this.rejected) > MOST_HELD) this.rejected.shift();
  }

  noteKept({ candidate, size: keptSize }: Known<Candidate>): void {
    for (const { sequel, size } of this.rejected) if (sequel.length < SOON && keptSize <= size) sequel.push(candidate);
  }

  /** The doubt that the runs of these candidates bear out. */
  private doubt(holding: Iterable<string>, miss: number, falseAlarms: boolean): Doubt {
    const pooled = Array.from(new Set(holding), (hash) => this.cache.tally(hash)).reduce(addTallies);
    return { rate: cautiousRate(pooled), miss, falseAlarms, retriesUnknown: pooled.unknowns > 0 };
  }

  /** How far to doubt the outcome of a candidate that the search gave this chance. */
  doubtOf(chance: number): Doubt {
    const holding = [...this.proven, ...this.trail.results.map(({ hash }) => hash)];
    return this.doubt(holding, missFor(chance), this.falseAlarms);
  }

  /** Whether a candidate shows the bug about as often as the input does. */
  private async holds({ candidate, hash }: Known<Candidate>): Promise<boolean> {
    if (this.proven.has(hash)) return true;
    const outcome = await this.cache.judge(candidate, hash, CHECKS, this.doubt(this.proven, PROOF_MISS, true));
    if (outcome === "shows") this.proven.add(hash);
    return outcome === "shows";
  }

  /** A test that has accepted the empty candidate is useless, or else it gives false alarms. */
  async refuseUselessTest(empty: Empty<Candidate>): Promise<void> {
    const { engine } = this;
    const known = this.trail.know(empty.candidate);
    // A flaky test that accepts anything says yes about as often as it does to the input.
    if (engine.isFlaky) await this.measureRate();
    const showsAgain = async (): Promise<boolean> => !engine.hasRunsLeft || (await this.shows(known));
    const isUseless = engine.isFlaky
      ? await this.holds(known)
      : (await showsAgain()) && (await showsAgain()) && (await showsAgain());
    if (isUseless) throw new UserError(empty.refusal);
    engine.isFlaky = this.falseAlarms = true;
  }

  /** Runs the best result again, and says whether the test is now known to be flaky. */
  async missesBest(): Promise<boolean> {
    if (!(await this.shows(this.trail.best))) this.engine.isFlaky = true;
    return this.engine.isFlaky;
  }

  /**
   * Looks for a contradiction, in a few runs. A bug that shows nine times in ten would pass two confirmations, so the
   * rejected candidates that should have shown it are run again too.
   */
  async isSteady(): Promise<boolean> {
    const { best } = this.trail;
    const suspects: Known<Candidate>[] = [];
    const likeliest = this.rejected.toSorted((a, b) => b.chance - a.chance);
    for (const suspect of likeliest) {
      if (suspects.length === SUSPECTS) break;
      if (this.task.covers?.(suspect.candidate, suspect.sequel.at(-1) ?? best.candidate)) suspects.push(suspect);
    }
    // A search may also take long to make good a miss.
    const late =
      suspects.length === 0 && likeliest.find(({ candidate }) => this.task.covers?.(candidate, best.candidate));
    const runs = [
      this.task.isSlowToShow || this.shows(best),
      ...(late ? [late] : suspects).map((known) => this.shows(known)),
    ];
    await Promise.allSettled(runs);
    const [bestShows, ...others] = await Promise.all(runs);
    // The last run is alone, so that no other can sway it.
    return bestShows === true && !others.includes(true) && (await this.shows(best, this.task.lastOracle));
  }

  /** A test that has broken, as when its tool is rebuilt, must not make a good result look like a false alarm. */
  private async checkTestWorks(): Promise<void> {
    for (let run = 0; run < RATE_SAMPLE.most; run++) if (await this.shows(this.trail.original)) return;
    this.engine.memory.voidLatest();
    throw new UserError(
      `the test no longer shows the bug, even on the input (${RATE_SAMPLE.most} runs). Has something that it uses changed?`,
      EXIT.cannotGoOn,
    );
  }

  /** How often the input shows the bug. */
  async measureRate(): Promise<Tally> {
    const { original } = this.trail;
    await this.checkTestWorks();
    const needsMore = ({ shows, runs }: Tally): boolean =>
      runs < RATE_SAMPLE.least || (shows < RATE_SAMPLE.shows && runs < RATE_SAMPLE.most);
    while (needsMore(this.cache.tally(original.hash))) await this.shows(original);
    return this.cache.tally(original.hash);
  }

  /** If the latest result was kept on a false alarm, goes back to the last result that holds. Returns whether it had to. */
  async goBack(): Promise<boolean> {
    const { trail } = this;
    if (await this.holds(trail.latest)) return false;
    await this.checkTestWorks();
    this.falseAlarms = true;
    let [good, bad] = [trail.results.findLastIndex(({ hash }) => this.proven.has(hash)), trail.results.length - 1];
    while (bad - good > 1) {
      const middle = (good + bad) >> 1;
      if (await this.holds(trail.results[middle] as Known<Candidate>)) good = middle;
      else bad = middle;
    }
    trail.goBack(good + 1, CHECKS);
    const size = count(trail.best.size, this.task.unit ?? "byte");
    this.engine.say(`The result did not hold up, so Coppice went back to the last one that does (${size}).`);
    return true;
  }

  async confirmBest(): Promise<void> {
    const { best } = this.trail;
    while (this.cache.tally(best.hash).runs < CONFIRMATIONS) await this.shows(best);
  }
}
