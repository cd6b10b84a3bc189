// Changes the files under a server that is running, and sees whether it has noticed. A server that has read a file may
// hold on to it, so a change counts as noticed only once the server has opened that file again.
import * as fs from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { foldersAround, ifPossible } from "../../inputs/paths.js";
import { onDisk } from "../../text/file-names.js";
import { type PlacedFile, writeFile } from "../process/copying.js";
import { FolderLog } from "../process/folder-log.js";
import type { Asked, DevServer } from "./dev-server.js";

const POLL_MS = 10;
/** Watchers take up to a fifth of a second to hand a change on. */
const PATIENCE_MS = 500;
/** A watcher drops a change that follows closely on another, so a file is touched again after this long. */
const TOUCH_MS = 120;

/** The file that a server means by an address, if it serves files one by one. Its root may be any folder. */
function fileAt(url: string, paths: readonly string[]): string | undefined {
  const name = ifPossible(() => decodeURIComponent(new URL(url).pathname)) ?? "/";
  const ends = (path: string): boolean => path.endsWith(name) || name.endsWith(path.slice(process.cwd().length));
  return paths.filter(ends).sort((a, b) => a.length - b.length)[0];
}

export class HotFiles {
  readonly #log: FolderLog;
  /** By their absolute paths. */
  #files: ReadonlyMap<string, PlacedFile>;
  readonly #read = new Set<string>();
  /** Those that have changed or gone since they were read. */
  readonly #unnoticed = new Set<string>();
  readonly #requests = new Map<string, Asked>();

  constructor(
    private readonly server: DevServer,
    private readonly root: string,
    private readonly page: Asked,
    files: readonly PlacedFile[],
  ) {
    this.#files = new Map(files.map((file) => [file.path, file]));
    this.#log = new FolderLog(root, "openings");
    this.#watch([...this.#files.keys()]);
  }

  /** The server may still hold a file as it was. That is so of one that it no longer needs, too. */
  get isInDoubt(): boolean {
    return !this.#listen() || this.#unnoticed.size > 0;
  }

  /** Notes how the browser has asked for each file. To ask again makes a lazy server read it. */
  learn(requests: readonly Asked[]): void {
    const paths = [...this.#files.keys()];
    for (const asked of requests) {
      const path = fileAt(asked.url, paths);
      if (path !== undefined && !this.#requests.has(path)) this.#requests.set(path, asked);
    }
  }

  /** Whether the server has shown that it follows the change. If not, it is of no use for these files. */
  async moveTo(files: readonly PlacedFile[], signal: AbortSignal): Promise<boolean> {
    if (!this.#listen()) return false;
    const [before, now] = [this.#files, new Map(files.map((file) => [file.path, file]))];
    const changed = files.filter(
      ({ path, bytes }) => !before.has(path) || Buffer.compare(bytes, (before.get(path) as PlacedFile).bytes) !== 0,
    );
    const gone = [...before.keys()].filter((path) => !now.has(path));
    this.#files = now;
    for (const path of gone) fs.rmSync(onDisk(this.root + path), { force: true });
    for (const { path, bytes, mode } of changed) {
      fs.mkdirSync(onDisk(this.root + dirname(path)), { recursive: true });
      writeFile(this.root + path, { bytes, mode });
    }
    this.#watch(changed.map(({ path }) => path).filter((path) => !before.has(path)));
    const written = changed.map(({ path }) => path);
    const awaited = [...written, ...gone].filter((path) => this.#read.has(path));
    // To write a file is to open it.
    this.#listen(written);
    for (const path of awaited) this.#unnoticed.add(path);
    await this.#prod(awaited, signal);
    const rewritten = awaited.filter((path) => now.has(path));
    return rewritten.length === 0 || rewritten.some((path) => !this.#unnoticed.has(path));
  }

  close(): void {
    this.#log.close();
  }

  #watch(paths: readonly string[]): void {
    const above = foldersAround([process.cwd()]);
    for (const folder of foldersAround(paths)) {
      if (!above.has(folder) && fs.existsSync(onDisk(this.root + folder))) this.#log.watch(folder);
    }
  }

  /** False where the system does not tell what is opened. */
  #listen(ignored: readonly string[] = []): boolean {
    const opened = this.#log.take();
    for (const path of ignored) opened?.delete(path);
    for (const path of opened ?? []) {
      this.#read.add(path);
      this.#unnoticed.delete(path);
    }
    return opened !== undefined;
  }

  /** Asks for the files, or else for all that may hold them, until the server has noticed each or has had its time. */
  async #prod(paths: readonly string[], signal: AbortSignal): Promise<void> {
    let [left, waited] = [paths, 0];
    while (left.length > 0 && waited < PATIENCE_MS && !signal.aborted) {
      const isEachKnown = left.every((path) => this.#requests.has(path));
      const asked = isEachKnown ? left : [...new Set([...left, ...this.#files.keys()])];
      await sleep(POLL_MS);
      const started = performance.now();
      const [page] = await Promise.all([
        isEachKnown ? undefined : this.server.ask(this.page, signal),
        ...asked.map((path) => this.#askFor(path, signal)),
      ]);
      this.#listen();
      // A file that has gone is never opened again. A server that has read all else anew, and then fails, misses it.
      const isOnlyGoneLeft = !left.some((path) => this.#files.has(path)) && paths.some((path) => this.#files.has(path));
      if (isOnlyGoneLeft && page && page.status >= 500) return;
      const rest = left.filter((path) => this.#unnoticed.has(path));
      // A slow answer is the server at work, and counts as one short wait.
      const later = rest.length < left.length ? 0 : waited + POLL_MS + Math.min(performance.now() - started, TOUCH_MS);
      if (Math.floor(later / TOUCH_MS) > Math.floor(waited / TOUCH_MS)) for (const path of rest) this.#touch(path);
      [left, waited] = [rest, later];
    }
  }

  async #askFor(path: string, signal: AbortSignal): Promise<void> {
    const asked = this.#requests.get(path);
    const answer = asked && (await this.server.ask(asked, signal));
    // For a file that it lacks, a server may give the app's page.
    const isMissing = answer && (answer.status >= 400 || (answer.type.includes("html") && !path.endsWith(".html")));
    if (isMissing && !this.#files.has(path)) this.#unnoticed.delete(path);
  }

  #touch(path: string): void {
    ifPossible(() => fs.utimesSync(onDisk(this.root + path), new Date(), new Date()));
  }
}
