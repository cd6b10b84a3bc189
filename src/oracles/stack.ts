// Where a crash says nothing of its place, gdb is asked.

import type { Engine } from "../engine/engine.js";
import { type Debugged, hasGdb, underGdb } from "../executors/process/gdb.js";
import type { Limits } from "../executors/process/launch.js";
import type { Program } from "../executors/process/test-spec.js";
import { RUST_PANIC } from "../failures/formats/rust.js";
import type { Renames } from "../failures/normalize.js";
import type { Ownership } from "../failures/ownership.js";
import type { Run } from "../failures/run.js";
import { type Signature, sameFailure, withStack } from "../failures/signature.js";

/** One input, and how to run the command on it. */
export interface Crasher {
  readonly program: Program;
  readonly run: (program: Program, limits: Limits) => Promise<Run>;
  readonly ownership: Ownership;
  readonly limits: Limits;
}

export interface Located {
  readonly signature: Signature;
  /** Which of the command's children crashes, or 0 for the command itself. */
  readonly child: number;
}

/** A wrapper script starts few programs before the tool, and each costs a run to rule out. */
const MOST_CHILDREN = 8;
/** What gdb may take to read a large program's symbols. */
const GDB_SECONDS = 20;

export const needsStack = ({ isBare, isCrash }: Signature): boolean => isBare === true && isCrash;

/** Whether a run without gdb fails as is known. A bare crash then shows only how it ends. */
export const failsAlike = (known: Signature, told: Signature | undefined, renames?: Renames): boolean =>
  told !== undefined && (needsStack(told) ? told.ending === known.ending : sameFailure(known, told, renames));

export const debug = ({ program, run, limits }: Crasher, child: number): Promise<Debugged> =>
  underGdb(program, child, (wrapped) => run(wrapped, { ...limits, seconds: limits.seconds + GDB_SECONDS }));

/** The signature with the stack of one run under gdb, if that gives any. */
export async function withStackOf(crasher: Crasher, bare: Signature, child: number): Promise<Signature | undefined> {
  const { run, log } = await debug(crasher, child);
  return withStack(bare, run, log, crasher.ownership);
}

/** Looks for the process that crashes. Each try counts as a run. */
export async function locate(engine: Engine, crasher: Crasher, bare: Signature): Promise<Located | undefined> {
  const children = bare.ending.startsWith("signal")
    ? [0]
    : Array.from({ length: MOST_CHILDREN }, (_, index) => index + 1);
  for (const child of hasGdb() ? children : []) {
    if (!engine.hasRunsLeft) break;
    const { run, log } = await engine.run(() => debug(crasher, child));
    const signature = withStack(bare, run, log, crasher.ownership);
    if (signature) return { signature, child };
    // With no child left, the command itself may have caught its signal, as gcc's cc1 does.
    if (!log.hasFollowed && child > 0) children.splice(child, MOST_CHILDREN, 0);
  }
  return undefined;
}

/** What the user is told of a signature that cannot tell bugs apart. */
export function bareWarning({ isCrash, form }: Signature): string {
  const remedy = (): string => {
    if (!isCrash) return "Have the tool say why it fails.";
    if (form === RUST_PANIC) return "Set RUST_BACKTRACE=1.";
    return hasGdb() ? "gdb finds no stack either." : "Install gdb, or build the tool with a sanitizer.";
  };
  return `Warning: this bare failure does not say where the tool fails, so another bug that ends alike would pass for it. ${remedy()}`;
}
