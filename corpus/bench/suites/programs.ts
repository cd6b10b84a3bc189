// Slices of small programs that are written as applications are, with each slip that makes their test fail.
import { readdirSync, readFileSync } from "node:fs";
import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { LANGUAGES } from "../mutants/languages.js";
import { type Mutant, measureAll, programOf, UNFIT } from "../mutants/measure.js";
import { mutationsOf } from "../mutants/mutations.js";
import { suiteCommand } from "../options.js";

const FOLDER = fileURLToPath(new URL("../../../../corpus/programs/", import.meta.url));
const GROUPS = ["tuned", "held-out"];
/** No slip is planted after this comment. */
const TEST = /^(?:#|\/\/) The test\.$/m;

async function* mutantsOf(group: string, file: string): AsyncIterable<Mutant> {
  const { name, ext } = parse(file);
  const [language, code] = [ext === ".py" ? "python" : "js", readFileSync(join(FOLDER, group, file), "utf8")] as const;
  const { execute } = LANGUAGES[language];
  if (execute(code, false).error) throw new Error(`${file} fails with no slip`);
  const mutations = mutationsOf((await programOf(language, code)).draft);
  for (const [index, mutation] of mutations.filter(({ right }) => code.indexOf(right) < code.search(TEST)).entries()) {
    const text = code.replace(mutation.right, () => mutation.wrong);
    if (!UNFIT.test(execute(text, false).error)) yield { ...mutation, name: `${name} ${index}`, language, group, text };
  }
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand("programs", "Gives the share of slices of small programs that the fix of a slip mends.")
    .argument("[program...]", "a program's name, tuned or held-out", GROUPS)
    .option("--save <folder>", "keep each mutant, its fix and its slice there")
    .parse(args, { from: "user" });
  const words: readonly string[] = command.processedArgs[0];
  async function* mutants(): AsyncIterable<Mutant> {
    for (const group of GROUPS)
      for (const file of readdirSync(join(FOLDER, group)))
        if (words.includes(group) || words.includes(parse(file).name)) yield* mutantsOf(group, file);
  }
  await measureAll(mutants(), "programs", command.opts<{ save?: string }>().save);
}
