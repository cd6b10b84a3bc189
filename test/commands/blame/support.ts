import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { has } from "../../support/cli.js";

export const corpusInput = (bug: string, file = "input.c") =>
  fs.readFileSync(new URL(`../../../corpus/blame/${bug}/${file}`, import.meta.url), "utf8");

export const shell = (line: string, cwd = ".") => spawnSync("sh", ["-c", line], { cwd, encoding: "utf8" });

/** The bugs of the corpus are those of Debian 12's compilers. */
export const HAS_GCC_BUGS = has("gcc") && shell("gcc -dumpfullversion").stdout === "12.2.0\n" && process.arch === "x64";
export const HAS_LLVM_BUGS = has("clang-14") && has("opt-14") && process.arch === "x64";

export const comparing = (compiler: string, flags: string, shared = "") => [
  ...["--compare", `${compiler} ${shared} {} -o good && ./good`],
  ...["--compare", `${compiler} ${flags} ${shared} {} -o bad && ./bad`],
];
