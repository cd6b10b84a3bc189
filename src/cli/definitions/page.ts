import { type Command, InvalidArgumentError, Option } from "commander";
import type { Header } from "../../executors/browser/exchanges.js";
import { UserError } from "../../report/errors.js";
import {
  addFailureOptions,
  addSessionOptions,
  addStrategyOptions,
  path,
  repeated,
  smallestOption,
} from "../options.js";

const EXAMPLES = `
Examples:
  coppice page URL --serve 'npm run dev'                reduce an app's own source to a small project
  coppice page http://localhost:3000/                   record the page once, and keep the way that it fails
  coppice page app.har --actions steps.json             replay a DevTools Recorder file, and reduce it too
  coppice page trace.zip                                shorten the Playwright test that left this trace
  coppice page saved/index.html --differs-from firefox  keep what two browsers show differently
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

/** Commander would repeat a wrong value in its error, and this one may be a secret. */
function header(text: string, earlier: readonly Header[] = []): Header[] {
  const [, name, value = ""] = /^\s*([\w!#$%&'*+.^`|~-]+)\s*:\s*([\t -~]*?)\s*$/.exec(text) ?? [];
  if (name) return [...earlier, [name.toLowerCase(), value]];
  throw new UserError("write --header as 'Name: value', in ASCII and on one line");
}

function size(text: string): { width: number; height: number } {
  const [, width, height] = /^([1-9]\d{1,3})[x,]([1-9]\d{1,3})$/i.exec(text) ?? [];
  if (width) return { width: Number(width), height: Number(height) };
  throw new InvalidArgumentError("Give a size such as 1280x720.");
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
    .argument("[page]", "an address, an HTML file, a HAR file, an MHTML file or a Playwright trace")
    .addOption(
      new Option(
        "--serve <command>",
        "reduce the project in this folder, which this command serves at the address",
      ).conflicts(["via", "inPlace", "profile"]),
    )
    .option("--actions <recording.json>", "a Chrome DevTools Recorder file to replay and reduce")
    .option(
      "--browser <name>",
      "chromium, chrome, firefox, or the path of a build (default: the first installed)",
      repeated,
    )
    .option("--browser-flag <flag>", "one more argument for the browser (may repeat)", repeated)
    .option("--viewport <size>", "the window's size (default: 800x600)", size)
    .addOption(
      new Option("--differs-from <browser>", "the failure is that this browser shows the page differently").conflicts([
        "failure",
        "condition",
        "match",
      ]),
    )
    .option("--selector <css>", "with --differs-from: the element to compare")
    .option("--measure <js>", "with --differs-from: the value to compare", expression)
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
    .option("--allow-missing", "refuse what there is no response to, and keep a failure that comes of that")
    .option("--header <header>", "with an address or a trace: 'Name: value' to send to it (may repeat)", header)
    .option("--profile <folder>", "with an address: a browser profile whose logins to use", path)
    .option("--root <folder>", "the site's top folder (default: the page's own), or that of a trace's scripts")
    .option("--include <file>", "a file that the page loads without naming it (may repeat)", repeated);
  addStrategyOptions(command)
    .addOption(smallestOption())
    .addOption(
      new Option("--in-place", "replace the inputs, and keep each original as FILE.orig").conflicts([
        "output",
        "resume",
      ]),
    );
  addSessionOptions(command, "the folder for the result (default: reduced/)")
    .addHelpText("after", EXAMPLES)
    .action(async (page: string | undefined) => {
      const { reducePage } = await import("../../commands/page/main.js");
      await reducePage(page, command.opts());
    });
  for (const option of command.options) option.description = OWN_HELP[option.name()] ?? option.description;
}
