#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, CommanderError } from "commander";
import { codeOf, EXIT, UserError } from "../report/errors.js";
import { unwritableOutput } from "../report/standard-output.js";
import { say, terminalSafe } from "../report/text.js";
import { define as args } from "./definitions/args.js";
import { define as blame } from "./definitions/blame.js";
import { define as examples } from "./definitions/examples.js";
import { define as isolate } from "./definitions/isolate.js";
import { define as page } from "./definitions/page.js";
import { define as patch } from "./definitions/patch.js";
import { define as reduce } from "./definitions/reduce.js";
import { define as triage } from "./definitions/triage.js";
import { define as watch } from "./definitions/watch.js";
import { define as worker } from "./definitions/worker.js";

/** In the order of the help, which starts with what most people come for. */
const DEFINITIONS = { reduce, page, args, blame, examples, isolate, patch, triage, watch, worker };
const COMMANDS = Object.keys(DEFINITIONS);
const TAKE_A_COMMAND = ["reduce", "isolate", "patch", "args", "triage", "blame"];
const ABOUT_THE_PROGRAM = ["help", "-h", "--help", "-V", "--version"];

const SHORT_FORMS = `
The usual calls:
  coppice -- npm run build                 from a failing project to one that can be sent
  coppice crash.c -- gcc -O2 -c crash.c    from a file that crashes a compiler to a few lines
  coppice page http://localhost:3000/      from a failing page to the least page and steps
  coppice ./test big.js                    keep a script's exit status at 0`;

/** The words with the command spelled out, where a short form of `reduce` left it off. */
function longForm(words: readonly string[]): readonly string[] {
  const [first] = words;
  if (first === undefined || COMMANDS.includes(first) || ABOUT_THE_PROGRAM.includes(first)) return words;
  if (/^-|[/.]/.test(first)) return ["reduce", ...words];
  throw new UserError(
    `"${first}" is not a command (${COMMANDS.join(", ")}). For a script, file or folder of that name, write ./${first}`,
  );
}

/** Commander's complaint. An unknown option is often one of COMMAND's, after a forgotten `--`. */
function reworded(complaint: string, words: readonly string[]): string {
  const lacksDashes = TAKE_A_COMMAND.includes(words[0] ?? "") && !words.includes("--");
  const hint =
    lacksDashes && complaint.includes("unknown option") ? "If it is a command's, put -- before that command.\n" : "";
  return complaint.replace(/^error:/, "coppice:") + hint;
}

async function run(words: readonly string[]): Promise<void> {
  const { version, description } = createRequire(import.meta.url)("#package");
  const program = new Command("coppice")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(terminalSafe(reworded(text, words))) })
    .addHelpText("after", SHORT_FORMS);
  for (const define of Object.values(DEFINITIONS)) define(program);
  await program.parseAsync(words, { from: "user" });
}

/** V8 reserves 10 GB of addresses for each WebAssembly memory, of which a parser uses little. */
const NO_ADDRESS_SPACE = `there is too little address space for WebAssembly, as under "ulimit -v".
Set NODE_OPTIONS=--disable-wasm-trap-handler (Node 20.15 or later), or lift the limit and give --max-memory for the test.`;

const lacksAddressSpace = (error: unknown): boolean =>
  error instanceof Error && /WebAssembly\.\w+\(\): (?:could not allocate|Out of) memory/.test(error.message);

function statusOf(error: unknown): number {
  if (lacksAddressSpace(error)) return statusOf(new UserError(NO_ADDRESS_SPACE, EXIT.cannotGoOn));
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.wrongCall;
  say(`coppice: ${error instanceof UserError ? error.message : error instanceof Error ? error.stack : error}`);
  return error instanceof UserError ? error.status : EXIT.cannotGoOn;
}

// A reader that has left, such as `head`, is no reason to lose a reduction.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") process.exitCode ||= statusOf(unwritableOutput(error));
});
// Nor is progress that cannot be shown.
process.stderr.on("error", () => {});

try {
  await run(longForm(process.argv.slice(2)));
} catch (error) {
  process.exitCode = statusOf(error);
}
