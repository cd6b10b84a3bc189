// Keeps a worker in each seat: starts them, and replaces those that go. The scheduling is the prefix's.
import { setTimeout as sleep } from "node:timers/promises";
import { oneLine } from "../../report/text.js";
import { type Employer, type Ending, Worker } from "./worker.js";

/** A seat is given up when the workers that left it without having served have this many strikes in all. */
const MOST_STRIKES = 6;
/** A loss may be chance. What is likely a fault gets one more try, and what is surely one gets none. */
const STRIKES = { chance: 1, likelyFault: MOST_STRIKES / 2, fault: MOST_STRIKES };
/** The wait before a replacement doubles from this, with each try in a row. */
const FIRST_WAIT_MS = 250;
/** The first worker has the failure to learn before the others are of use, so their start must not hold up its own. */
const HEAD_START_MS = 400;
/** While others work on, a machine that has gone is tried this often. It may be starting up again. */
const REST_MS = 60_000;
/** What a shell, srun, docker or an older Coppice prints when it cannot run `coppice worker`. */
const NO_COPPICE = /(?:coppice|node)\b.*(?:not found|No such file)|"worker" is not a command/;

const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

function newsOf({ name, via }: Worker, { state, why }: Ending): string {
  if (state === "set aside") return `${capitalised(name)} is set aside: ${why}`;
  if (state === "lost") return `${capitalised(name)} is lost, and will be replaced: it ${why}`;
  const advice = NO_COPPICE.test(why)
    ? "\nThis version of Coppice, and Node, must be installed there, on the PATH of a shell that does not log in."
    : "";
  return `Cannot start a worker: "${oneLine(via)} coppice worker" ${why}${advice}`;
}

export class Roster {
  /** Every worker so far, in the order of their numbers. */
  readonly all: Worker[] = [];
  /** Those that are up, or on their way. */
  readonly present = new Set<Worker>();
  /** The prefix of each seat that has a worker, or is about to get one. */
  readonly #seats = new Map<number, string>();
  readonly #told = new Set<string>();
  readonly #closing = new AbortController();

  /** The seats go to the prefixes in turn. */
  constructor(
    prefixes: readonly string[],
    seats: number,
    private readonly employer: Employer,
  ) {
    const fill = (from: number, to: number): void => {
      for (let seat = from; seat < to; seat++) this.#keep(seat, prefixes[seat % prefixes.length] as string);
    };
    fill(0, prefixes.length);
    this.#pause(HEAD_START_MS).then((isNeeded) => isNeeded && fill(prefixes.length, seats));
  }

  /** The prefixes from which a worker may still come. */
  get prefixes(): Set<string> {
    return new Set(this.#seats.values());
  }

  /** Many workers fail alike, which is said once. */
  #tell(topic: string, text: string): void {
    if (!this.#told.has(topic)) this.employer.say(text);
    this.#told.add(topic);
  }

  #hasWorked(via: string): boolean {
    return this.all.some((worker) => worker.via === via && worker.host !== undefined);
  }

  #strikesFor({ via, ending }: Worker): number {
    // A prefix that has given a fit worker leads to several machines.
    if (ending?.state === "set aside")
      return this.all.some((worker) => worker.via === via && worker.hasServed) ? STRIKES.likelyFault : STRIKES.fault;
    return this.#hasWorked(via) ? STRIKES.chance : STRIKES.likelyFault;
  }

  /** Starts a worker, and returns it when it has ended. */
  async #employ(via: string): Promise<Worker> {
    const worker = new Worker(this.all.length + 1, via, { ...this.employer, say: (text) => this.#tell(text, text) });
    this.all.push(worker);
    this.present.add(worker);
    const ending = await worker.ended;
    this.present.delete(worker);
    const topic = worker.hasServed ? worker.name : worker.place + ending.why.split("\n")[0];
    if (ending.state !== "done") this.#tell(topic, newsOf(worker, ending));
    return worker;
  }

  /** Waits, and returns whether there is still work. */
  #pause(ms: number): Promise<boolean> {
    // A signal of its own for each, since Node takes many listeners on one for a leak.
    return sleep(ms, true, { signal: AbortSignal.any([this.#closing.signal]) }).catch(() => false);
  }

  /** Waits until a seat that was given up is worth another try, and returns whether there is still work. */
  async #rest(via: string): Promise<boolean> {
    if (this.#hasWorked(via)) return this.#pause(REST_MS);
    // An sshd turns away some of many logins at once, and may do so before any has got through.
    while (await this.#pause(FIRST_WAIT_MS)) if (this.#hasWorked(via)) return true;
    return false;
  }

  async #keep(seat: number, via: string): Promise<void> {
    for (let [strikes, tries, isNeeded] = [0, 0, true]; isNeeded; ) {
      this.#seats.set(seat, via);
      const worker = await this.#employ(via);
      if (worker.hasServed) [strikes, tries] = [0, 0];
      strikes += this.#strikesFor(worker);
      if (strikes < MOST_STRIKES) isNeeded = await this.#pause(FIRST_WAIT_MS * 2 ** tries++);
      else {
        this.#seats.delete(seat);
        this.employer.onChange();
        isNeeded = worker.ending?.state !== "set aside" && (await this.#rest(via));
        [strikes, tries] = [0, 0];
      }
    }
  }

  /** Settles when no process of any prefix is left. */
  async close(): Promise<void> {
    this.#closing.abort();
    for (const worker of this.present) worker.end({ state: "done", why: "" });
    await Promise.all(this.all.map(({ gone }) => gone));
  }
}
