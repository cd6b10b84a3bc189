// Places and stacks, and which part of them identifies a bug.
import { basename } from "node:path";

export interface Place {
  /** A source file, or the program or library that holds the code. */
  readonly file: string;
  /** Such as "tree.c:12" or "cc1+0x2f". It is empty where only the file is known. */
  readonly label: string;
}

export interface Frame extends Place {
  /** Empty for a function that has none, or in a stripped program. */
  readonly name: string;
  /** It lies in a standard library, which is seldom where the bug is. */
  readonly isLibrary?: boolean;
}

/** `position` is a line, or a line and a column. Line 0 is how tools say that they know none. */
export const sourcePlace = (file: string, position = ""): Place => ({
  file,
  label: /^[1-9]/.test(position) ? `${basename(file)}:${position}` : "",
});

export const codePlace = (file: string, offset: string): Place => ({ file, label: `${basename(file)}+${offset}` });

const SOURCE_PLACE = /([\w./+-]{1,300}\.[a-zA-Z][a-zA-Z+]{0,3})(?::|"?,? line |\()(\d+(?::\d+)?)/;

/** The first `file.c:12`, `file.c(12)` or `file.c, line 12` in a message. */
export function placeIn(message: string): Place | undefined {
  const [, file, position] = SOURCE_PLACE.exec(message) ?? [];
  return file === undefined ? undefined : sourcePlace(file, position);
}

/** The frames that a pattern finds, from its groups `name`, `file` and `position`. */
export const framesBy = (pattern: RegExp, text: string): Frame[] =>
  Array.from(text.matchAll(pattern), ({ groups: { name = "", file = "", position } = {} }) => ({
    name,
    ...sourcePlace(file, position),
  }));

/** The frames outside the last one that passes the test. */
export const outside = (frames: readonly Frame[], test: (frame: Frame) => boolean): Frame[] =>
  frames.slice(frames.findLastIndex(test) + 1);

/** A tool's own function for giving up, which all of its bugs call. */
const GIVES_UP =
  /(?:^|[.:])_*(?:assert\w*|Assert\.\w+|check|fail\w*|fatal\w*|throw\w*|raise\w*|panic\w*|abort\w*|die|bug|error|internal_?error|invariant|unreachable)$/i;

/** More frames would tie the failure to one path through the tool, and keep input that only takes that path. */
const TOP_FRAMES = 2;

function frameInWords({ name, label }: Frame): string {
  if (name === "") return `at ${label}`;
  return label === "" ? `in ${name}` : `in ${name} (${label})`;
}

/** The top frames, each function once. Of a caller only the name counts, unless it is the first outside a library. */
export function topFrames(stack: readonly Frame[]): string[] {
  const known = stack.filter(({ name, label }) => name !== "" || label !== "");
  const first = known.findIndex(({ name }) => !GIVES_UP.test(name));
  const frames = known.slice(Math.max(first, 0));
  const top = new Map<string, Frame>();
  for (const frame of frames) {
    const key = frame.name || frame.label;
    if (top.size < TOP_FRAMES && !top.has(key)) top.set(key, frame);
  }
  const own = frames.find(({ isLibrary }) => !isLibrary);
  return Array.from(new Set([...top.values(), ...(own ? [own] : [])]), (frame) =>
    frameInWords(frame === frames[0] || frame === own || frame.name === "" ? frame : { ...frame, label: "" }),
  );
}

/** A shorter stack may not hold the whole of a cycle several times. */
export const LEAST_CYCLING_FRAMES = 30;
/** Where a stack is cut off is chance, so counts that are this close are equal. */
const NEARLY = 0.75;

/** The top of a stack that has overflowed is a matter of chance. The function that recurs most below it is not. */
export function recurringFrame(stack: readonly Frame[]): string[] {
  if (stack.length < LEAST_CYCLING_FRAMES) return [];
  const counts = new Map<string, number>();
  for (const { name, label } of stack.slice(stack.length >> 1)) {
    counts.set(name || label, (counts.get(name || label) ?? 0) + 1);
  }
  const most = Math.max(...counts.values());
  const [first] = [...counts.keys()].filter((key) => (counts.get(key) ?? 0) >= NEARLY * most).sort();
  return first && most > 2 ? [`recursion through ${first}`] : [];
}
