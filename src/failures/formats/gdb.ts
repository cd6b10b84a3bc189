// The script under which gdb runs a command, and what it then logs.
import { constants } from "node:os";
import { codePlace, type Frame, outside, sourcePlace } from "../frames.js";
import { functionName, withoutRuntime } from "../native-frames.js";
import type { Run } from "../run.js";

/** Enough to show what recurs in a stack that has overflowed. */
const MOST_FRAMES = 200;
/** A fault this near the stack pointer, under a stack that deep, is an overflow. */
const STACK_REACH = 2n ** 20n;

/** gdb is not reliable with several processes at once. It follows the command itself, or the nth child that it starts. */
const start = (child: number): string[] =>
  child === 0
    ? ["run"]
    : [
        "catch fork",
        "catch vfork",
        "run",
        ...Array(child - 1).fill("continue"),
        "delete",
        "set follow-fork-mode child",
        "continue",
      ];

/** Logs the stack at each signal of a crash, and then how the process ends. gdb keeps SIGTRAP unless told to pass it. */
export const gdbScript = (child: number): string => `set width 0
set print frame-arguments none
set print frame-info location-and-address
unset environment LINES
unset environment COLUMNS
handle all nostop noprint pass
handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT stop print pass
${start(child).join("\n")}
echo @followed\\n
while $_thread != 0
  sharedlibrary
  printf "@stack %lu %lu\\n", $sp, $_siginfo._sifields._sigfault.si_addr
  backtrace ${MOST_FRAMES}
  info proc mappings
  if $_siginfo.si_signo == ${constants.signals.SIGTRAP}
    signal SIGTRAP
  else
    continue
  end
end
echo @end\\040
output $_exitcode
echo \\040
output $_exitsignal
`;

export interface GdbLog {
  /** Whether there was such a process. */
  readonly hasFollowed: boolean;
  /** At the last signal. */
  readonly frames: readonly Frame[];
  readonly isOverflow: boolean;
  readonly ending: Pick<Run, "status" | "signal"> | undefined;
}

const MAPPING = /^ +(0x[\da-f]+) +(0x[\da-f]+) +0x[\da-f]+ +(0x[\da-f]+) +(?:[rwxps-]{4} +)?(\/.*)/gm;
const FRAME = /^#\d+ +(?:(0x[\da-f]+) in )?(.*?)(?: at (.*):(\d+)| from \S+)?$/gm;

function framesIn(text: string): Frame[] {
  const mappings = Array.from(text.matchAll(MAPPING), ([, from = "", to = "", offset = "", file = ""]) => ({
    from: BigInt(from),
    to: BigInt(to),
    offset: BigInt(offset),
    file,
  }));
  return Array.from(text.matchAll(FRAME), ([, at = "0", words = "", source, line]) => {
    const address = BigInt(at);
    const name = words.startsWith("<") ? words : functionName(words);
    const module = mappings.find(({ from, to }) => from <= address && address < to);
    if (source !== undefined) return { name, ...sourcePlace(source, line) };
    if (!module) return { name, file: "", label: "" };
    return { name, ...codePlace(module.file, `0x${(address - module.from + module.offset).toString(16)}`) };
  });
}

function endingIn(log: string): GdbLog["ending"] {
  const [, status, number] = /^@end (\w+) (\w+)/m.exec(log) ?? [];
  const [signal] = Object.entries(constants.signals).find(([, each]) => each === Number(number)) ?? [];
  return status === undefined ? undefined : { status: signal ? undefined : Number(status), signal };
}

export function readGdbLog(log: string): GdbLog {
  const last = log.slice(Math.max(0, log.lastIndexOf("@stack ")));
  const [, pointer, fault = "0"] = /^@stack (\d+) (\d+)/.exec(last) ?? [];
  const stack = pointer === undefined ? [] : framesIn(last);
  const distance = BigInt(fault) - BigInt(pointer ?? 0);
  // A signal that a script has sent with `kill` says nothing of where its shell is.
  const isSent = /^(?:__GI_)?_*kill$/.test(stack[0]?.name ?? "");
  return {
    hasFollowed: log.includes("@followed"),
    frames: isSent ? [] : withoutRuntime(outside(stack, ({ name }) => name === "<signal handler called>")),
    isOverflow: stack.length >= MOST_FRAMES && -STACK_REACH < distance && distance < STACK_REACH,
    ending: endingIn(log),
  };
}
