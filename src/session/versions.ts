// The programs behind a result, with their versions, for a report.
import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { arch, type } from "node:os";
import { basename } from "node:path";
import { runTool } from "../executors/process/process.js";
import type { Scratch } from "../executors/process/scratch.js";
import type { Program, TestSpec } from "../executors/process/test-spec.js";
import { programPath } from "../inputs/paths.js";
import { plainOutput } from "../report/text.js";

/** Programs that are known to do nothing but answer when they are asked for their version. */
const TOOLCHAIN =
  /^(?:[\w.-]+-)?(?:gcc|g\+\+|cc|c\+\+|clang(?:\+\+|-tidy|-format)?|tcc|pcc|ld(?:\.\w+)?|opt|llc|gfortran|node|deno|bun|tsc|esbuild|qjs|rustc|cargo|go|python|pypy|ruby|perl|php|javac?|swiftc|ghc|zig|chromium|firefox(?:-esr)?)(?:-?\d[\d.]*)?$/;
/** These only start the program that matters. */
const WRAPPER = /^(?:\w*sh|env|timeout|nice|time|xargs)$/;
const ASKED_BY: Readonly<Record<string, string>> = { go: "version", zig: "version" };
const PATIENCE_SECONDS = 3;
const MOST_TOOLS = 6;
const LONGEST_VERSION = 160;

export const ownVersion = (): string =>
  `Coppice ${createRequire(import.meta.url)("#package").version}, on ${type()} ${arch()}`;

const isScript = (path: string): boolean => readFileSync(path).subarray(0, 2).toString() === "#!";

function textOf(program: Program): string {
  if (program.kind === "script")
    return isScript(program.path) ? readFileSync(program.path, "utf8").replace(/^\s*#.*/gm, "") : "";
  return program.kind === "shell" ? program.line : program.argv.join(" ");
}

/**
 * The toolchains that a test mentions, and an installed command that it starts with. The user's own programs are not
 * asked, since to them `--version` may be one more input.
 */
function toolsOf(program: Program): string[] {
  const words = textOf(program).split(/[\s;&|()<>`'"=]+/);
  const [first = ""] = program.kind === "script" ? [] : words;
  const isInstalled = !WRAPPER.test(basename(first)) && (!first.includes("/") || first.includes("node_modules/.bin/"));
  return [...(isInstalled ? [first] : []), ...words.filter((word) => TOOLCHAIN.test(basename(word)))];
}

async function versionOf(tool: string, scratch: Scratch, cwd: string): Promise<string[]> {
  const [path, name] = [programPath(tool), basename(tool)];
  if (!path) return [];
  const launch = { argv: [path, ASKED_BY[name] ?? "--version"], cwd };
  const limits = { seconds: PATIENCE_SECONDS, signal: new AbortController().signal };
  const { stdout, stderr, status } = await runTool(scratch, launch, limits);
  const line =
    status !== 0
      ? undefined
      : /^.*\d\.\d.*/m
          .exec(plainOutput(`${stdout}\n${stderr}`))?.[0]
          .trim()
          .slice(0, LONGEST_VERSION);
  return [
    line === undefined ? `${name}, which does not tell its version` : line.includes(name) ? line : `${name}: ${line}`,
  ];
}

/** The tools that a test runs, each with its version on this machine. */
export async function toolVersions(
  { program, rival }: TestSpec,
  scratch: Scratch,
  others: readonly string[] = [],
): Promise<string[]> {
  const cwd = scratch.newPath("versions");
  mkdirSync(cwd);
  const tools = [...new Set([...others, ...[program, ...(rival ? [rival] : [])].flatMap(toolsOf)])].slice(
    0,
    MOST_TOOLS,
  );
  return [...new Set((await Promise.all(tools.map((tool) => versionOf(tool, scratch, cwd)))).flat())];
}
