import type { Recursion } from "./recursion.js";
import type { Remarks } from "./remarks.js";

export type Raised = "exception" | "assertion";

/** What a run's output says of its failure. */
export interface Finding extends Remarks {
  readonly form: string;
  /** Normalised: the message, and then where the tool was. */
  readonly lines: readonly string[];
  /** The tool broke, as against turning its input down or passing on the input's own exception. */
  readonly isCrash: boolean;
  /** The input's own code has raised it, directly or through a built-in. It is no part of what identifies the failure. */
  readonly raised?: Raised;
  /** The tool may have thrown it or stopped on purpose, to turn its input down. */
  readonly mayBeMeant?: boolean;
  /** What recurs in an overflow whose stack is too short for `lines` to say. */
  readonly recursion?: Recursion | undefined;
  /** The other tests that failed in the run. Their order may be chance. */
  readonly others?: readonly Finding[];
  /** Any tool may use its words, and it names no place. So the rest of the output must tell it from others. */
  readonly isVague?: boolean;
  /** Nothing in it tells one bug from another. */
  readonly isBare?: boolean;
  /** A place identifies the bug, so the message may go on as it likes from its first quotation. */
  readonly ignoresQuotes?: boolean;
  /** The tool had found errors in the input before it crashed. */
  readonly followsErrors?: boolean;
}
