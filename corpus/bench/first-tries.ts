// What the suites of first tries share: a project as its user has it, and a result as its maintainer gets it.
import { readFileSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { filesUnder } from "../../src/inputs/files.js";

const INSTALL = ["install", "--prefix", ".", "--silent", "--no-audit", "--no-fund", "--legacy-peer-deps"];
/** They tell of the bug, and are no part of what shows it. */
const UNCOUNTED = ["README.md", "actions.json", "bug.spec.js"];

export const install = (cwd: string, packages: readonly string[] = []): Promise<unknown> =>
  execa("npm", [...INSTALL, ...packages], { cwd });

/** Gives the folder of the project that a recipe's `make` writes. */
export async function makeProject(scratch: string, recipe: string, packages: readonly string[]): Promise<string> {
  const cwd = join(scratch, "project");
  await mkdir(cwd);
  await execa(join(recipe, "make"), { cwd });
  await install(cwd, packages);
  return cwd;
}

/** Copies the result out of its project. Gives that folder, and all the text that counts. */
export async function takeResult(scratch: string, project: string): Promise<{ result: string; text: string }> {
  const result = join(scratch, "result");
  await cp(join(project, "reduced"), result, { recursive: true });
  const files = filesUnder(result).filter((path) => !UNCOUNTED.includes(path));
  return { result, text: files.map((path) => readFileSync(join(result, path), "utf8")).join("\n") };
}
