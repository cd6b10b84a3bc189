import type { Frame, Place } from "./frames.js";

/** What a tool has said of its failure, as it said it. */
export interface Report {
  /** What the user is told that it is, such as "failed assertion". */
  readonly form: string;
  /** Where in the output it starts. */
  readonly index: number;
  readonly message: string;
  /** The message's first line with the values that it dumps, where `message` lacks those. */
  readonly whole?: string;
  /** The message's other lines. */
  readonly more?: string | undefined;
  /** Where the tool says that it failed, apart from any stack. */
  readonly place?: Place | undefined;
  /** Innermost first, without those that report a failure and are the same for every one. */
  readonly frames?: readonly Frame[];
  /** Many bugs have this message and place, so only a stack tells them apart. */
  readonly isGeneric?: boolean;
  /** Other tools than the format's own use these words too. */
  readonly isCommonWording?: boolean;
  /** The message of the exception that led to it. */
  readonly cause?: string | undefined;
  /** What the message quotes may be data from the input. */
  readonly quotesInput?: boolean;
  /** A faulty input provokes such a report too. It is the tool's crash only if the top frame is the tool's. */
  readonly isException?: boolean;
  /** The engine's own function that threw it. */
  readonly builtIn?: string | undefined;
  /** It is known to be the tool turning its input down. */
  readonly isRejection?: boolean;
}

/** Finds one tool's way of reporting a failure in an output. */
export type Format = (text: string) => Report | undefined;

type Details = Partial<Report>;

/**
 * The format that a pattern finds. Its groups, or else all of it, are the message, unless `read` gives another.
 * `read` gets the match, and the text from there on.
 */
export const formatOf =
  (form: string, pattern: RegExp, read?: (found: RegExpExecArray, rest: string) => Details): Format =>
  (text) => {
    const found = pattern.exec(text);
    if (!found) return undefined;
    const message = found.slice(1).filter(Boolean).join(": ") || found[0];
    return { form, index: found.index, message, ...read?.(found, text.slice(found.index)) };
  };

/** The first of the formats that an output holds. */
export const firstOf =
  (...formats: readonly Format[]): Format =>
  (text) => {
    for (const format of formats) {
      const report = format(text);
      if (report) return report;
    }
    return undefined;
  };

export const INTERNAL_ERROR = "internal compiler error";
