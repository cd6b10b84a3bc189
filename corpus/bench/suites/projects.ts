// First tries on whole projects with natural bugs, each judged as the tool's maintainer would judge it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { install, makeProject, takeResult } from "../first-tries.js";
import { ENVIRONMENT, inScratch, sizeOf } from "../measure.js";
import { suiteCommand } from "../options.js";
import { COMMAND } from "../reducers.js";
import { count, markdownTable } from "../table.js";

/** A `case.json` of corpus/projects. The corpus's README says what each field means. */
interface Project {
  readonly packages: readonly string[];
  readonly command: readonly [string, ...string[]];
  readonly shows: string;
  readonly unneeded: string;
  readonly sound: readonly string[];
  readonly stillWrong?: string;
  readonly bytes: number;
  readonly runs: number;
  readonly isHeldOut?: boolean;
}

const FOLDER = fileURLToPath(new URL("../../../../corpus/projects/", import.meta.url));

async function outcomeIn(cwd: string, [tool, ...args]: Project["command"]): Promise<{ failed: boolean; all: string }> {
  return execa(tool, args, { cwd, env: ENVIRONMENT, stdin: "ignore", all: true, reject: false });
}

/** Why a result cannot be sent, if it cannot. */
async function faultOf(result: string, project: Project, text: string): Promise<string | undefined> {
  if (new RegExp(project.unneeded).test(text)) return "holds what the bug does not need";
  await install(result);
  if (!new RegExp(project.shows, "s").test((await outcomeIn(result, project.command)).all))
    return "no bug after an install";
  await install(result, project.sound);
  const { failed, all } = await outcomeIn(result, project.command);
  if (project.stillWrong === undefined ? failed : new RegExp(project.stillWrong).test(all))
    return "fails with a sound release too";
  return sizeOf(Buffer.from(text)) > project.bytes ? "too large" : undefined;
}

function firstTry(name: string): Promise<string[]> {
  const project: Project = JSON.parse(readFileSync(join(FOLDER, name, "case.json"), "utf8"));
  return inScratch(async (scratch) => {
    const cwd = await makeProject(scratch, join(FOLDER, name), project.packages);
    const words = [COMMAND, "--json", "--jobs", "1", "--max-runs", `${project.runs}`, "--", ...project.command];
    const { runs, stopReason } = JSON.parse((await execa(process.execPath, words, { cwd, env: ENVIRONMENT })).stdout);
    const { result, text } = await takeResult(scratch, cwd);
    const fault = stopReason === "done" ? await faultOf(result, project, text) : "unfinished";
    const label = project.isHeldOut ? `${name} (held out)` : name;
    return [label, count(sizeOf(Buffer.from(text))), count(runs), fault === undefined ? "yes" : `no: ${fault}`];
  });
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("projects", "Gives the share of first tries that end in a project that can be sent.")
    .argument("[project...]", "a folder of corpus/projects", readdirSync(FOLDER))
    .parse(args, { from: "user" });
  const rows: string[][] = [];
  for (const name of command.processedArgs[0]) rows.push(await firstTry(name));
  console.log(markdownTable(["project", "bytes", "runs", "can be sent"], rows));
  console.log(`\n${rows.filter((row) => row.at(-1) === "yes").length} of ${rows.length} first tries can be sent.`);
}
