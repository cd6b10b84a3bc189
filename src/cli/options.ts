import { type Command, InvalidArgumentError, Option } from "commander";
import { LANGUAGE_NAMES } from "../../grammars/names.js";

export const wholeNumber =
  (least: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a whole number, ${least} or more.`);
  };

export function seconds(text: string): number {
  if (Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give a number of seconds above 0.");
}

/** Megabytes, unless a unit follows. */
function memory(text: string): number {
  const [, amount, unit = "M"] =
    /^(\d+(?:\.\d+)?) ?(?:([KMGT])i?B?)?$/.exec(text.toUpperCase().replace("I", "i")) ?? [];
  if (Number(amount) > 0) return Number(amount) * 1024 ** ("KMGT".indexOf(unit) + 1);
  throw new InvalidArgumentError("Give a size such as 500M or 2G.");
}

/** `^` and `$` match at each line, as in grep. */
function pattern(text: string): RegExp {
  try {
    return new RegExp(text, "m");
  } catch (error) {
    throw new InvalidArgumentError(`${(error as Error).message}.`);
  }
}

export function path(text: string): string {
  if (text !== "") return text;
  throw new InvalidArgumentError("Give a path.");
}

export const repeated = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export const paths = (text: string, earlier?: readonly string[]): string[] => repeated(path(text), earlier);

function prefix(text: string, earlier: readonly string[] | undefined): string[] {
  if (text.trim() !== "") return repeated(text.trim(), earlier);
  throw new InvalidArgumentError("Give the words that start a program elsewhere, such as srun or 'ssh build1'.");
}

/** The options of every reduction. `output` says where the result goes; without it there is no `-o`. */
export function addSessionOptions(command: Command, output: string | undefined): Command {
  if (output !== undefined) command.option("-o, --output <path>", output, path);
  return command
    .option("-j, --jobs <n>", "tests at once (default: the cores available)", wholeNumber(1))
    .option("--via <prefix>", 'run the tests in workers, each started as "PREFIX coppice worker" (may repeat)', prefix)
    .option("--writable <path>", "let runs really write there, as to a log or a cache (may repeat)", paths)
    .option("--timeout <seconds>", "for one run (default: 10 times the first run, and at least 5)", seconds)
    .option("--max-time <seconds>", "stop after this long, with the best result so far", seconds)
    .option("--max-runs <n>", "stop after this many test runs", wholeNumber(1))
    .option("--target-size <size>", "stop once the result is this small", wholeNumber(0))
    .option("--resume", "go on from where a stopped run of the same call left off")
    .option("--report <file.html>", "write a self-contained report", path)
    .option("--report-original", "put the original in the report too, with what survived marked")
    .option("--json", "print one JSON object, and nothing else, on standard output");
}

export const matchOption = (meaning: string): Option => new Option("--match <regex>", meaning).argParser(pattern);

export const requireOption = (): Option =>
  new Option("--require <command>", "a shell command that each kept candidate must pass too (may repeat)").argParser(
    repeated,
  );

export const memoryOption = (): Option =>
  new Option(
    "--max-memory <size>",
    "end a run that holds more, such as 500M or 2G (default: 4 times the first run, and at least 2G)",
  ).argParser(memory);

/** The options that say which failure counts. */
export const addFailureOptions = (command: Command): Command =>
  command
    .addOption(matchOption("the failure is any run whose output matches, whatever its status"))
    .addOption(requireOption());

export const compareOption = (): Option =>
  new Option(
    "--compare <command>",
    "given twice: a shell command that works, and one that prints otherwise or fails",
  ).argParser(repeated);

/** The options of a test that is a process. */
export const addTestOptions = (command: Command): Command =>
  addFailureOptions(command.option("--test <script>", "a script that exits with 0 while the bug shows", path))
    .addOption(compareOption())
    .addOption(memoryOption());

export const languageOption = (): Option =>
  new Option("--lang <name>", "the input's language (default: by its extension; for others, see --grammar)").choices(
    LANGUAGE_NAMES,
  );

export const grammarOption = (): Option =>
  new Option("--grammar <folder>", "a tree-sitter package, for a language that is not built in (may repeat)")
    .argParser(paths)
    .conflicts("lang");

export const addStrategyOptions = (command: Command): Command =>
  command
    .addOption(new Option("--strategy <name>", "how to search").choices(["auto", "hdd", "ddmin"]).default("auto"))
    .option("--keep-names", "leave identifiers as they are")
    .option("--no-guard", "let the result have new flaws: syntax errors, undeclared names, undefined behaviour");

export const smallestOption = (): Option =>
  new Option("--smallest", "where your own code raises the failure, keep only what throws, and not its cause");

/** The words before `--` that are not options, and the words after it. Commander itself runs the two together. */
export function splitAtDashes({ args }: Command): { readonly operands: string[]; readonly command: string[] } {
  const dashes = process.argv.indexOf("--", 2);
  const command = dashes < 0 ? [] : process.argv.slice(dashes + 1);
  return { operands: args.slice(0, args.length - command.length), command };
}
