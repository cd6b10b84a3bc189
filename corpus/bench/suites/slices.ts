// Slices of real packages in which a one-line fix has been undone. The test of each is that the fix applies, and mends it.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdir, rename, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { filesUnder } from "../../../src/inputs/files.js";
import { median } from "../compare.js";
import { ENVIRONMENT, inScratch } from "../measure.js";
import { suiteCommand } from "../options.js";
import { install } from "../packages.js";
import { COMMAND } from "../reducers.js";
import { count, markdownTable } from "../table.js";

/** A `case.json` of corpus/fixes. The corpus's README says what each field means. */
interface Fix {
  readonly releases: readonly [string, string];
  readonly npm?: string;
  readonly debian?: string;
  readonly from?: string;
  readonly file: string;
  readonly wrong: string;
  readonly right: string;
  readonly isHeldOut?: boolean;
}

interface Measured {
  readonly label: string;
  readonly before: number;
  readonly lines: number;
  readonly runs: number;
  readonly holdsLine: boolean;
  readonly isMended: boolean;
}

interface Options {
  readonly main: string;
  readonly save?: string;
}

const FOLDER = fileURLToPath(new URL("../../../../corpus/fixes/", import.meta.url));
const NOT_CODE = /(?:^|\/)(?:README\.md|package\.json|requirements\.txt)$/;

const commandOf = ({ npm }: Fix): [string, ...string[]] =>
  npm ? [process.execPath, "--test", "bug.test.cjs"] : ["/usr/bin/python3", "-B", "-m", "pytest", "-q", "test_bug.py"];

async function passes(fix: Fix, cwd: string): Promise<boolean> {
  const [tool, ...args] = commandOf(fix);
  return !(await execa(tool, args, { cwd, env: ENVIRONMENT, reject: false })).failed;
}

/** Puts one text in the place of another in a file, and says whether that was there. */
async function replaceIn(path: string, from: string, to: string): Promise<boolean> {
  const text = existsSync(path) ? readFileSync(path, "utf8") : "";
  if (text.includes(from))
    await writeFile(
      path,
      text.replace(from, () => to),
    );
  return text.includes(from);
}

/** Makes the package the project's own code, with the fix, and returns the folder that holds it. */
async function adopt({ npm, debian = "", from = "", file, releases }: Fix, cwd: string): Promise<string> {
  if (npm) {
    const flags = ["--prefix", ".", "--no-save", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"];
    await execa("npm", ["install", ...flags, `${npm}@${releases[1]}`], { cwd });
    await rename(join(cwd, "node_modules", npm), join(cwd, npm));
    return npm;
  }
  await install({ apt: [debian, "python3-pytest"] });
  await cp(from, join(cwd, "lib", file));
  return "lib";
}

function linesIn(folder: string, isCounted: (path: string) => boolean): number {
  const texts = filesUnder(folder)
    .filter(isCounted)
    .map((path) => readFileSync(join(folder, path), "utf8"));
  return texts.join("\n").match(/^.*\S/gm)?.length ?? 0;
}

function measure(name: string, { main, save }: Options): Promise<Measured> {
  const fix: Fix = JSON.parse(readFileSync(join(FOLDER, name, "case.json"), "utf8"));
  return inScratch(async (scratch) => {
    const [cwd, result] = [join(scratch, "project"), join(scratch, "result")];
    await mkdir(cwd);
    const file = join(await adopt(fix, cwd), fix.file);
    await cp(join(FOLDER, name), cwd, { recursive: true, filter: (path) => !path.endsWith("case.json") });
    if (fix.debian) await replaceIn(join(cwd, file), fix.wrong, fix.right);
    if (!(await passes(fix, cwd))) throw new Error(`${name} fails with its fix`);
    if (!(await replaceIn(join(cwd, file), fix.right, fix.wrong))) throw new Error(`${name} lacks its line`);
    const before = linesIn(cwd, (path) => /\.(?:c?js|py)$/.test(path) && !path.includes("node_modules"));

    const words = [main, "--json", "--jobs", "1", "--output", result, "--", ...commandOf(fix)];
    const { stdout, stderr } = await execa(process.execPath, words, { cwd, env: ENVIRONMENT });
    if (save) await cp(result, join(save, name), { recursive: true });
    if (save) await writeFile(join(save, `${name}.log`), stderr);
    const lines = linesIn(result, (path) => !NOT_CODE.test(path));
    if (fix.npm) await symlink(join(cwd, "node_modules"), join(result, "node_modules"));
    if (await passes(fix, result)) throw new Error(`The result for ${name} does not show the bug`);
    const holdsLine = await replaceIn(join(result, file), fix.wrong, fix.right);
    const label = fix.isHeldOut ? `${name} (held out)` : name;
    return { label, before, lines, runs: JSON.parse(stdout).runs, holdsLine, isMended: await passes(fix, result) };
  });
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("slices", "Gives the share of slices that a real one-line fix applies to, and mends.")
    .argument("[fix...]", "a folder of corpus/fixes", readdirSync(FOLDER))
    .option("--main <file>", "measure this build of the command", COMMAND)
    .option("--save <folder>", "keep each result and its summary there")
    .parse(args, { from: "user" });
  const all: Measured[] = [];
  for (const name of command.processedArgs[0]) all.push(await measure(name, command.opts<Options>()));
  const said = (holds: boolean): string => (holds ? "yes" : "no");
  const rows = all.map(({ label, before, lines, runs, holdsLine, isMended }) => [
    label,
    ...[before, lines, runs].map(count),
    ...[holdsLine, isMended].map(said),
  ]);
  console.log(markdownTable(["fix", "lines", "slice", "runs", "has the line", "mended"], rows));
  const [held, mended] = [all.filter(({ holdsLine }) => holdsLine), all.filter(({ isMended }) => isMended)];
  const [lines, runs] = [median(all.map((each) => each.lines)), median(all.map((each) => each.runs))];
  console.log(`\nOf ${all.length} slices, ${held.length} have the fixed line, and the fix mends ${mended.length}.`);
  console.log(`The median has ${lines} lines, and takes ${runs} runs.`);
}
