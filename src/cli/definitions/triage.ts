import type { Command } from "commander";
import { UserError } from "../../report/errors.js";
import {
  addSessionOptions,
  addStrategyOptions,
  grammarOption,
  languageOption,
  matchOption,
  memoryOption,
  requireOption,
  splitAtDashes,
} from "../options.js";

const EXAMPLES = `
Examples:
  coppice triage afl-out -- ./parser @@
  coppice triage artifacts -- ./fuzz_target {}
  coppice triage programs -- gcc -O2 -c {}

In COMMAND, {} or @@ stands for the input; with neither, it comes on standard input.
A second call runs only the inputs that are new.`;

export function define(program: Command): void {
  const command = program
    .command("triage")
    .description("sort many inputs by the bug that each shows, and reduce one for each bug")
    .usage("[options] FOLDER -- COMMAND [ARG...]")
    .argument("[words...]")
    .addOption(matchOption("only an input whose output matches counts as failing"))
    .addOption(requireOption())
    .addOption(memoryOption())
    .addOption(languageOption())
    .addOption(grammarOption());
  addSessionOptions(addStrategyOptions(command), "the folder for the results (default: triaged/)")
    .addHelpText("after", EXAMPLES)
    .action(async () => {
      const { operands, command: words } = splitAtDashes(command);
      if (operands.length !== 1 || words.length === 0) {
        throw new UserError("name one folder and a command, as in: coppice triage crashes -- ./tool {}");
      }
      const { triageFolder } = await import("../../commands/triage/main.js");
      await triageFolder(operands[0] as string, words, command.opts());
    });
}
