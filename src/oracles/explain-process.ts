import * as fs from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, relative } from "node:path";
import type { Program, TestSpec } from "../executors/process/test-spec.js";
import type { Run } from "../failures/run.js";
import { endingOf } from "../failures/signature.js";
import type { Layout } from "../inputs/files.js";
import { realPath, statOf } from "../inputs/paths.js";
import { indent, plainOutput } from "../report/text.js";

const SHOWN_LINES = 20;
const SHOWN_COLUMNS = 300;
/** How programs say that a file is missing. */
export const NOT_FOUND = /No such file|not found|Cannot find|ENOENT/i;

/** A compiler's errors may lie far above its last lines, among the warnings. */
const ERROR_LINE = /\berror\b(?:\[\w+\]| \w+\d)?:/i;
const SHOWN_ERRORS = 5;

function excerpt(title: string, text: string): string[] {
  if (text.trim() === "") return [];
  const lines = text.trimEnd().split("\n");
  const section = (what: string, shown: readonly string[]): string[] =>
    shown.length === 0
      ? []
      : [`${title}${what}:`, indent(shown.map((line) => plainOutput(line.slice(0, SHOWN_COLUMNS))).join("\n"))];
  const earlier = lines.slice(0, -SHOWN_LINES);
  return [
    ...section(", first errors", earlier.filter((line) => ERROR_LINE.test(line)).slice(0, SHOWN_ERRORS)),
    ...section(earlier.length > 0 ? ", last lines" : "", lines.slice(-SHOWN_LINES)),
  ];
}

/** How a run ended and what it printed, for a person. */
export function transcript(who: string, run: Run): string {
  const output = [...excerpt("Standard output", run.stdout), ...excerpt("Standard error", run.stderr)];
  return [`${who} ended with ${endingOf(run)}${output.length > 0 ? "." : ", and printed nothing."}`, ...output].join(
    "\n",
  );
}

/** A script's text without its comments, or nothing for a compiled program. */
export function scriptText(path: string): string {
  const text = fs.readFileSync(path, "utf8");
  return text.includes("\0") ? "" : text.replace(/^\s*#.*/gm, "");
}

/** Relative paths in the text that exist in the user's folder, and so are missing from a script's. */
function strandedPaths(text: string, names: readonly string[]): string[] {
  const words = new Set(text.match(/(?<![\w$/.}@+-])(?:-I)?[\w.][\w./@+-]*/g)?.map((word) => word.replace(/^-I/, "")));
  const isStranded = (word: string): boolean =>
    /\w/.test(word) && !isAbsolute(word) && !names.includes(word.replace(/^\.\//, "")) && fs.existsSync(word);
  return [...words].filter((word) => isStranded(word) && (/[./]/.test(word) || fs.statSync(word).isDirectory()));
}

/** The likely reason that a script did not exit with 0 on the original input. */
function scriptCause(path: string, run: Run, names: readonly string[]): string {
  if (run.status === 125) return "Status 125 means that the test cannot tell; on the input itself it must exit with 0.";
  const stranded = strandedPaths(`${run.stderr.slice(-4096)}\n${scriptText(path)}`, names).slice(0, 3);
  const folder = `The test runs in a fresh folder that holds only ${names.length === 1 ? names[0] : "the candidate"}`;
  const remedy = `Name other files by an absolute path, or from "$(dirname "$0")".`;
  if (stranded.length > 0) return `${folder}, so it cannot find ${stranded.join(" or ")} there. ${remedy}`;
  if (run.status === 127 || NOT_FOUND.test(run.stderr + run.stdout)) {
    return `A program or file was not found. ${folder}. ${remedy}`;
  }
  if (run.status === 126) return "Status 126 means that something that the test runs is not executable.";
  return "A test must exit with 0 when the bug shows. To keep a command's failure instead: coppice FILE -- COMMAND";
}

/** What to try, when the original input does not show the bug. */
export function likelyCause(program: Program, run: Run, names: readonly string[], hasMatch: boolean): string {
  if (run.exceeded) return `If it needs more, raise ${run.exceeded === "time" ? "--timeout" : "--max-memory"}.`;
  if (program.kind === "script") return scriptCause(program.path, run, names);
  if (hasMatch) return "Nothing in that output matches --match.";
  if (program.kind === "shell")
    return "The first command of --compare must succeed. The second must print other standard output, or fail.";
  return "If the bug is in what it prints, give --match REGEX. For wrong output, coppice reduce has --compare.";
}

/** The words by which the test reaches the original input itself, if it seems to. */
export function originalReadBy({ program, rival }: TestSpec, { paths, base }: Layout): string | undefined {
  const textOf = (each: Program | undefined): string => {
    if (each?.kind === "script") return scriptText(each.path);
    // A word that is the path and no more is replaced by the candidate's.
    return each?.kind === "command"
      ? each.argv.filter((word) => /\s/.test(word) && !statOf(word)).join("\n")
      : (each?.line ?? "");
  };
  const text = `${textOf(program)}\n${textOf(rival)}\n`.replace(/["']/g, "");
  const besideScript = program.kind === "script" && dirname(realPath(program.path)) === base;
  const ways = paths.flatMap((path) => [
    path,
    `~/${relative(homedir(), path)}`,
    ...(besideScript ? [`$(dirname $0)/${relative(base, path)}`] : []),
  ]);
  const moves = [`cd ${base}`, ...(besideScript ? ["cd $(dirname $0)"] : [])];
  const isWhole = (words: string): boolean =>
    text
      .split(words)
      .slice(1)
      .some((rest) => /^[^\w./-]/.test(rest));
  return ways.find(isWhole) ?? (text.includes("$1") ? undefined : moves.find(isWhole));
}

/** Why a test that shows the bug on an empty input is refused. `read` is from `originalReadBy`. */
export function uselessTest({ program }: TestSpec, { paths }: Layout, read: string | undefined): string {
  const name = basename(paths[0] ?? "");
  if (program.kind === "command" && !read) {
    return (
      "the command fails in the same way on an empty input, so the failure does not come from the input. " +
      "Check the command, and that it reads the input; or pick a failure with --match."
    );
  }
  const start = "the test accepts anything: it shows the bug even on an empty input.";
  const remedy = `The candidate is ${name} in the test's working folder${program.kind === "script" ? ', and also "$1"' : ""}.`;
  if (read) return `${start} It reads the original, by "${read}", and not the candidate. ${remedy}`;
  return `${start} Check that it fails when the bug is gone, and that it does not read the original file. ${remedy}`;
}
