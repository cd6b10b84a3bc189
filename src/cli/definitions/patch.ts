import { type Command, Option } from "commander";
import { UserError } from "../../report/errors.js";
import { addSessionOptions, addTestOptions, splitAtDashes } from "../options.js";

const EXAMPLES = `
Examples:
  coppice patch v1.2..main --copy node_modules -- npm test
  coppice patch v1.2..main --bisect --test ./bisect.sh
  coppice patch big.patch -- make check

The test runs at the top of a scratch work tree. Your own work tree, index and branches are only read.`;

export function define(program: Command): void {
  const bisect = new Option("--bisect", "read statuses as git bisect run does: 0 good, 125 skip, 1 to 127 bad");
  const command = program
    .command("patch")
    .description("find the smallest part of a change that causes a failure")
    .usage("[options] (GOOD..BAD | FILE.patch) (--test SCRIPT | -- COMMAND [ARG...])")
    .argument("[words...]");
  addTestOptions(command)
    .addOption(bisect.conflicts(["match", "compare"]))
    .option(
      "--copy <path>",
      "bring a file or folder of yours, such as node_modules, into each scratch tree (may repeat)",
      (path: string, earlier: readonly string[] = []) => [...earlier, path],
    );
  addSessionOptions(command, "where the patch goes (default: reduced.patch)")
    .addHelpText("after", EXAMPLES)
    .action(async () => {
      const { operands, command: words } = splitAtDashes(command);
      if (operands.length !== 1)
        throw new UserError(
          "name one change: coppice patch GOOD..BAD -- COMMAND, or a patch file in place of the range",
        );
      const { reducePatch } = await import("../../commands/patch/main.js");
      await reducePatch(operands[0] as string, words, command.opts());
    });
}
