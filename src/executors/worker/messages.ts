// What Coppice and a worker tell each other.
import type { Kit } from "../executor.js";
import type { Fault } from "../process/supervisor/messages.js";
import type { Delta } from "./deltas.js";

/** A worker's first line is this and a `Greeting` in JSON. No version may change that. */
export const GREETING_MARK = "@coppice-worker ";

export interface Greeting {
  /** As `buildVersion` gives it. */
  readonly version: string;
  readonly host: string;
  /** Tells apart the workers that one prefix has started, as `srun -n 2` does. */
  readonly id: string;
}

/** A worker makes one run at a time. */
export type ToWorker =
  | { readonly type: "welcome"; readonly id: string }
  | { readonly type: "open"; readonly executor: number; readonly kind: Kit["kind"]; readonly setup: unknown }
  | { readonly type: "run"; readonly executor: number; readonly request: Delta }
  /** Calls off the run, which is still answered. */
  | { readonly type: "stop" }
  | { readonly type: "supply"; readonly name: string; readonly supply?: unknown; readonly fault?: Fault }
  | { readonly type: "leave" };

export type FromWorker =
  | { readonly type: "reply"; readonly reply?: unknown; readonly fault?: Fault }
  | { readonly type: "need"; readonly executor: number; readonly name: string };
