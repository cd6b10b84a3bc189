import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EXIT, reasonOf, UserError } from "../../report/errors.js";
import { type Guard, guardOf, startJanitor } from "./janitor.js";
import { killMarked } from "./process-table.js";
import { remove } from "./remove.js";
import { Supervisor } from "./supervisor/link.js";

/** The temporary folder of one call of Coppice, and the processes that run in it. Neither outlives the call. */
export class Scratch {
  readonly path: string;
  /** What each test inherits. The mark finds a daemon that has left its session. */
  readonly env: NodeJS.ProcessEnv;
  /** For a browser. The supervisor guards the tests. */
  readonly guard: Guard;
  /** For the prefix of a worker. */
  readonly guardWorker: Guard;
  readonly #janitor;
  #supervisor: Supervisor | undefined;
  #names = 0;

  constructor() {
    try {
      this.path = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "coppice-")));
    } catch (error) {
      throw new UserError(`cannot make a temporary folder in ${tmpdir()}: ${reasonOf(error)}`, EXIT.cannotGoOn);
    }
    this.env = { ...process.env, COPPICE_SCRATCH: this.path };
    this.#janitor = startJanitor(this.path);
    this.guard = guardOf("browsers", this.#janitor.stdin);
    this.guardWorker = guardOf("workers", this.#janitor.stdin);
  }

  get supervisor(): Supervisor {
    this.#supervisor ??= new Supervisor(this.path, this.env, this.#janitor.stdin);
    return this.#supervisor;
  }

  newName(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  /** A path in the folder that has not been used yet. */
  newPath(prefix: string): string {
    return join(this.path, this.newName(prefix));
  }

  async close(): Promise<void> {
    await this.#supervisor?.close();
    killMarked(`COPPICE_SCRATCH=${this.path}`);
    if (this.#janitor.exitCode === null && this.#janitor.signalCode === null) {
      await new Promise((resolve) => this.#janitor.on("exit", resolve).stdin.end());
    }
    remove(this.path);
  }
}
