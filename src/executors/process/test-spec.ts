import * as fs from "node:fs";
import { resolve } from "node:path";
import type { Run } from "../../failures/run.js";
import { reasonOf, UserError } from "../../report/errors.js";
import { shellLine, shellQuote } from "../../report/text.js";
import type { Outcome } from "../../search/search.js";
import { digest } from "../../text/digest.js";
import type { Launch, Limits } from "./launch.js";
import { HAS_PROCESS_TABLE } from "./process-table.js";

export interface TestOptions {
  readonly test?: string | undefined;
  readonly match?: RegExp;
  readonly require?: readonly string[];
  readonly compare?: readonly string[];
  readonly maxMemory?: number;
}

/** Something of the user's to run on a candidate. */
export type Program = Pick<Launch, "env" | "isEnvWhole" | "under" | "watched" | "own"> & {
  /** The files and folders of the user's that a command is not to see, by their absolute paths. */
  readonly hides?: readonly string[] | undefined;
  /** The text that each side file starts with, by its name. `env` and `under` may hold their marks. */
  readonly sideFiles?: Readonly<Record<string, string>>;
} & (
    | { readonly kind: "script"; readonly path: string }
    | { readonly kind: "command"; readonly argv: readonly string[] }
    | { readonly kind: "shell"; readonly line: string }
  );

/** Lays a candidate out, and runs a program on it. */
export type Runner<Candidate> = (candidate: Candidate, program: Program, limits: Limits) => Promise<Run>;

/** The test as the user gave it. */
export interface TestSpec {
  readonly program: Program;
  /** With `--compare`, the program whose output must differ from the first one's. */
  readonly rival: Program | undefined;
  readonly match: RegExp | undefined;
  readonly requirements: readonly string[];
  readonly maxMemory: number | undefined;
  /** Replaces the usual meaning of the statuses, and the learning of a failure. */
  readonly readStatus?: (run: Run) => Outcome;
  /** Differs between calls that could judge a candidate differently. */
  readonly identity: string;
}

/** `{}` as a whole word of a shell command, or after `=`. */
const SHELL_PLACEHOLDER = /(?<=^|[\s=<;&|(])(?:\{\}|"\{\}"|'\{\}')(?=$|[\s;&|)<>])/g;

export const hasPlaceholder = (line: string): boolean => line.search(SHELL_PLACEHOLDER) >= 0;

export const fillShellLine = (line: string, paths: readonly string[]): string =>
  line.replace(SHELL_PLACEHOLDER, () => shellLine(paths));

/** The words that start a program, with `paths` for `{}`. */
export function argvOf(program: Program, paths: readonly string[] = ["."]): readonly string[] {
  if (program.kind === "script") return [program.path];
  if (program.kind === "shell") return ["/bin/sh", "-c", fillShellLine(program.line, paths)];
  return program.argv.flatMap((word) => {
    if (word === "{}") return paths;
    return word.endsWith("={}") ? paths.map((path) => word.slice(0, -"{}".length) + path) : [word];
  });
}

function readScript(path: string): Buffer {
  let content: Buffer;
  try {
    content = fs.readFileSync(path);
  } catch (error) {
    const hint = /\s/.test(path) ? "\nA test is one executable file. Put a command with arguments in a script." : "";
    throw new UserError(`cannot read the test ${path}: ${reasonOf(error)}${hint}`);
  }
  try {
    fs.accessSync(path, fs.constants.X_OK);
  } catch {
    throw new UserError(
      `the test ${path} is not executable. Run: chmod +x ${shellQuote(path)}\n` +
        "If it is an input, name the test first (coppice TEST FILE) or a command last (coppice FILE -- COMMAND).",
    );
  }
  const start = content.toString("utf8", 0, 256);
  if (/^#![^\n]*\r\n|^\ufeff#!/.test(start)) {
    const fault = start.startsWith("#!") ? "has Windows line ends (CRLF)" : "starts with a byte order mark";
    throw new UserError(`the test ${path} ${fault}, so the system cannot read its #! line. Convert it with dos2unix.`);
  }
  return content;
}

/** Checks that the options and the words after `--` give exactly one test. */
export function testSpecOf(options: TestOptions, command: readonly string[]): TestSpec {
  const { test, match, compare = [], require: requirements = [], maxMemory } = options;
  const given = [test !== undefined, command.length > 0, compare.length > 0].filter(Boolean).length;
  if (given === 0) throw new UserError("no test was given. Name a script with --test SCRIPT, or end with -- COMMAND");
  if (given > 1) throw new UserError("give only one of a test script, -- COMMAND and --compare");
  if (compare.length !== 0 && compare.length !== 2) throw new UserError("give --compare twice, once for each command");
  if (match && command.length === 0) throw new UserError("--match reads the output of a command: end with -- COMMAND");
  if (maxMemory && !HAS_PROCESS_TABLE) throw new UserError("--max-memory needs Linux, where /proc lists processes");

  const [first, rival] = compare.map((line): Program => ({ kind: "shell", line }));
  const program: Program =
    first ?? (test === undefined ? { kind: "command", argv: command } : { kind: "script", path: resolve(test) });
  const words = JSON.stringify([command, compare, match?.source, requirements]);
  const identity = digest(words, test === undefined ? "" : readScript(test));
  return { program, rival, match, requirements, maxMemory, identity };
}
