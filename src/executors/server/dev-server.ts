// One development server, from its start in a run's place to its end.
import * as fs from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Run } from "../../failures/run.js";
import { ifPossible } from "../../inputs/paths.js";
import { duration, plainOutput, shellQuote } from "../../report/text.js";
import { hostnameToAsk, type Ports, portOf, requestTo } from "../browser/upstream.js";
import type { Limits } from "../process/launch.js";
import { remove } from "../process/remove.js";
import type { Program } from "../process/test-spec.js";
import { callsIn, portsIn, preloadIn } from "./ports.js";

/** Starts a program on a candidate. */
export type Starter = (program: Program, limits: Limits) => Promise<Run>;

export interface Service {
  /** The user's shell line. */
  readonly line: string;
  /** The page that it serves. */
  readonly address: string;
  /** Runs can really write here. */
  readonly folder: string;
}

/** A request to make as the browser has made it. */
export interface Asked {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

export interface Answered {
  readonly status: number;
  readonly type: string;
}

const POLL_MS = 10;
/** A command may open other ports first, as for an API of its own, but the page's follows within this time. */
const OTHER_PORT_MS = 15_000;
const LINES_OF_LOG = 30;
/** A server opens no window, and does not tell its makers of each start. */
const UNATTENDED = { BROWSER: "none", DO_NOT_TRACK: "1", NEXT_TELEMETRY_DISABLED: "1", ASTRO_TELEMETRY_DISABLED: "1" };

/**
 * The shell says where it is, and waits until Coppice listens for what the server opens. Its input never ends, since some
 * servers stop when it does. A long log would be taken for output that a pipe has cut.
 */
function lineFor(line: string, folder: string): string {
  const [input, place, log] = ["input", "place", "log"].map((name) => shellQuote(join(folder, name)));
  return [
    `mkfifo ${input} && exec 0<>${input} && echo "$$ $PWD" >${place} && read go || exit`,
    `(\n${line}\n) >${log} 2>&1`,
    `status=$?; tail -n ${LINES_OF_LOG} ${log}; exit $status`,
  ].join("\n");
}

const isTaken = (address: string): Promise<boolean> =>
  new Promise((resolve) => {
    const host = hostnameToAsk(address);
    const socket = connect({ host, port: Number(portOf(address)) }, () => resolve(Boolean(socket.destroy())));
    socket.on("error", () => resolve(false));
  });

export class DevServer {
  /** It is no Node program, and holds the real port. So no other can run beside it. */
  hasRealPort = false;
  readonly #folder: string;
  readonly #stopper = new AbortController();
  readonly #wasTaken: Promise<boolean>;
  readonly #run: Promise<Run>;
  #hasEnded = false;
  #shell: number | undefined;

  /** What `program` has besides its words, such as the folders to watch, holds for the server. */
  constructor(
    private readonly service: Service,
    start: Starter,
    program: Partial<Pick<Program, "env" | "hides" | "watched" | "sideFiles">> = {},
  ) {
    this.#folder = fs.mkdtempSync(join(service.folder, "server"));
    this.#wasTaken = isTaken(service.address);
    const preload = preloadIn(this.#folder, program.env?.NODE_OPTIONS ?? process.env.NODE_OPTIONS ?? "");
    const env = { ...program.env, ...preload, ...UNATTENDED };
    this.#run = start(
      { ...program, kind: "shell", line: lineFor(service.line, this.#folder), env },
      { seconds: Number.POSITIVE_INFINITY, signal: this.#stopper.signal },
    ).finally(() => {
      this.#hasEnded = true;
    });
    this.#run.catch(() => undefined);
  }

  get isRunning(): boolean {
    return !this.#hasEnded;
  }

  get ports(): Ports {
    const port = portOf(this.service.address);
    return { ...(this.hasRealPort && { [port]: Number(port) }), ...portsIn(this.#folder) };
  }

  get calls(): string[] {
    return callsIn(this.#folder);
  }

  /** The end of what it has printed. */
  get log(): string {
    const text = ifPossible(() => fs.readFileSync(join(this.#folder, "log"), "utf8")) ?? "";
    return plainOutput(text).trimEnd().split("\n").slice(-LINES_OF_LOG).join("\n");
  }

  /** Nothing, if no answer comes. */
  ask({ url, headers }: Asked, signal: AbortSignal): Promise<Answered | undefined> {
    return new Promise((resolve) => {
      const request = requestTo(url, { headers, signal }, this.ports).on("error", () => resolve(undefined));
      request.on("response", (response) => {
        const answered = { status: response.statusCode ?? 0, type: response.headers["content-type"] ?? "" };
        response.on("close", () => resolve(answered)).resume();
      });
      request.end();
    });
  }

  /**
   * Waits until the page is served, or else says why it is not. Before the command starts, `prepare` is told what to put
   * before a path to reach the server's own files.
   */
  async ready(seconds: number, signal: AbortSignal, prepare?: (root: string) => void): Promise<string | undefined> {
    const { address } = this.service;
    const [root, wasTaken] = [await this.#placed(signal), await this.#wasTaken];
    if (root !== undefined) {
      prepare?.(root);
      fs.writeFileSync(join(this.#folder, "input"), "\n", { flag: "r+" });
    }
    const limit = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(1000 * seconds))]);
    let lastNews = { ports: "", time: performance.now() };
    while (!this.#hasEnded && !limit.aborted) {
      const ports = Object.keys(this.ports);
      if (ports.join() !== lastNews.ports) lastNews = { ports: ports.join(), time: performance.now() };
      if (ports.includes(portOf(address))) {
        if (await this.ask({ url: address, headers: { accept: "text/html" } }, limit)) return undefined;
      } else if (!wasTaken && (await isTaken(address))) this.hasRealPort = true;
      else if (ports.length > 0 && performance.now() - lastNews.time > OTHER_PORT_MS) break;
      await sleep(POLL_MS);
    }
    signal.throwIfAborted();
    if (this.#hasEnded) return `it ended, with status ${(await this.#run).status}`;
    const ports = Object.keys(this.ports);
    if (ports.includes(portOf(address)) || ports.length === 0) return `no answer came in ${duration(seconds)}`;
    return `it listens on port ${ports.join(" and ")}, and not on ${portOf(address)}`;
  }

  async #placed(signal: AbortSignal): Promise<string | undefined> {
    while (!this.#hasEnded) {
      const place = ifPossible(() => fs.readFileSync(join(this.#folder, "place"), "utf8"));
      const [, shell, folder = ""] = /^(\d+) (.*)\n$/s.exec(place ?? "") ?? [];
      if (shell !== undefined) {
        this.#shell = Number(shell);
        // A copy lies under a root of its own. A view has the real paths, and is reached through a process in it.
        return folder === process.cwd() ? `/proc/${shell}/root` : folder.slice(0, -process.cwd().length);
      }
      await sleep(POLL_MS, undefined, { signal });
    }
    return undefined;
  }

  /** Ends it as if by itself, so that its run tells what it has opened. */
  finish(): Promise<Run> {
    const shell = this.#shell;
    if (shell !== undefined && !this.#hasEnded) ifPossible(() => process.kill(shell, "SIGKILL"));
    return this.#run;
  }

  async stop(): Promise<void> {
    this.#stopper.abort();
    await this.#run.catch(() => undefined);
    remove(this.#folder);
  }
}
