// Where a page's errors come from.
import { preloadOf } from "./preload.js";

/** How an error left the place of a stack, if that was not by being thrown. */
export interface Fate {
  /** The page caught the error and logged it. */
  readonly isCaught?: boolean | undefined;
  /** The call there read a response as JSON, and was rejected later. This is the start of that response's body. */
  readonly body?: string | undefined;
}

export interface Stack extends Fate {
  readonly message: string;
  readonly stack: string;
  readonly isLogged?: boolean;
}

/** A line of a stack. Lines and columns count from 1. */
export interface StackFrame extends Fate {
  readonly address: string;
  readonly line: number;
  readonly column: number;
}

/** Where a console message's first argument takes the values of the others. */
export const SPECIFIERS = /%[sdifoOc%]/g;

export const FRAME = /(?<=^|[ (@])((?:https?:\/)?\/\S*):(\d+):(\d+)\)?$/gm;
/** One error may have two stacks: where it was made, and where it was logged. */
const MOST_STACKS = 2;
/** A parser gives up early on what is no JSON at all. */
const LONGEST_BODY = 10_000;

/**
 * Writes the `Stack` of each error that is thrown or logged, and of each call that logs one. The error of a response
 * that is no JSON has no stack, so that of the call stands for it.
 */
export const STACK_PRELOAD = preloadOf(`
  const tell = (message, stack, more) => stack && write(JSON.stringify({ message: "" + message, stack, ...more }));
  addEventListener("error", ({ error, filename, lineno, colno }) =>
    tell(error?.message ?? "", error?.stack ?? (filename && [filename, lineno, colno].join(":"))));
  addEventListener("unhandledrejection", ({ reason }) => tell(reason?.message, reason?.stack));
  const [logError, { json }] = [console.error, Response.prototype];
  console.error = (...words) => {
    for (const word of words) if (word instanceof Error) tell(word.message, word.stack, { isLogged: true, isCaught: true });
    const pieces = (words.find((word) => typeof word === "string") ?? "").split(${SPECIFIERS});
    tell(pieces.sort((a, b) => b.length - a.length)[0], Error().stack, { isLogged: true });
    logError(...words);
  };
  Response.prototype.json = function () {
    const { stack } = Error();
    const copy = this.bodyUsed ? new Response() : this.clone();
    return json.call(this).catch(async (error) => {
      tell(error.message, stack, { body: (await copy.text().catch(() => "")).slice(0, ${LONGEST_BODY}) });
      throw error;
    });
  };`);

/** The frames of the stacks that a failure's message tells of, the innermost first. */
export function framesIn(stacks: readonly Stack[], message: string): StackFrame[] {
  const told = stacks.filter((error) => message.includes(error.message));
  return (told.length > 0 ? told : stacks).slice(0, MOST_STACKS).flatMap(({ stack, isCaught, body }) =>
    Array.from(String(stack).matchAll(FRAME), ([, address = "", line, column]) => ({
      address,
      line: Number(line),
      column: Number(column),
      isCaught,
      body,
    })),
  );
}

/** A frame with a place, as V8 or Firefox writes it. A bundler's address may hold brackets and spaces. */
const PLACED_FRAME = /^(?:\s+at (?:async )?(?:(.*?) \()?|(\S*?)@)(\S.*):\d+:\d+\)?$/m;

/** The innermost frame of the error that a failure's message tells of, past those of built-ins. */
export function throwerIn(stacks: readonly Stack[], message: string): { name: string; address: string } | undefined {
  const [, name, other, address] =
    PLACED_FRAME.exec(stacks.find((error) => message.includes(error.message))?.stack ?? "") ?? [];
  return address === undefined ? undefined : { name: name ?? other ?? "", address };
}
