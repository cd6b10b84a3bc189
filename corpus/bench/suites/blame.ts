// `coppice blame` on real bugs in optimisers: whether it names the pass, in how many runs, and whether its IR shows the bug.
import { readdirSync, readFileSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { ENVIRONMENT, inScratch } from "../measure.js";
import { suiteCommand } from "../options.js";
import { install } from "../packages.js";
import { COMMAND } from "../reducers.js";
import { count, markdownTable } from "../table.js";

/** A `case.json` of corpus/blame. The corpus's README says what each field means. */
interface Bug {
  readonly file: string;
  readonly test: readonly string[];
  readonly pass: string;
  readonly apt: readonly string[];
}

const FOLDER = fileURLToPath(new URL("../../../../corpus/blame/", import.meta.url));
/** The stages that have ended when the pass is known. */
const UP_TO_PASS = ["checks", "flags", "pass"];

/** Whether a line crashes, or prints otherwise than the first command of `--compare`. */
async function showsBug(line: string, { test, file }: Bug, cwd: string): Promise<boolean> {
  const shell = (code: string) => execa("sh", ["-c", code], { cwd, env: ENVIRONMENT, reject: false });
  const seen = await shell(line);
  if (test[0] !== "--compare") return seen.stderr.includes("Stack dump");
  return !seen.failed && seen.stdout !== (await shell(`${test[1]}`.replace("{}", file))).stdout;
}

async function measure(name: string): Promise<string[]> {
  const bug: Bug = JSON.parse(readFileSync(join(FOLDER, name, "case.json"), "utf8"));
  await install(bug);
  return inScratch(async (cwd) => {
    await copyFile(join(FOLDER, name, bug.file), join(cwd, bug.file));
    const words = [COMMAND, "blame", bug.file, "--json", "--jobs", "1", ...bug.test];
    const found = JSON.parse((await execa(process.execPath, words, { cwd, env: ENVIRONMENT })).stdout);
    if (found.pass !== bug.pass) throw new Error(`${name}: ${found.pass} is blamed, and not ${bug.pass}`);
    if (found.ir && !(found.ir.line && (await showsBug(found.ir.line, bug, cwd))))
      throw new Error(`${name}: the IR does not show the bug`);
    const toPass = UP_TO_PASS.reduce((sum, stage) => sum + (found.passes[stage]?.runs ?? 0), 0);
    const cures = found.cures.join(" ") || "none";
    return [name, found.pass, count(toPass), count(found.runs), found.seconds.toFixed(1), cures, found.ir ? "yes" : ""];
  });
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("blame", "Gives the runs in which the pass behind a real bug is named.")
    .argument("[bug...]", "a folder of corpus/blame", readdirSync(FOLDER))
    .parse(args, { from: "user" });
  const rows: string[][] = [];
  for (const name of command.processedArgs[0]) rows.push(await measure(name));
  console.log(markdownTable(["bug", "pass", "runs to the pass", "all runs", "seconds", "cures", "IR shows it"], rows));
}
