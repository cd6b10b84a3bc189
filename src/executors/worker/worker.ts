// Coppice's end of the line to one worker.
import { indent, oneLine, plainOutput } from "../../report/text.js";
import type { WorkerFigures } from "../../report/workers.js";
import type { Kit } from "../executor.js";
import type { Guard } from "../process/janitor.js";
import { errorOf, faultOf } from "../process/supervisor/messages.js";
import { buildVersion } from "./build.js";
import { encode } from "./codec.js";
import { History } from "./deltas.js";
import { Line, MARKS } from "./line.js";
import { type FromWorker, GREETING_MARK, type Greeting, type ToWorker } from "./messages.js";
import { Prefix } from "./prefix.js";

/** A worker that misses its heartbeats for this long is given up. */
const PATIENCE_SECONDS = 20;
/** How much of what the prefix printed goes into a message. */
const SHOWN = { lines: 6, characters: 1500 };

/** The worker went before it answered. That says nothing of the candidate. */
export class Lost extends Error {}

export interface Ending {
  readonly state: "failed" | "lost" | "set aside" | "done";
  /** Follows the worker's name in a sentence. More lines may come after it. */
  readonly why: string;
}

export interface Employer {
  readonly guard: Guard;
  readonly say: (text: string) => void;
  /** The worker has come up, or has gone. */
  readonly onChange: () => void;
}

type Reply = Extract<FromWorker, { type: "reply" }>;

function greetingIn(text: string): Greeting | undefined {
  const start = text.indexOf(GREETING_MARK);
  try {
    return start < 0 ? undefined : (JSON.parse(text.slice(start + GREETING_MARK.length)) ?? undefined);
  } catch {
    return undefined;
  }
}

export class Worker {
  ending: Ending | undefined;
  /** Settles as soon as it is of no more use. */
  readonly ended: Promise<Ending>;
  /** Settles when its process has ended too. */
  readonly gone: Promise<void>;
  /** It has passed a proof. */
  hasServed = false;
  readonly #prefix: Prefix;
  readonly #line: Line<FromWorker, ToWorker>;
  /** The executors that it has opened. Each one's number is its place. */
  readonly #opened: { readonly kit: Kit; readonly history: History }[] = [];
  #greeting: Greeting | undefined;
  #printed = "";
  #isListening = false;
  #settle: (ending: Ending) => void = () => {};
  #answer: ((reply: Reply | undefined) => void) | undefined;
  #lastRun: Promise<unknown> = Promise.resolve();
  #runs = 0;
  #busyMs = 0;
  readonly #times: { up?: number; down?: number; busy?: number | undefined } = {};

  constructor(
    readonly number: number,
    readonly via: string,
    private readonly employer: Employer,
  ) {
    this.#prefix = new Prefix(via, employer.guard);
    const { stdin, stdout, stderr } = this.#prefix;
    stderr.setEncoding("utf8").on("data", (text: string) => this.#notePrinted(text));
    this.#line = new Line(
      { input: stdout, output: stdin, marks: { incoming: MARKS.fromWorker, outgoing: MARKS.toWorker } },
      {
        onMessage: (message) => this.#hear(message),
        onText: (text) => this.#hearText(text),
        onBreak: (why) => this.#lose(why),
      },
    );
    this.#prefix.ended.then((why) => this.#lose(why));
    this.ended = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.gone = this.ended.then(() => this.#prefix.end(this.#isListening));
  }

  get host(): string | undefined {
    return this.#greeting && oneLine(String(this.#greeting.host));
  }

  /** As in "worker 3 (srun, on node7)". */
  get name(): string {
    return `worker ${this.number} (${oneLine(this.via)}${this.host === undefined ? "" : `, on ${this.host}`})`;
  }

  get place(): string {
    return `${this.via}\n${this.host}`;
  }

  get isUp(): boolean {
    return this.#greeting !== undefined && !this.ending;
  }

  /** The last that the prefix has printed, as lines to follow a sentence. */
  get printed(): string {
    const lines = plainOutput(this.#printed).split("\n");
    const shown = lines.filter((line) => line.trim() !== "").slice(-SHOWN.lines);
    return shown.map((line) => `\n${indent(line)}`).join("");
  }

  #notePrinted(text: string): void {
    this.#printed = (this.#printed + text).slice(-SHOWN.characters);
  }

  #hearText(text: string): void {
    const greeting = greetingIn(text);
    if (!greeting) this.#notePrinted(`${text}\n`);
    else if (!this.#greeting) this.#welcome(greeting);
    else {
      this.employer.say(
        `Warning: --via ${oneLine(this.via)} starts several workers at once, and only one is used. Give srun -n 1.`,
      );
    }
  }

  #welcome(greeting: Greeting): void {
    [this.#greeting, this.#printed, this.#isListening] = [greeting, "", true];
    if (greeting.version !== buildVersion()) {
      const why = `it has Coppice ${oneLine(String(greeting.version))}, and this is ${buildVersion()}. Install the same build on both.`;
      this.end({ state: "set aside", why });
      return;
    }
    this.#times.up = performance.now();
    this.#line.send({ type: "welcome", id: greeting.id });
    this.#line.keepAlive(PATIENCE_SECONDS);
    this.employer.onChange();
  }

  #hear(message: FromWorker): void {
    if (message.type === "reply") this.#answer?.(message);
    else this.#supply(message.name, this.#opened[message.executor]?.kit);
  }

  async #supply(name: string, kit: Kit | undefined): Promise<void> {
    try {
      this.#line.send({ type: "supply", name, supply: await kit?.supplies?.get(name)?.() });
    } catch (error) {
      this.#line.send({ type: "supply", name, fault: faultOf(error as Error) });
    }
  }

  #lose(why: string): void {
    if (this.ending) return;
    this.#isListening = false;
    this.end({ state: this.#greeting ? "lost" : "failed", why: `${why}.${this.printed}` });
  }

  /** Takes it out of use, and ends its process. Only the first ending counts. */
  end(ending: Ending): void {
    if (this.ending) return;
    this.ending = ending;
    this.#times.down = performance.now();
    if (this.#isListening) this.#line.send({ type: "leave" });
    this.#line.close();
    this.#answer?.(undefined);
    this.#settle(ending);
    this.employer.onChange();
  }

  #start(kit: Kit, request: unknown): void {
    let opened = this.#opened.find((each) => each.kit === kit);
    if (!opened) {
      opened = { kit, history: new History() };
      this.#line.send({ type: "open", executor: this.#opened.length, kind: kit.kind, setup: kit.setup });
      this.#opened.push(opened);
    }
    const executor = this.#opened.indexOf(opened);
    this.#line.send({ type: "run", executor, request: opened.history.deltaOf(encode(request)) });
  }

  async #runNow(kit: Kit, request: unknown, signal: AbortSignal): Promise<unknown> {
    signal.throwIfAborted();
    if (this.ending) throw new Lost();
    this.#start(kit, request);
    const [start, stop] = [performance.now(), (): void => this.#line.send({ type: "stop" })];
    this.#runs++;
    this.#times.busy = start;
    signal.addEventListener("abort", stop);
    const answer = await new Promise<Reply | undefined>((resolve) => {
      this.#answer = resolve;
    });
    signal.removeEventListener("abort", stop);
    this.#busyMs += performance.now() - start;
    this.#times.busy = undefined;
    signal.throwIfAborted();
    if (!answer) throw new Lost();
    if (answer.fault) throw errorOf(answer.fault);
    return answer.reply;
  }

  /** Makes a run, after any that is still ending. It settles when the worker is free again. */
  run(kit: Kit, request: unknown, signal: AbortSignal): Promise<unknown> {
    const reply = this.#lastRun.then(() => this.#runNow(kit, request, signal));
    this.#lastRun = reply.catch(() => {});
    return reply;
  }

  figures(): WorkerFigures {
    const now = performance.now();
    const { up, down = now, busy } = this.#times;
    return {
      number: this.number,
      via: this.via,
      host: this.host,
      state: this.ending?.state ?? (!this.isUp ? "waiting" : busy === undefined ? "idle" : "busy"),
      runs: this.#runs,
      seconds: Math.round(down - (up ?? down)) / 1000,
      busySeconds: Math.round(this.#busyMs + now - (busy ?? now)) / 1000,
    };
  }
}
