// An exception as Java and JavaScript print it: a message of some lines, and then a frame on each line.

export interface Thrown {
  /** Where the heading starts. */
  readonly index: number;
  readonly heading: string;
  /** The groups of the heading's pattern. */
  readonly message: string;
  /** The lines between the heading and the stack. */
  readonly more: string;
  readonly stack: string;
}

/** How many lines a message may have. */
const LONGEST_MESSAGE = 40;

/** Each stack that has a heading above it, in order. */
export function stacksIn(text: string, frameLine: RegExp, headingLine: RegExp): Thrown[] {
  const found: (Omit<Thrown, "stack" | "more"> & { readonly lines: string[]; readonly more: string[] })[] = [];
  let open: { readonly thrown: (typeof found)[number]; readonly line: number } | undefined;
  let index = 0;
  for (const [number, line] of text.split("\n").entries()) {
    if (frameLine.test(line)) {
      if (open?.thrown.lines.push(line) === 1) found.push(open.thrown);
    } else {
      if (open && (open.thrown.lines.length > 0 || number - open.line > LONGEST_MESSAGE)) open = undefined;
      open?.thrown.more.push(line);
      const message = open ? undefined : headingLine.exec(line)?.slice(1).join("");
      if (message) open = { thrown: { index, heading: line, message, lines: [], more: [] }, line: number };
    }
    index += line.length + 1;
  }
  return found.map(({ lines, more, ...thrown }) => ({ ...thrown, more: more.join("\n"), stack: lines.join("\n") }));
}
