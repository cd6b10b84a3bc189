import { type Command, Option } from "commander";
import { UserError } from "../../report/errors.js";
import {
  addFailureOptions,
  addSessionOptions,
  compareOption,
  memoryOption,
  path,
  paths,
  splitAtDashes,
} from "../options.js";

const EXAMPLES = `
Examples:
  coppice blame crash.c -- clang -O2 -c crash.c
  coppice blame prog.c --compare 'gcc -O0 {} && ./a.out' --compare 'gcc -O2 {} && ./a.out'
  coppice blame --package typescript -- npm run build`;

/** Nothing is reduced, so these would mean nothing. */
const OF_REDUCTIONS = ["--target-size", "--report-original"];

export function define(program: Command): void {
  const command = program
    .command("blame")
    .description("name the flags, the pass and the compilers that show a bug, or the releases of an npm package")
    .usage("[options] FILE... -- COMMAND [ARG...]\n       coppice blame [options] --package NAME -- COMMAND [ARG...]")
    .argument("[words...]")
    .option("--compiler <program>", "one more compiler to try (may repeat)", paths)
    .addOption(
      new Option("--package <name>", "bisect the releases of this installed npm package")
        .argParser(path)
        .conflicts(["compiler", "output"]),
    );
  addFailureOptions(command).addOption(compareOption()).addOption(memoryOption());
  addSessionOptions(command, "the folder for the IR and the test (default: blamed/)");
  for (const option of command.options) option.hideHelp(OF_REDUCTIONS.includes(option.long ?? ""));
  command.addHelpText("after", EXAMPLES).action(async () => {
    const { operands, command: words } = splitAtDashes(command);
    const { package: name, compare } = command.opts();
    if (words.length === 0 && !compare) throw new UserError("end with -- COMMAND, or give --compare twice");
    if ((name === undefined) === (operands.length === 0))
      throw new UserError("name either the files that the compiler is given, or a package with --package NAME");
    if (name === undefined)
      await (await import("../../commands/blame/main.js")).blameCompiler(operands, words, command.opts());
    else await (await import("../../commands/blame/package/main.js")).blamePackage(name, words, command.opts());
  });
}
