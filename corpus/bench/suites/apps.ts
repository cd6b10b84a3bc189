// First tries of `coppice page --serve` on web apps, each judged as its maintainer would judge it.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { install, makeProject, takeResult } from "../first-tries.js";
import { ENVIRONMENT, inScratch, sizeOf } from "../measure.js";
import { suiteCommand } from "../options.js";
import { COMMAND } from "../reducers.js";
import { count, markdownTable } from "../table.js";

/** A `case.json` of corpus/apps. The corpus's README says what each field means. */
interface App {
  readonly packages: readonly string[];
  readonly address: string;
  readonly api?: string;
  readonly shows: string;
  readonly unneeded: string;
  readonly sound?: readonly string[];
  readonly fix?: { readonly file: string; readonly wrong: string; readonly right: string };
  readonly bytes: number;
  readonly runs: number;
}

const FOLDER = fileURLToPath(new URL("../../../../corpus/apps/", import.meta.url));
/** The first load, and two more to learn the failure. */
const RUNS_TO_LEARN = 3;

function call(cwd: string, { address }: App, runs: number): Promise<{ stdout: string; stderr: string }> {
  const steps = existsSync(join(cwd, "actions.json")) ? ["--actions", "actions.json"] : [];
  const words = [
    COMMAND,
    "page",
    address,
    "--serve",
    "npm run dev",
    ...steps,
    "--json",
    "--jobs",
    "1",
    "--max-runs",
    `${runs}`,
  ];
  return execa(process.execPath, words, { cwd, env: ENVIRONMENT, reject: false });
}

/** Why a result cannot be sent, if it cannot. The API is off by now. */
async function faultOf(result: string, app: App, text: string): Promise<string | undefined> {
  const said = async (): Promise<string> => (await call(result, app, RUNS_TO_LEARN)).stderr;
  if (new RegExp(app.unneeded).test(text)) return "holds what the bug does not need";
  await install(result);
  if (!new RegExp(`Keeping this failure:\n.*${app.shows}`).test(await said())) return "no bug after an install";
  if (app.sound) await install(result, app.sound);
  if (app.fix) {
    const { file, wrong, right } = app.fix;
    writeFileSync(join(result, file), readFileSync(join(result, file), "utf8").replace(wrong, right));
  }
  if ((app.sound ?? app.fix) && !(await said()).includes("the page does not fail"))
    return "fails when it is mended too";
  return sizeOf(Buffer.from(text)) > app.bytes ? "too large" : undefined;
}

function firstTry(name: string): Promise<string[]> {
  const app: App = JSON.parse(readFileSync(join(FOLDER, name, "case.json"), "utf8"));
  return inScratch(async (scratch) => {
    const cwd = await makeProject(scratch, join(FOLDER, name), app.packages);
    const api = app.api === undefined ? undefined : execa(process.execPath, [app.api], { cwd, reject: false });
    const { stdout, stderr } = await call(cwd, app, app.runs).finally(() => api?.kill());
    if (stdout === "") throw new Error(stderr);
    const { runs, seconds, warm, stopReason } = JSON.parse(stdout);
    const { result, text } = await takeResult(scratch, cwd);
    const fault = stopReason === "done" ? await faultOf(result, app, text) : "unfinished";
    const figures = [
      count(sizeOf(Buffer.from(text))),
      count(runs),
      ...[warm.seconds / warm.runs, seconds / runs].map((each) => each.toFixed(2)),
    ];
    return [name, ...figures, fault === undefined ? "yes" : `no: ${fault}`];
  });
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("apps", "Reduces web apps in their own source, and gives the time of a run.")
    .argument("[app...]", "a folder of corpus/apps", readdirSync(FOLDER))
    .parse(args, { from: "user" });
  const rows: string[][] = [];
  for (const name of command.processedArgs[0]) rows.push(await firstTry(name));
  console.log(markdownTable(["app", "bytes", "runs", "a warm run (s)", "any run (s)", "can be sent"], rows));
}
