import { type Command, InvalidArgumentError, Option } from "commander";
import { addFailureOptions, addSessionOptions, addStrategyOptions, repeated } from "../options.js";

const EXAMPLES = `
Examples:
  coppice page saved/index.html                         keep the way that the page fails
  coppice page saved/index.html --actions steps.json    replay a DevTools Recorder file, and reduce it too
  coppice page --actions steps.json                     reduce only the steps, on the page that they open
  coppice page index.html --browser firefox --condition 'document.body.scrollWidth > innerWidth'`;

function secondsOrNone(text: string): number {
  if (text.trim() !== "" && Number(text) >= 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds, 0 or more.");
}

function host(text: string, earlier: readonly string[] | undefined): string[] {
  if (/^(?:(?:\*\.)?[\w.-]+|\[[\da-f:]+\])(?::\d+)?$/i.test(text)) return repeated(text, earlier);
  throw new InvalidArgumentError("Give a host such as example.com, *.example.com or localhost:3000.");
}

function expression(text: string): string {
  try {
    // Only compiled, to catch a typing error before a browser starts.
    new Function(`async () => (${text}\n)`);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(`It is not a JavaScript expression: ${(error as Error).message}.`);
  }
}

/** The shared options that mean something else in a browser. */
const OWN_HELP: Readonly<Record<string, string>> = {
  match: "the failure is any exception, console line or line of the browser's standard error that matches",
  timeout: "how long without an answer is a hang (default: 30 at first, then learned)",
};

export function define(program: Command): void {
  const command = program
    .command("page")
    .description("reduce a web page, its files and the user's actions in a real browser")
    .argument("[page.html]")
    .option("--actions <recording.json>", "a Chrome DevTools Recorder file to replay and reduce")
    .option("--browser <name>", "chromium, chrome, firefox, or the path of a build (default: the first installed)")
    .option("--browser-flag <flag>", "one more argument for the browser (may repeat)", repeated)
    .addOption(
      new Option("--failure <kind>", "the failure to keep (default: the gravest)").choices([
        "crash",
        "hang",
        "exception",
        "console",
        "print",
      ]),
    )
    .addOption(
      new Option("--condition <js>", "the failure is that this expression is true on the page")
        .argParser(expression)
        .conflicts(["failure", "match"]),
    );
  addFailureOptions(command)
    .option("--wait <seconds>", "how long to watch after the load or the last step (default: learned)", secondsOrNone)
    .option("--allow-host <host>", "let the page reach this host (may repeat)", host)
    .option("--root <folder>", "the site's top folder (default: the page's own)")
    .option("--include <file>", "a file that the page loads without naming it (may repeat)", repeated);
  addStrategyOptions(command).addOption(
    new Option("--in-place", "replace the inputs, and keep each original as FILE.orig").conflicts(["output", "resume"]),
  );
  addSessionOptions(command, "the folder for the result (default: reduced/)")
    .addHelpText("after", EXAMPLES)
    .action(async (page: string | undefined) => {
      const { reducePage } = await import("../../commands/page/main.js");
      await reducePage(page, command.opts());
    });
  for (const option of command.options) option.description = OWN_HELP[option.name()] ?? option.description;
}
