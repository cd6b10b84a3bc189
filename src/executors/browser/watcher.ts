import { setTimeout as sleep } from "node:timers/promises";
import type { ConsoleMessage, HTTPRequest, Page } from "puppeteer-core";
import { isEvent } from "../../../grammars/page/preload.js";
import type { Stack } from "../../../grammars/page/stacks.js";
import { crashMessage, type Failure, isFatal, type Kind, sameAs } from "../../failures/page.js";
import { reasonOf } from "../../report/errors.js";
import { endOfFirefoxTab, endOfProcess } from "./deaths.js";
import type { Running } from "./launch.js";
import { consoleFrames, consoleKind, consoleText, framesOf, thrownInWords } from "./messages.js";
import type { VisitOptions, VisitReport } from "./scene.js";
import { withoutOrigin } from "./server.js";

/** A page that fails in a loop may say something new each time. */
const MOST_FAILURES = 50_000;
const MOST_STACKS = 20;
/** A dying process's last words can arrive after word of its death. */
const LAST_WORDS_MS = 100;

/** When a failure came, if not just now, and from where. */
interface Occasion {
  readonly time?: number;
  readonly stack?: string | undefined;
}

/** Collects the failures of one visit, and cuts the visit short when a failure or the signal says so. */
export class Watcher {
  /** The failure that the visit was looking for has shown. */
  hasFound = false;
  private events = "";
  private readonly thrown: Stack[] = [];
  private readonly failures = new Map<string, Failure>();
  private readonly reading = new Set<Promise<void>>();
  private readonly unreached = new Set<string>();
  private readonly over = new AbortController();
  private readonly detachers: (() => void)[] = [];
  private slowest = 0;
  private clock: number | undefined;
  private printing = false;
  private crashed: string | undefined;

  constructor(
    private readonly running: Running,
    page: Page,
    private readonly visitOptions: VisitOptions,
    signal: AbortSignal,
  ) {
    const stop = (): void => this.over.abort();
    const browserDied = (): void => this.crash("the browser crashed");
    const hearStderr = (chunk: Buffer): void => {
      if (endOfFirefoxTab(chunk.toString())) this.crash("the tab crashed");
    };
    const stderr = running.browser.process()?.stderr;
    running.takeStderr();
    running.takeTabEnd();
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    running.browser.on("disconnected", browserDied);
    stderr?.on("data", hearStderr);
    this.detachers.push(() => {
      signal.removeEventListener("abort", stop);
      running.browser.off("disconnected", browserDied);
      stderr?.off("data", hearStderr);
    });
    this.follow(page);
  }

  get isOver(): boolean {
    return this.over.signal.aborted;
  }

  get seen(): readonly Failure[] {
    return [...this.failures.values()];
  }

  /** From here on, failures carry how late they came. */
  startClock(): void {
    this.clock = performance.now();
  }

  startPrinting(): void {
    this.printing = true;
  }

  note(kind: Kind, text: string, more?: Occasion): void {
    if (!this.isOver) this.record(kind, text, more);
  }

  /** Does one thing to the page, unless the visit is over. Says why, if it fails; if it never ends, the page has hung. */
  async attempt(work: () => Promise<unknown>, extraTime = 0): Promise<string | undefined> {
    if (this.isOver) return undefined;
    const started = performance.now();
    const done = new AbortController();
    let hasHung = false;
    const hang = (): void => {
      hasHung = true;
      this.record("hang", "the page does not answer", { time: started });
    };
    const timer = setTimeout(hang, Math.min(this.visitOptions.limit + extraTime, 2 ** 31 - 1));
    const over = new Promise((resolve) => this.over.signal.addEventListener("abort", resolve, { signal: done.signal }));
    const problem = await Promise.race([work().then(() => undefined, reasonOf), over.then(() => undefined)]);
    clearTimeout(timer);
    done.abort();
    if (!hasHung) this.slowest = Math.max(this.slowest, performance.now() - started);
    return problem;
  }

  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.over.signal }).catch(() => undefined);
  }

  async finish(): Promise<Pick<VisitReport, "failures" | "slowest" | "unreached" | "events" | "thrown">> {
    await this.attempt(() => Promise.all(this.reading));
    this.over.abort();
    for (const detach of this.detachers) detach();
    if (this.crashed) await sleep(LAST_WORDS_MS);
    const stderr = this.running.takeStderr();
    if (this.crashed) {
      const end = this.running.takeTabEnd() ?? endOfFirefoxTab(stderr) ?? endOfProcess(this.running.browser.process());
      this.record("crash", crashMessage(end ? `${this.crashed} with ${end}` : this.crashed, stderr));
    }
    for (const line of stderr.match(/.+/g) ?? []) this.record("stderr", line);
    return {
      failures: this.seen,
      slowest: this.slowest,
      unreached: [...this.unreached],
      events: withoutOrigin(this.events),
      thrown: this.thrown,
    };
  }

  private record(kind: Kind, text: string, { time = performance.now(), stack }: Occasion = {}): void {
    const message = withoutOrigin(text);
    const delay = this.clock === undefined || this.printing ? 0 : Math.max(0, time - this.clock);
    const failure = {
      kind,
      message,
      delay,
      printing: this.printing,
      ...(stack && this.failures.size < MOST_STACKS && { stack: withoutOrigin(stack) }),
    };
    const { until, readings } = this.visitOptions;
    const isFound = until !== undefined && sameAs(until)(failure);
    const isLast = isFatal(failure) || isFound;
    const key = `${kind} ${message}`;
    if (isLast || (this.failures.size < MOST_FAILURES && !this.failures.has(key))) this.failures.set(key, failure);
    this.hasFound ||= isFound;
    if (isFatal(failure) || (isFound && !readings)) this.over.abort();
  }

  private crash(what: string): void {
    if (this.isOver) return;
    this.crashed = what;
    this.over.abort();
  }

  /** Listens to a page, and to the pop-ups that it opens. */
  private follow(page: Page): void {
    const listeners = {
      error: (): void => this.crash("the tab crashed"),
      pageerror: (thrown: unknown): void => {
        const [kind, message] = thrownInWords(thrown, this.running.thrownObject(), this.running.family);
        const stack = withoutOrigin(String((thrown as Error | undefined)?.stack));
        if (kind === "exception" && this.thrown.length < MOST_STACKS) this.thrown.push({ message, stack });
        this.note(kind, message, { stack: framesOf(stack) });
      },
      console: (message: ConsoleMessage): void => {
        if (isEvent(message.text())) {
          this.events += `${message.text()}\n`;
          return;
        }
        const read = consoleText(message).then((text) =>
          this.note(consoleKind(message), text, { stack: consoleFrames(message) }),
        );
        this.reading.add(read);
        read.then(() => this.reading.delete(read));
      },
      requestfailed: (request: HTTPRequest): void => void this.unreached.add(request.url()),
      popup: (popup: Page | null): void => void (popup && !this.isOver && this.follow(popup)),
    };
    for (const [event, listener] of Object.entries(listeners)) {
      page.on(event, listener as (value: unknown) => void);
      this.detachers.push(() => page.off(event, listener as (value: unknown) => void));
    }
  }
}
