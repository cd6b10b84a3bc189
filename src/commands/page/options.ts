import type { Header } from "../../executors/browser/exchanges.js";
import type { Setup } from "../../executors/browser/launch.js";
import type { Kind } from "../../failures/page.js";
import type { StrategyName } from "../../search/strategies.js";
import type { SessionOptions } from "../../session/setup.js";

export interface PageOptions extends SessionOptions {
  readonly serve?: string;
  readonly actions?: string;
  /** Only the last counts. */
  readonly browser?: readonly string[];
  readonly browserFlag?: readonly string[];
  readonly viewport?: Setup["viewport"];
  readonly differsFrom?: string;
  readonly selector?: string;
  readonly measure?: string;
  readonly failure?: Kind;
  readonly condition?: string;
  readonly match?: RegExp;
  readonly require?: readonly string[];
  readonly wait?: number;
  readonly allowHost?: readonly string[];
  readonly allowMissing?: boolean;
  readonly header?: readonly Header[];
  readonly profile?: string;
  readonly root?: string;
  readonly include?: readonly string[];
  readonly strategy: StrategyName;
  readonly keepNames?: boolean;
  readonly guard?: boolean;
  readonly smallest?: boolean;
  readonly inPlace?: boolean;
}
