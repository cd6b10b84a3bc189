// What calls of `coppice triage` have found out. It stays in the result's folder, so that the next call goes on from it.
import { isAtLimit, keyOf, SIGNATURE_VERSION, type Signature } from "../../failures/signature.js";
import { ledgerIn } from "../../inputs/leavings.js";
import { UserError } from "../../report/errors.js";
import type { Session } from "../../session/session.js";
import { Journal } from "../../store/journal.js";
import type { Output } from "../../store/output.js";
import { digest } from "../../text/digest.js";

export interface Bug {
  /** From 1, in the order found. */
  readonly number: number;
  readonly signature: Signature;
  /** That of its signature. Up to version 3 there is none. */
  readonly version?: number;
  /** The name of its reduced file, and of the copy of the input that this is made from. */
  readonly name: string;
  /** Where that input lay, and so where the command finds each candidate. */
  readonly place: string;
  /** The bug in whose reduction it was met, if no input had shown it. */
  readonly metIn?: number | undefined;
  /** Nothing is left to reduce. */
  readonly failsOnEmpty: boolean;
  readonly isDone: boolean;
  /** What the user should know of its reduction. */
  readonly remark?: string | undefined;
}

/** How an input failed, if it did. */
export interface Verdict {
  readonly signature: Signature | undefined;
}

interface Failure {
  readonly hash: string;
  readonly signature: Signature;
}

const idOf = (signature: Signature): string => digest(`${SIGNATURE_VERSION}`, keyOf(signature));

export class Ledger {
  readonly #journal: Journal;
  readonly #claim: () => void;
  #isOpen = false;

  /** `command` differs between commands that could fail differently, and `limits` between limits on a run. */
  constructor(
    session: Session,
    output: Output,
    command: readonly string[],
    private readonly limits: string,
    mustResume: boolean,
  ) {
    const path = ledgerIn(output.path);
    // The header holds the version of the signatures with which the ledger was begun.
    const callAt = (version: number): string => digest(`${version}`, ...command);
    const versions = Array.from({ length: SIGNATURE_VERSION }, (_, index) => index + 1);
    const begunAt = versions.find((version) => Journal.isOf(path, callAt(version)));
    const [isOurs, call] = [begunAt !== undefined, callAt(begunAt ?? SIGNATURE_VERSION)];
    if (mustResume && !isOurs && Journal.exists(path)) {
      throw new UserError(
        `cannot resume: ${output.path} is of another command, or another build of it. Leave out --resume to start again.`,
      );
    }
    this.#journal = new Journal(path, call, isOurs);
    this.#claim = () => {
      for (const note of output.claim(isOurs)) session.engine.say(note);
      this.#journal.start();
    };
    const { earlierRuns, earlierSeconds } = this.#journal;
    if (mustResume) Object.assign(session.journal, { earlierRuns, earlierSeconds });
    session.cleanups.push(() => {
      this.#journal.spend(session.engine.runs, session.progress.figures().seconds);
      this.#journal.close(false);
    });
  }

  /** Nothing is written before the first note, so that a command that cannot start leaves no trace. */
  #note(name: string, value: unknown): void {
    if (!this.#isOpen) this.#claim();
    this.#isOpen = true;
    this.#journal.note(name, value);
  }

  /** A run that reached a limit says nothing of what happens under another. */
  #verdictName = (hash: string, isLimited: boolean): string => `input ${hash}${isLimited ? ` ${this.limits}` : ""}`;

  verdictOn(hash: string): Verdict | undefined {
    const { notes } = this.#journal;
    const id = notes.get(this.#verdictName(hash, false)) ?? notes.get(this.#verdictName(hash, true));
    const signature = notes.get(`signature ${id}`) as Signature | undefined;
    // What an older version took for one failure may be several, so such an input is run again.
    const isOutdated = signature && !isAtLimit(signature) && id !== idOf(signature);
    return id === undefined || isOutdated ? undefined : { signature };
  }

  noteVerdict(hash: string, signature: Signature | undefined): void {
    const id = signature ? idOf(signature) : "";
    if (signature && !this.#journal.notes.has(`signature ${id}`)) this.#note(`signature ${id}`, signature);
    this.#note(this.#verdictName(hash, signature !== undefined && isAtLimit(signature)), id);
  }

  /** Whether an input has not failed again as its verdict says. */
  isFlaky({ hash, signature }: Failure): boolean {
    return this.#journal.notes.get(`flaky ${hash}`) === signature.form;
  }

  noteFlaky({ hash, signature }: Failure): void {
    this.#note(`flaky ${hash}`, signature.form);
  }

  get bugs(): Bug[] {
    const bugs: Bug[] = [];
    for (let bug = this.#bug(1); bug; bug = this.#bug(bug.number + 1)) bugs.push(bug);
    return bugs;
  }

  #bug(number: number): Bug | undefined {
    return this.#journal.notes.get(`bug ${number}`) as Bug | undefined;
  }

  noteBug(bug: Bug): void {
    this.#note(`bug ${bug.number}`, bug);
  }
}
