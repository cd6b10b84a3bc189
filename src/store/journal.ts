import * as fs from "node:fs";
import type { Memory } from "../engine/engine.js";
import { UserError } from "../report/errors.js";
import type { Outcome } from "../search/search.js";
import { OWNER_ALONE } from "./access.js";
import { replaceFiles, writing } from "./output.js";

const FORMAT = 1;

/** A journal is lines of JSON: a header, and then these. */
type Entry =
  | readonly ["run", hash: string, outcome: Outcome]
  | readonly ["saved", hash: string, size: number]
  | readonly ["note", name: string, value: unknown]
  // What all calls so far have cost, with the runs that left no outcome. A call that is killed does not get to say.
  | readonly ["spent", runs: number, seconds: number]
  // The test broke, so the outcomes since the bug last showed mean nothing.
  | readonly ["broken"]
  // The failure is now read more strictly, so a candidate that showed the bug may have shown another.
  | readonly ["stricter"];

const headerOf = (call: string): string => `${JSON.stringify({ format: FORMAT, call })}\n`;

/** A line that a kill or a full disk cut short is not JSON, and is passed over. */
function parseLine(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}

/**
 * What a reduction has learned, kept on disk. Searches are deterministic, so `--resume` starts over and takes each
 * outcome from here, without a run, until it passes the point where the earlier call stopped.
 */
export class Journal implements Memory {
  readonly isResumed: boolean;
  /** The results that earlier calls saved, in order. */
  readonly saved: { readonly hash: string; readonly size: number }[] = [];
  readonly notes = new Map<string, unknown>();
  earlierRuns = 0;
  earlierSeconds = 0;
  /** The size of each of those results, with the runs spent by then. */
  readonly curve: (readonly [runs: number, size: number])[] = [];
  private readonly outcomes = new Map<string, Outcome[]>();
  private unwritten: string;
  private fd: number | undefined;

  constructor(
    readonly path: string,
    call: string,
    resume: boolean,
  ) {
    this.isResumed = resume && Journal.exists(path);
    this.unwritten = this.isResumed ? "\n" : headerOf(call);
    if (!this.isResumed) return;
    const [header, ...entries] = fs.readFileSync(path, "utf8").split("\n").flatMap(parseLine);
    const stored = (header ?? {}) as { format?: unknown; call?: unknown };
    const refuse = (why: string): UserError =>
      new UserError(`cannot resume: ${why}. Leave out --resume to start again.`);
    if (stored.format !== FORMAT) throw refuse(`${path} is not in format ${FORMAT}, which this version reads`);
    if (stored.call !== call) throw refuse("the input, the test or an option differs from the stopped run's");
    let runs: Extract<Entry, { 0: "run" }>[] = [];
    for (const entry of entries.filter(Array.isArray) as unknown as Entry[]) {
      if (entry[0] === "note") this.notes.set(entry[1], entry[2]);
      if (entry[0] === "saved") this.saved.push({ hash: entry[1], size: entry[2] });
      if (entry[0] === "saved") this.curve.push([this.earlierRuns, entry[2]]);
      if (entry[0] === "run") runs.push(entry);
      if (entry[0] === "run") this.earlierRuns++;
      if (entry[0] === "spent") [, this.earlierRuns, this.earlierSeconds] = entry;
      if (entry[0] === "stricter") runs = runs.filter(([, , outcome]) => outcome !== "shows");
      if (entry[0] === "broken") runs.length = runs.findLastIndex(([, , outcome]) => outcome === "shows") + 1;
    }
    for (const [, hash, outcome] of runs) this.outcomes.set(hash, [...(this.outcomes.get(hash) ?? []), outcome]);
  }

  static exists(path: string): boolean {
    return fs.existsSync(path) && fs.statSync(path).size > 0;
  }

  /** Whether the journal at a path is this call's. */
  static isOf(path: string, call: string): boolean {
    return Journal.exists(path) && fs.readFileSync(path, "utf8").startsWith(headerOf(call));
  }

  knows(hash: string): boolean {
    return (this.outcomes.get(hash)?.length ?? 0) > 0;
  }

  recall(hash: string): Outcome | undefined {
    return this.outcomes.get(hash)?.shift();
  }

  record(hash: string, outcome: Outcome): void {
    this.add("run", hash, outcome);
  }

  spend(runs: number, seconds: number): void {
    this.add("spent", this.earlierRuns + runs, this.earlierSeconds + seconds);
  }

  voidLatest(): void {
    this.add("broken");
  }

  voidKept(): void {
    for (const [hash, outcomes] of this.outcomes) {
      this.outcomes.set(
        hash,
        outcomes.filter((outcome) => outcome !== "shows"),
      );
    }
    this.add("stricter");
  }

  add(...entry: Entry): void {
    this.unwritten += `${JSON.stringify(entry)}\n`;
    if (this.fd !== undefined) this.start();
  }

  note(name: string, value: unknown): void {
    this.notes.set(name, value);
    this.add("note", name, value);
  }

  /** A journal holds whatever a tool has printed or read, so it is for its owner alone. */
  private open(): number {
    const { path, isResumed } = this;
    // A file that is there already would keep its permissions, so a journal that goes on is written anew.
    const earlier = isResumed ? fs.readFileSync(path) : Buffer.of();
    replaceFiles([{ path, bytes: earlier }], { audience: OWNER_ALONE });
    return fs.openSync(path, "a");
  }

  /** Nothing is written until this is called, so that a call that is refused leaves no trace. */
  start(): void {
    writing(this.path, () => {
      this.fd ??= this.open();
      fs.writeFileSync(this.fd, this.unwritten);
    });
    this.unwritten = "";
  }

  close(isFinished: boolean): void {
    if (this.fd === undefined) return;
    fs.closeSync(this.fd);
    if (isFinished) fs.rmSync(this.path, { force: true });
  }
}
