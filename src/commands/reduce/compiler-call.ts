// Chooses the command that preprocesses or checks a file as the user's test would.
import { split } from "shlex";
import type { TestSpec } from "../../executors/process/test-spec.js";
import { headOf, statOf } from "../../inputs/paths.js";
import { scriptText } from "../../oracles/explain-process.js";

const COMPILER = /(?:^|[/-])(?:gcc|g\+\+|clang|clang\+\+|cc|c\+\+)(?:-[\d.]+)?$/;
const FLAG_WITH_VALUE = /^-(?:[IDU]|include|isystem|iquote|idirafter|imacros|isysroot|target|-sysroot|Xclang)$/;
/** Flags that change which files are found or which macros are defined. */
const FLAG =
  /^-(?:[IDU].|i(?:nclude|system|quote|dirafter|macros).|std=|O\w?$|m(?:32|64|arch=)|nostdinc|-sysroot=|pthread$)/;
/** So do these, but only a compiler means them so. Those left out write files, or load code. */
const COMPILER_FLAG =
  /^-(?:stdlib=|-target=|-gcc-|ansi$|m(?!llvm)|f(?!syntax-only|preprocessed|plugin|dump|time|report|save|opt-info|module))/;
/** What `clang -cc1` is to do, to which file, and what it warns of. It has no driver to pick among its flags, so it gets all the others. */
const CC1_ACTION = /^(?:-emit-(?:obj|llvm|llvm-bc|llvm-only|codegen-only|pch)|-S|-fsyntax-only|-fdump.*|-w|-W.+)$/;
const CC1_WITH_FILE = /^-(?:o|x|dependency-file|serialize-diagnostic-file)$/;

function cc1Flags(words: readonly string[], isInput: (word: string) => boolean): string[] {
  return words.filter((word, at) => {
    const before = words[at - 1] ?? "";
    if (before === "-main-file-name") return true;
    return !isInput(word) && !CC1_ACTION.test(word) && !CC1_WITH_FILE.test(word) && !CC1_WITH_FILE.test(before);
  });
}

/** A language's usual command, with the compiler and the flags of the user's where it has them. It lacks only the files. */
export function asInTest(
  [usual, ...options]: readonly string[],
  [tool = "", ...words]: readonly string[],
  isInput: (word: string) => boolean,
): string[] | undefined {
  if (usual === undefined) return undefined;
  const isCompiler = COMPILER.test(tool);
  if (isCompiler && words[0] === "-cc1") return [tool, "-cc1", ...options, ...cc1Flags(words.slice(1), isInput)];
  const flags = words.filter(
    (word, at) =>
      FLAG.test(word) ||
      (isCompiler && COMPILER_FLAG.test(word)) ||
      FLAG_WITH_VALUE.test(word) ||
      FLAG_WITH_VALUE.test(words[at - 1] ?? ""),
  );
  // The user's flags come last, so that their standard wins.
  return [isCompiler ? tool : usual, ...options, ...flags];
}

/** The words of each simple command in shell code, less those that only the shell could work out. */
export function commandsIn(code: string): string[][] {
  return code
    .replaceAll("\\\n", "")
    .split(/[\n;|&()`]/)
    .map((line) => {
      try {
        return split(line.replace(/\d?[<>].*/, "")).filter((word) => !word.includes("$"));
      } catch {
        return []; // The cut fell inside quotes.
      }
    });
}

/** A test may call a script that calls another. More than that is rare, and scripts may name each other. */
const DEEPEST_SCRIPT = 2;
/** A larger file is no script that someone wrote around a compiler. */
const LARGEST_SCRIPT = 100_000;

const isShellScript = (word: string): boolean =>
  word.includes("/") && (statOf(word)?.size ?? 0) <= LARGEST_SCRIPT && /^#!.*sh\b/.test(headOf(word, LARGEST_SCRIPT));

/** The calls of compilers among some commands, or else in the shell scripts that those name. */
function compilerCallsAmong(commands: readonly (readonly string[])[], depth = 0): (readonly string[])[] {
  const calls = commands.flatMap((words) => {
    // A word before the compiler may be `timeout` or `!`. One that ends like it may be a flag or an assignment.
    const at = words.findIndex((word) => COMPILER.test(word) && !/^-|=/.test(word));
    return at >= 0 && at < words.length - 1 ? [words.slice(at)] : [];
  });
  if (calls.length > 0 || depth === DEEPEST_SCRIPT) return calls;
  const scripts = [...new Set(commands.flat())].filter(isShellScript);
  return compilerCallsAmong(scripts.map(scriptText).flatMap(commandsIn), depth + 1);
}

/** The first call of each compiler in the test, or else the `flags` of another compiler's, or its command as it is. */
export function compilerCallsIn({ program }: TestSpec, flags?: readonly string[]): (readonly string[])[] {
  const argv = program.kind === "command" ? program.argv : [];
  const code =
    program.kind === "script" ? [scriptText(program.path)] : program.kind === "shell" ? [program.line] : argv;
  const calls = compilerCallsAmong([argv, ...code.flatMap(commandsIn)]);
  // A script that calls its compiler by a variable, or by an inner program, still spells out the standard.
  const standard = program.kind === "command" ? undefined : /-std=[\w+]+/.exec(code.join("\n"))?.[0];
  const firsts = calls.filter((words) => calls.find(([tool]) => tool === words[0]) === words);
  return firsts.length > 0 ? firsts : [(flags && ["", ...flags]) ?? (standard ? ["", standard] : argv)];
}
