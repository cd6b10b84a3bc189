import { type Command, InvalidArgumentError } from "commander";

interface Options {
  readonly include?: readonly string[];
  readonly typeAnalysis: boolean;
  readonly aliasAnalysis: boolean;
  readonly maxReports: number;
  readonly stats?: boolean;
}

const EXAMPLES = `
Options go before RULES.mjs: all that follows PROGRAM.js is the program's.
The status is 3 when a rule fired, and otherwise the program's own.

Examples:
  coppice watch rules.mjs program.js
  coppice watch --include parse5 rules.mjs program.js page.html
  coppice page.html -- coppice watch rules.mjs program.js {}    reduce an input that breaks a rule

A rules file:
  export default ({ foreach, extent }) => {
    foreach({ n: extent("Node"), m: extent("Node") })
      .where(({ n, m }) => n.children.includes(m) && m.parent !== n)
      .report(({ m }) => \`wrong parent for \${m.name}\`);
  };`;

export function define(program: Command): void {
  program
    .command("watch")
    .description("run a JavaScript program, and report the statement that breaks a rule")
    .argument("<RULES.mjs>", "what must never hold")
    .argument("<PROGRAM.js>", "a CommonJS or ES module")
    .argument("[ARG...]", "the program's arguments")
    .passThroughOptions()
    .option("--include <package>", 'also watch this package in node_modules, or "all"; may repeat', collect)
    .option("--max-reports <n>", "how many reports to print for each rule; the rest are counted", positive, 100)
    .option("--no-type-analysis", "also instrument the updates that types prove harmless")
    .option("--no-alias-analysis", "also instrument the updates of objects that no query can reach")
    .option("--stats", "say at the end how much was instrumented, and how much the analyses spared")
    .addHelpText("after", EXAMPLES)
    .action(async (rules: string, file: string, args: string[], options: Options) => {
      const { watch } = await import("../../watch/watch.js");
      const { include = [], typeAnalysis: types, aliasAnalysis: aliases, maxReports, stats = false } = options;
      await watch(rules, file, args, { include, analyses: { types, aliases }, maxReports, stats });
    });
}

const collect = (name: string, earlier: readonly string[] = []): string[] => [...earlier, name];

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}
