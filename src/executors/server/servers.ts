// The development servers of one call. Each job has its own, which stays warm from one candidate to the next.
import type { PlacedFile } from "../process/copying.js";
import { type Asked, DevServer, type Service, type Starter } from "./dev-server.js";
import { HotFiles } from "./hot-files.js";

/** A candidate, as a server needs it. */
export interface Load {
  readonly start: Starter;
  /** By their absolute paths. */
  readonly files: readonly PlacedFile[];
  /** Differs between candidates that need a start of their own, as for their configuration or their packages. */
  readonly setUp: string;
}

export interface Lent {
  readonly server: DevServer;
  readonly files: HotFiles | undefined;
}

/** The server gave no page, for this reason, after it had printed this. */
export interface NoStart {
  readonly why: string;
  readonly log: string;
}

interface Warm extends Lent {
  readonly setUp: string;
}

export const FIRST_START_SECONDS = 180;
/** A candidate's server may take this many times as long to start as the slowest has, and these seconds more. */
const START = { multiple: 3, more: 2 };
/** A server that has missed so many changes, and noticed none, has no watcher. */
const MOST_MISSES = 3;

export class Servers {
  /** The runs that needed no start of a server, and their time with that of the change of files. */
  readonly warmRuns = { runs: 0, seconds: 0 };
  /** The last to be used is the last. */
  readonly #idle: Warm[] = [];
  readonly #all = new Set<Lent>();
  readonly #changes = { noticed: 0, missed: 0 };
  #slowestStart: number | undefined;
  #hasOnePort = false;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly service: Service,
    private readonly page: Asked,
    private readonly jobs: number,
  ) {}

  /** Lends a server that holds the candidate. A cold one has held no other. `use` says whether it is fit to be kept. */
  lend<Result>(
    load: Load,
    isCold: boolean,
    signal: AbortSignal,
    use: (lent: Lent) => Promise<{ readonly result: Result; readonly isSpent: boolean }>,
  ): Promise<Result | NoStart> {
    const work = async (): Promise<Result | NoStart> => {
      const started = performance.now();
      const warm = !isCold && (await this.#warm(load));
      const lent = warm || (await this.#cold(load, signal));
      if ("why" in lent) return lent;
      let isKept = false;
      try {
        const { result, isSpent } = await use(lent);
        isKept = !isSpent;
        if (warm) {
          this.warmRuns.runs++;
          this.warmRuns.seconds += (performance.now() - started) / 1000;
        }
        return result;
      } finally {
        if (isKept) this.#idle.push(lent);
        else await this.#end(lent);
      }
    };
    if (!this.#hasOnePort) return work();
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }

  async close(): Promise<void> {
    this.#idle.length = 0;
    await Promise.all([...this.#all].map((lent) => this.#end(lent)));
  }

  get #startSeconds(): number {
    return this.#slowestStart === undefined ? FIRST_START_SECONDS : START.multiple * this.#slowestStart + START.more;
  }

  async #warm(load: Load): Promise<Warm | undefined> {
    const { noticed, missed } = this.#changes;
    const at = this.#idle.findLastIndex(({ setUp }) => setUp === load.setUp);
    const [warm] = at < 0 ? [] : this.#idle.splice(at, 1);
    if (!warm) return undefined;
    const isWorthTrying = warm.server.isRunning && (noticed > 0 || missed < MOST_MISSES);
    // A run that is called off still lets the server catch up, which is quicker than a new one.
    const limit = AbortSignal.timeout(Math.ceil(1000 * this.#startSeconds));
    const isFresh = isWorthTrying && (await warm.files?.moveTo(load.files, limit)) && !limit.aborted;
    if (isWorthTrying) this.#changes[isFresh ? "noticed" : "missed"]++;
    if (!isFresh) await this.#end(warm);
    return isFresh ? warm : undefined;
  }

  async #cold({ start, files, setUp }: Load, signal: AbortSignal): Promise<Warm | NoStart> {
    // One server more than there are jobs lets a change of the configuration fail, and leave the others warm.
    const surplus = this.#all.size - (this.#hasOnePort ? 0 : this.jobs);
    await Promise.all(this.#idle.splice(0, Math.max(0, surplus)).map((warm) => this.#end(warm)));
    signal.throwIfAborted();
    const [server, started] = [new DevServer(this.service, start), performance.now()];
    const warm = { server, setUp, files: undefined as HotFiles | undefined };
    this.#all.add(warm);
    let isReady = false;
    try {
      const why = await server.ready(this.#startSeconds, signal, (root) => {
        warm.files = new HotFiles(server, root, this.page, files);
      });
      if (why !== undefined) return { why, log: server.log };
      isReady = true;
      this.#slowestStart = Math.max(this.#slowestStart ?? 0, (performance.now() - started) / 1000);
      this.#hasOnePort ||= server.hasRealPort;
      return warm;
    } finally {
      if (!isReady) await this.#end(warm);
    }
  }

  async #end(lent: Lent): Promise<void> {
    lent.files?.close();
    await lent.server.stop();
    this.#all.delete(lent);
  }
}
