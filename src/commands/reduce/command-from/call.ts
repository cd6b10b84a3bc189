// Turns a call with --command-from into the one that the user would have typed with `-- COMMAND`.
import { extname, isAbsolute, join } from "node:path";
import { languageOf, preprocessorOf } from "../../../../grammars/index.js";
import { shortPath, statOf } from "../../../inputs/paths.js";
import { UserError } from "../../../report/errors.js";
import { shellLine } from "../../../report/text.js";
import { backupOf } from "../../../store/in-place.js";
import { isProtected } from "../../../text/protected.js";
import type { ReduceOptions } from "../job.js";
import { callsCc1, clangCommand, isUnedited } from "./clang.js";
import { databaseCommand, isDatabase } from "./database.js";
import { gccCommand, isBugReport } from "./gcc.js";
import { readText } from "./words.js";

export interface Call {
  /** The words before `--`. */
  readonly operands: string[];
  readonly command: string[];
  readonly options: ReduceOptions;
}

const DATABASE = "compile_commands.json";
/** What is larger is no script, and is read only if it could be gcc's report. */
const LARGEST_SCRIPT = 2 ** 20;

function fromClang(path: string, text: string, { operands, options }: Call): Call {
  const { argv, source } = clangCommand(path, text);
  const [file = shortPath(source), ...others] = operands;
  if (others.length > 0) throw new UserError(`${path} compiles one file, so name only that one`);
  // clang has put the headers into the file, but has left every macro and condition in them.
  const preprocess =
    preprocessorOf(options.lang ?? languageOf(file)) !== undefined &&
    !isProtected({ text: readText(originalOf(file, options)) });
  return { operands: [file], command: argv, options: { ...options, preprocess: preprocess || options.preprocess } };
}

function fromGcc(path: string, text: string, { operands, options }: Call): Call {
  const { argv, language } = gccCommand(path, text);
  if (operands.length > 1) throw new UserError(`${path} compiles one file, so name only that one`);
  return { operands: [operands[0] ?? path], command: argv, options: { ...options, lang: options.lang ?? language } };
}

function fromDatabase(path: string, text: string, call: Call): Call {
  if (call.operands.length === 0) {
    throw new UserError(`name the file to reduce: coppice FILE --command-from ${shellLine([path])}`);
  }
  return { ...call, command: databaseCommand(path, text, call.operands) };
}

/** A stopped run in place has left a result under the file's name. */
const originalOf = (path: string, { inPlace, resume }: ReduceOptions): string =>
  inPlace && resume && statOf(backupOf(path)) ? backupOf(path) : path;

function takeCommand(named: string, call: Call): Call {
  const { command, options } = call;
  if (command.length > 0 || options.test !== undefined || options.compare) {
    throw new UserError("give only one of --command-from, a test script, -- COMMAND and --compare");
  }
  const path = statOf(named)?.isDirectory() ? join(named, DATABASE) : named;
  const text = readText(originalOf(path, options));
  const read = isDatabase(text) ? fromDatabase : isBugReport(text) ? fromGcc : callsCc1(text) ? fromClang : undefined;
  if (!read) {
    throw new UserError(
      `${path} is not the script of a clang crash, the file of gcc's -freport-bug, or a ${DATABASE}. ` +
        `If it is a test, run: coppice --test ${shellLine([path])} FILE`,
    );
  }
  const taken = read(path, text, call);
  const [tool = ""] = taken.command;
  if (isAbsolute(tool) && !statOf(tool)) {
    throw new UserError(
      `${path} calls ${tool}, which is not on this machine. Correct that path, or give the compiler's call after --`,
    );
  }
  return { ...taken, options: { ...taken.options, reduceArgs: true } };
}

/** The text of a file that might hold a command. A fault in reading it is for a later step to report. */
function peek(path: string): string {
  const stat = statOf(path);
  if (!stat?.isFile() || (stat.size > LARGEST_SCRIPT && extname(path) !== ".out")) return "";
  try {
    return readText(path);
  } catch {
    return "";
  }
}

/** Refuses a call that has a compiler's own file where the test belongs, and says what to type. */
function checkTest({ operands, command, options }: Call): void {
  if (command.length > 0 || options.compare) return;
  const [test, ...files] = options.test === undefined ? operands : [options.test, ...operands];
  if (test === undefined) return;
  const refusal = (path: string, what: string, inputs: readonly string[]): UserError =>
    new UserError(`${path} ${what}. Run: coppice ${shellLine([...inputs, "--command-from", path])}`);
  const notATest = "is the script of a clang crash, and no test: it fails when the bug shows";

  const text = peek(test);
  if (isUnedited(text)) throw refusal(test, notATest, files);
  if (isBugReport(text)) throw refusal(test, "is a bug report of gcc's, with a command but no test", []);
  if (isDatabase(text) && extname(test) === ".json" && /"directory"\s*:/.test(text)) {
    throw refusal(test, "holds a build's commands, and no test", files.length > 0 ? files : ["FILE"]);
  }
  // The source was named first, or alone.
  if (!preprocessorOf(languageOf(test))) return;
  const script = files[0] ?? `${test.slice(0, -extname(test).length)}.sh`;
  if (isUnedited(peek(script))) throw refusal(script, notATest, [test]);
}

/** The call with its command spelled out. Only a file that the user names for it gives a command. */
export function withCommand(call: Call): Call {
  if (call.options.commandFrom !== undefined) return takeCommand(call.options.commandFrom, call);
  checkTest(call);
  return call;
}
