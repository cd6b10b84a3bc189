import { type Command, InvalidArgumentError, Option } from "commander";
import { PASS_NAMES } from "../../../grammars/catalogue.js";
import {
  addSessionOptions,
  addStrategyOptions,
  addTestOptions,
  grammarOption,
  languageOption,
  smallestOption,
  splitAtDashes,
} from "../options.js";

const EXAMPLES = `
Examples:
  coppice -- npm run build                 reduce the project in this folder
  coppice crash.c -- gcc -O2 -c crash.c    keep the way that a command fails
  coppice ./test big.js                    keep a script's exit status at 0
  coppice crash-1a2b.cpp --command-from crash-1a2b.sh
  coppice prog.c --compare 'gcc -O0 {} && ./a.out' --compare 'gcc -O2 {} && ./a.out'

In COMMAND, {} or the input's path stands for the candidate; with neither, it comes on standard input.`;

function passNames(name: string, earlier: readonly string[] = []): string[] {
  if (PASS_NAMES.includes(name)) return [...earlier, name];
  throw new InvalidArgumentError("No pass has that name. The manual's passes.md lists them.");
}

export function define(program: Command): void {
  const command = program
    .command("reduce")
    .description("reduce a project or files while a test still shows the bug")
    .usage("[options] TEST FILE...\n       coppice reduce [options] [FILE...] -- COMMAND [ARG...]")
    .argument("[words...]");
  addStrategyOptions(addTestOptions(command).addOption(languageOption()).addOption(grammarOption()))
    .addOption(smallestOption())
    .option("--run <command>", "a shell command that executes a candidate, to see its values where the test does not")
    .option("--command-from <path>", "take COMMAND from a crash file of clang's or gcc's, or compile_commands.json")
    .option("--reduce-args", "drop COMMAND's needless arguments too, which can change what it writes")
    .option("--preprocess", "start from the C preprocessor's output, if the bug shows there")
    .option("--keep-includes", "leave the result's #include lines, and do not reduce the headers behind them")
    .option("--skip-pass <name>", "leave a pass out of the search (may repeat)", passNames)
    .addOption(new Option("--in-place", "replace the input, and keep the original as FILE.orig").conflicts("output"));
  addSessionOptions(command, "where the result goes (default: NAME.reduced.EXT, or the folder reduced/)")
    .addHelpText("after", EXAMPLES)
    .action(async () => {
      const { reduceFiles } = await import("../../commands/reduce/main.js");
      const { withCommand } = await import("../../commands/reduce/command-from/call.js");
      const call = withCommand({ ...splitAtDashes(command), options: command.opts() });
      await reduceFiles(call.operands, call.command, call.options);
    });
}
