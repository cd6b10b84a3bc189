// What the test needs from the user's work tree, since a scratch tree has only what git tracks.
import { existsSync, realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import type { Program } from "../../executors/process/test-spec.js";
import { isWithin, realPath, statOf } from "../../inputs/paths.js";
import { UserError } from "../../report/errors.js";
import type { Git } from "./git.js";

export interface TestFiles {
  /** The test, as it is run from the top of a scratch tree. */
  readonly program: Program;
  /** Paths from the top. */
  readonly copies: readonly string[];
}

function copyNamed(path: string, top: string): string {
  const inner = relative(top, realPath(path));
  if (!existsSync(path)) throw new UserError(`cannot copy ${path}: no such file or folder`);
  if (inner === "" || !isWithin(top, realPath(path)) || isWithin(".git", inner)) {
    throw new UserError(`cannot copy ${path}: --copy takes a file or folder inside the work tree ${top}`);
  }
  return inner;
}

/**
 * Adds to the paths of `--copy` the test script, and the files that COMMAND names and neither end has. A script in the
 * work tree runs as its copy, so that what it finds beside itself is the candidate.
 */
export async function testFilesOf(
  program: Program,
  named: readonly string[],
  top: string,
  git: Git,
  ends: readonly string[],
): Promise<TestFiles> {
  const copies = new Set(named.map((path) => copyNamed(path, top)));
  const isTracked = async (path: string): Promise<boolean> =>
    (await Promise.all(ends.map((end) => git(["ls-tree", end, "--", path])))).some(Boolean);
  const fromTop = async (word: string, isScript: boolean): Promise<string> => {
    const path = [word, join(top, word)].find((place) => statOf(place)?.isFile());
    if (!path) return word;
    const inner = relative(top, realPath(path));
    if (!isWithin(top, realpathSync(path)) || !isWithin(".", inner) || isWithin(".git", inner)) return resolve(path);
    // A tool that npm installed needs the packages around it.
    const needed = /^(?:.*?\/)?node_modules(?=\/)/.exec(inner)?.[0] ?? inner;
    if (isScript || !(await isTracked(inner))) copies.add(needed);
    return resolve(top, word) === resolve(top, inner) && !word.startsWith("/") ? word : `./${inner}`;
  };
  if (program.kind === "script") {
    return { program: { ...program, path: await fromTop(program.path, true) }, copies: [...copies] };
  }
  if (program.kind === "shell") return { program, copies: [...copies] };
  const argv: string[] = [];
  for (const [index, word] of program.argv.entries()) {
    argv.push(index === 0 && !word.includes("/") ? word : await fromTop(word, false));
  }
  return { program: { ...program, argv }, copies: [...copies] };
}
