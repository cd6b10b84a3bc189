import type { Heap } from "../heap/heap.js";
import { UNDER_CONSTRUCTION } from "../heap/schema.js";
import { atTurnEnd } from "../heap/turn.js";
import type { Place } from "../instrument/sites.js";
import type { Row } from "../query/query.js";

/** A row that has come to hold, until its rule's actions run. It lapses if the row stops holding before then. */
export interface Finding {
  readonly row: Row;
  /** The update that made it hold. */
  readonly at: Place;
  readonly act: (finding: Finding) => void;
}

/** A row is found anew each time that it comes to hold, and only its latest finding counts. */
const stands = (finding: Finding): boolean => finding.row.holds && finding.row.finding === finding;

/** The findings of one rule that wait for the end of a function. */
export class Checkpoint {
  waiting: Finding[] = [];
  /** How many calls of its functions are running. Only the end of the outermost counts. */
  depth = 0;
  wasReached = false;

  constructor(
    readonly functions: readonly string[],
    /** The rule's place. */
    readonly rule: string,
  ) {}

  /** The first that still waits for an end. */
  get unchecked(): Finding | undefined {
    return this.waiting.find(stands);
  }

  add(finding: Finding): void {
    const last = this.waiting.at(-1);
    if (last && !stands(last)) this.waiting.pop();
    this.waiting.push(finding);
  }
}

/** Decides when actions run: once the update is over, its objects are constructed, and the rule's function has ended. */
export class Agenda {
  readonly due: Finding[] = [];
  readonly checkpoints: Checkpoint[] = [];
  /** Under the object whose constructor they wait for. */
  readonly #held = new Map<object, Finding[]>();
  #isSettling = false;
  #isSweepDue = false;

  constructor(private readonly heap: Heap) {}

  /** Runs what is due. An action's own updates can make more due. */
  settle(): void {
    if (this.#isSettling) return;
    this.#isSettling = true;
    try {
      for (const finding of this.due) if (stands(finding)) this.#actOrHold(finding);
    } finally {
      this.due.length = 0;
      this.#isSettling = false;
    }
  }

  /** Runs several updates, and only then what they make due. */
  atOnce(updates: () => void): void {
    const wasSettling = this.#isSettling;
    this.#isSettling = true;
    try {
      updates();
    } finally {
      this.#isSettling = wasSettling;
      this.settle();
    }
  }

  constructed(object: object): void {
    if (this.#held.size === 0) return;
    for (const finding of this.#held.get(object) ?? []) this.due.push(finding);
    this.#held.delete(object);
  }

  /** Tells of the end of a function. `levels` is 0 for one that can suspend, as its start is not counted. */
  reached(checkpoints: readonly Checkpoint[], levels: number): void {
    for (const checkpoint of checkpoints) {
      checkpoint.depth -= levels;
      checkpoint.wasReached = true;
      if (checkpoint.depth > 0 || checkpoint.waiting.length === 0) continue;
      if (checkpoint.waiting.length === 1) {
        const finding = checkpoint.waiting.pop() as Finding;
        if (stands(finding)) this.due.push(finding);
      } else for (const finding of checkpoint.waiting.splice(0)) if (stands(finding)) this.due.push(finding);
    }
  }

  /** No constructor outlasts its turn. One whose end was not seen threw, or was called by code that is not watched. */
  stopWaitingForConstructors(): void {
    for (const object of this.#held.keys()) {
      this.heap.assumeConstructed(object);
      this.constructed(object);
      this.settle();
    }
  }

  #actOrHold(finding: Finding): void {
    const unfinished = finding.row.values.find((value) => this.heap.kindsOf(value) & UNDER_CONSTRUCTION) as
      | object
      | undefined;
    if (!unfinished) finding.act(finding);
    else if (!this.#held.get(unfinished)?.push(finding)) {
      this.#held.set(unfinished, [finding]);
      this.#sweepAtTurnEnd();
    }
  }

  #sweepAtTurnEnd(): void {
    if (this.#isSweepDue) return;
    this.#isSweepDue = true;
    atTurnEnd(() => {
      this.stopWaitingForConstructors();
      this.#isSweepDue = false;
    });
  }
}
