import type { Command } from "commander";
import { UserError } from "../../report/errors.js";
import { addSessionOptions, addTestOptions, grammarOption, languageOption, splitAtDashes } from "../options.js";

const EXAMPLES = `
Examples:
  coppice isolate crash.c -- gcc -O2 -c crash.c
  coppice isolate new.json --passing old.json --test ./check.sh`;

export function define(program: Command): void {
  const command = program
    .command("isolate")
    .description("find the smallest difference between an input that passes and one that fails")
    .usage("[options] FAILING (--test SCRIPT | -- COMMAND [ARG...])")
    .argument("[words...]")
    .option("--passing <file>", "an input that passes (default: the empty one)");
  addTestOptions(command).addOption(languageOption()).addOption(grammarOption());
  addSessionOptions(command, "the folder for the two ends (default: isolated/)")
    .addHelpText("after", EXAMPLES)
    .action(async () => {
      const { operands, command: words } = splitAtDashes(command);
      if (operands.length !== 1)
        throw new UserError("name one failing file: coppice isolate FAILING [--passing FILE] -- COMMAND");
      const { isolate } = await import("../../commands/isolate/main.js");
      await isolate(operands[0] as string, words, command.opts());
    });
}
