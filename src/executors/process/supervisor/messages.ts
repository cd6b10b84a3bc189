// What Coppice and its supervisor tell each other.

import type { Run } from "../../../failures/run.js";
import { UserError } from "../../../report/errors.js";
import type { Launch, Limits } from "../launch.js";
import type { Confinement } from "../view/view.js";

/** A run to make. Its `env` is the whole environment. */
export type Order = Launch & Omit<Limits, "signal">;

/** Without an order, it calls off the run of that id, which is still answered. */
export interface Request {
  readonly id: number;
  readonly order?: Order;
}

/** An error with its own properties, which a message would otherwise lose. */
export interface Fault {
  readonly message: string;
  readonly status?: number;
}

/** The supervisor's first words: how it confines runs, or why it does not. */
export type Ability =
  { readonly confinement: Confinement } | { readonly confinement?: undefined; readonly why: string };

export type Reply =
  | { readonly ability: Ability }
  | { readonly id: number; readonly run: Run }
  | { readonly id: number; readonly fault: Fault }
  | { readonly signal: NodeJS.Signals };

export const faultOf = (error: Error): Fault => ({ ...error, message: error.message });

export const errorOf = (fault: Fault): Error =>
  fault.status === undefined ? Object.assign(new Error(), fault) : new UserError(fault.message, fault.status);
