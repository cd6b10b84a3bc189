import type { Command } from "commander";
import { UserError } from "../../report/errors.js";
import { addFailureOptions, addSessionOptions, splitAtDashes } from "../options.js";

const NOTES = `
Example:
  coppice args -- gcc -O2 -Wall -fno-common -c crash.c

Dropping an argument can change what a command writes or does: think of --dry-run. Each run is in a copy of the
current folder, with copies of the files that the command names. Nothing else is protected.`;

export function define(program: Command): void {
  const command = program
    .command("args")
    .description("find the fewest arguments with which a command fails in the same way")
    .usage("[options] -- COMMAND ARG...")
    .argument("[words...]")
    .option("--env", "reduce the environment variables too");
  addSessionOptions(addFailureOptions(command), "also keep the best command line in this file")
    .addHelpText("after", NOTES)
    .action(async () => {
      const { operands, command: words } = splitAtDashes(command);
      if (operands.length > 0 || words.length === 0)
        throw new UserError("put the command after --, as in: coppice args -- gcc -O2 -c crash.c");
      const { reduceArguments } = await import("../../commands/args/main.js");
      await reduceArguments(words, command.opts());
    });
}
