import type { Command } from "commander";

const NOTES = `
Coppice starts this itself, as "PREFIX coppice worker", for a call that has --via PREFIX:
  coppice ./test big.cpp --via srun -j 64`;

export function define(program: Command): void {
  program
    .command("worker")
    .description("run the tests of a call that has --via, over standard input and output")
    .addHelpText("after", NOTES)
    .action(async () => {
      const { work } = await import("../../commands/worker/main.js");
      work();
    });
}
