// Slices of real libraries with one planted slip each. They run with no test runner, so many more can be tried than real fixes.
import { readFile } from "node:fs/promises";
import { Option } from "commander";
import { Random } from "../../../src/examples/random.js";
import { LANGUAGES } from "../mutants/languages.js";
import { LIBRARIES, type Library } from "../mutants/libraries.js";
import { isAssertion, type LanguageName, type Mutant, measureAll, programOf, UNFIT } from "../mutants/measure.js";
import { type Mutation, mutationsOf, SLIPS } from "../mutants/mutations.js";
import { suiteCommand, wholeNumber } from "../options.js";

const FAILURES = ["a script throws", "a check throws", "a check fails"] as const;
/** So many slips of a kind are tried in search of one that fails in the way that is wanted. */
const MOST_TRIED = 300;

async function mutantsOf(language: LanguageName, library: Library, random: Random): Promise<Mutant[]> {
  const { pathOf, script, check, execute } = LANGUAGES[language];
  const code = `${(await readFile(await pathOf(library), "utf8")).replaceAll("\r", "")}\n`;
  const { name, call } = library;
  const printed = execute(code + script(call), false).log.trim();
  const mutations = mutationsOf((await programOf(language, code)).draft);
  return FAILURES.flatMap((failure) =>
    SLIPS.flatMap((slip) => {
      const tail = failure === "a script throws" ? script(call) : check(call, printed);
      const textWith = ({ right, wrong }: Mutation): string => code.replace(right, () => wrong) + tail;
      const tried = random.shuffled(mutations.filter((each) => each.slip === slip)).slice(0, MOST_TRIED);
      const found = tried.find((each) => {
        const { error } = execute(textWith(each), false);
        return !UNFIT.test(error) && isAssertion(error) === (failure === "a check fails");
      });
      return found
        ? { ...found, name: `${name}, ${slip}, ${failure}`, language, group: failure, text: textWith(found) }
        : [];
    }),
  );
}

export async function run(args: readonly string[]): Promise<void> {
  const command = suiteCommand(
    "mutants",
    "Gives the share of slices that the fix of a planted slip applies to, and mends.",
  )
    .argument("[library...]", "a library's name, tuned or held-out", ["tuned", "held-out"])
    .addOption(new Option("--lang <name>", "only the libraries in this language").choices(Object.keys(LANGUAGES)))
    .option("--seed <n>", "picks the slips", wholeNumber, 1)
    .option("--save <folder>", "keep each mutant, its fix and its slice there")
    .parse(args, { from: "user" });
  const { lang, seed, save } = command.opts<{ lang?: LanguageName; seed: number; save?: string }>();
  const words: readonly string[] = command.processedArgs[0];
  const isPicked = ({ name, isHeldOut }: Library): boolean =>
    words.includes(name) || words.includes(isHeldOut ? "held-out" : "tuned");
  async function* mutants(): AsyncIterable<Mutant> {
    for (const language of lang ? [lang] : (Object.keys(LANGUAGES) as LanguageName[]))
      for (const library of LIBRARIES[language].filter(isPicked))
        yield* await mutantsOf(language, library, new Random(seed));
  }
  await measureAll(mutants(), "failure", save);
}
