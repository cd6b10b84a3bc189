import type { Command } from "commander";
import { path, repeated, seconds, wholeNumber } from "../options.js";

const EXAMPLES = `
Examples:
  coppice examples query.pig
  coppice examples query.pig -p input=logs.tsv --udf functions.mjs --report query.html`;

export function define(program: Command): void {
  const command = program
    .command("examples")
    .description("find the fewest rows that exercise every operator of a Pig Latin script")
    .argument("<script.pig>")
    .option("-o, --output <folder>", "where the rows go (default: SCRIPT.examples/)", path)
    .option("-p, --param <name=value>", "the value of a $parameter (may repeat)", repeated)
    .option("--param-file <file>", "a file of such values, one a line (may repeat)", repeated)
    .option("--udf <module>", "a JavaScript module of user-defined functions (may repeat)", repeated)
    .option("--data <folder>", "where the data is (default: here, or beside the script)", path)
    .option("--sample <rows>", "how many real rows of each LOAD to consider", wholeNumber(0), 10_000)
    .option("--seed <n>", "chooses the sample", wholeNumber(0), 1)
    .option("--timeout <seconds>", "the solver's time for one case", seconds, 20)
    .option("--max-time <seconds>", "stop after this long, with the best result so far", seconds)
    .option("--report <file.html>", "write a page that draws the graph with its rows", path)
    .option("--json", "print one JSON object, and nothing else, on standard output")
    .addHelpText("after", EXAMPLES)
    .action(async (script: string) => {
      const { runExamples } = await import("../../examples/command.js");
      await runExamples(script, command.opts());
    });
}
