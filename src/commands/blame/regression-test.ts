// The input as a test for the compiler's own suite.
import { posix } from "node:path";
import { shellQuote } from "../../report/text.js";
import { type Family, isCppDriver } from "./compilers/family.js";
import { plain } from "./invocation.js";

export interface TestCase {
  readonly family: Family | undefined;
  readonly tool: string;
  /** Shell words. */
  readonly flags: readonly string[];
  /** The options of the command that say what the compiler makes. */
  readonly modes: readonly string[];
  /** The other sources that are compiled with it, from its folder. */
  readonly others: readonly string[];
  /** For wrong code: the shell code after the program's name, and what it must print if it does not check itself. */
  readonly execution: { readonly rest: string; readonly output: string | undefined } | undefined;
}

const linesOf = (output: string): string[] => output.replace(/\n$/, "").split("\n");

/** Within double quotes in Tcl, and within a comment in C. */
const inTcl = (text: string): string => text.replace(/[\\"$[\]{}]|(?<=\*)\//g, "\\$&");

/** A line as a pattern. Tcl reads it twice, so the marks that matter to its first reading go by their codes. */
const asPattern = (line: string): string =>
  line
    .replace(/[\\"$[\]{}*\p{Cc}]/gu, (mark) => `\0u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`)
    .replace(/[.+?()|^]/g, "\0$&")
    .replaceAll("\0", "\\\\");

function dejaGnuLines({ flags, others, execution }: TestCase): string[] {
  const action = execution
    ? "run"
    : flags.some((flag) => flag.startsWith("-flto")) || others.length > 0
      ? "link"
      : "compile";
  // Any warning would fail the test.
  const quiet = flags.some((flag) => /^-(?:w$|W(?![alp],))/.test(flag)) ? [] : ["-w"];
  const output = execution?.output;
  return [
    `dg-do ${action}`,
    `dg-options "${inTcl([...flags.map(plain), ...quiet].join(" "))}"`,
    ...(others.length > 0 ? [`dg-additional-sources "${inTcl(others.join(" "))}"`] : []),
    ...(output === undefined ? [] : [`dg-output "^${linesOf(output).map(asPattern).join("\\r?\\n")}\\[\\r\\n\\]*$"`]),
  ].map((directive) => `/* { ${directive} } */`);
}

function litLines({ family, tool, flags, modes, others, execution }: TestCase): string[] {
  const literal = (code: string): string => code.replaceAll("%", "%%");
  const isLibrary = (flag: string): boolean => flag.startsWith("-l");
  const compiler =
    family?.name === "clang"
      ? isCppDriver(tool)
        ? "%clangxx"
        : "%clang"
      : literal(family?.name ?? posix.basename(tool));
  const build = [
    compiler,
    ...modes.filter((mode) => !execution || mode.startsWith("-x")),
    ...flags.filter((flag) => !isLibrary(flag)).map(literal),
    "%s",
    ...others.map((path) => `%S/${literal(shellQuote(path))}`),
    ...flags.filter(isLibrary).map(literal),
    // With `-c`, several sources make several files.
    ...(execution || others.length === 0 ? ["-o %t"] : []),
  ];
  const output = execution?.output;
  const expected = output === undefined || output.trim() === "" ? [] : linesOf(output);
  const checker = expected.length > 0 ? " | FileCheck --match-full-lines %s" : output === undefined ? "" : " | count 0";
  const checks = expected
    .slice(expected.findIndex((line) => line.trim() !== ""))
    .map((line, at) =>
      line.trim() === ""
        ? "CHECK-EMPTY:"
        : `CHECK${at > 0 ? "-NEXT" : ""}${/\{\{|\[\[/.test(line) ? "{LITERAL}" : ""}: ${line}`,
    );
  const lines = [
    `RUN: ${build.join(" ")}`,
    ...(execution ? [`RUN: %t${literal(execution.rest.trimEnd())}${checker}`] : []),
    ...checks,
    ...(checks.length > 0 ? ["CHECK-NOT: {{.}}"] : []),
  ];
  // The first standard of C has no line comments, and a backslash would carry one on into the next line.
  const needsBlock =
    flags.some((flag) => /^-(?:ansi|std=c(?:89|90))$/.test(flag)) || lines.some((line) => line.endsWith("\\"));
  return needsBlock ? ["/*", ...lines, "*/"] : lines.map((line) => `// ${line}`);
}

/** DejaGnu gives a program no arguments and no input. */
export const harnessOf = ({ family, execution }: TestCase): Family["harness"] =>
  family && !execution?.rest.replace(/2>\S+/, "").trim() ? family.harness : "lit";

/** The lines that make a source a test. */
export const headerOf = (test: TestCase): string =>
  `${(harnessOf(test) === "lit" ? litLines(test) : dejaGnuLines(test)).join("\n")}\n\n`;
