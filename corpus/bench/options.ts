import { Command, InvalidArgumentError } from "commander";

/** The parser of a suite's arguments, which also gives it `--help`. */
export function suiteCommand(name: string, description: string): Command {
  return new Command(`npm run bench -- ${name}`).description(description);
}

export const CASES_HELP =
  "a case's name, a language (c, cpp, js, html), languages, tuned, held-out, or held-out-cpp and the like";

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}
