// The file that gcc's -freport-bug leaves: comments, of which the last is the command, and the preprocessed source.
import { basename } from "node:path";
import { UserError } from "../../../report/errors.js";

const COMMAND_LINE = /^\/\/ (\S*\/cc1\w*) (.*)$/m;
const FIRST_MARKER = /^# \d+ "((?:[^"\\]|\\.)*)"/m;
/** The preprocessor has done its work, and the rest name files of the build or serve only to make the report. */
const SPENT =
  /^-(?:[ADIMU]|i(?:nclude|macros|system|quote|dirafter|multi|prefix|sysroot|withprefix)|dump(?:base|dir)|auxbase|o$|f(?:report-bug|preprocessed|dump-noaddr|random-seed=0)$)/;
const LANGUAGES: Readonly<Record<string, string>> = { cc1: "c", cc1plus: "cpp" };

export const isBugReport = (text: string): boolean => /^\/\/ Target: .*\n\/\/ Configured with: /.test(text);

/** The report's command, with `{}` for the source, and the language of the compiler that it calls. */
export function gccCommand(path: string, text: string): { readonly argv: string[]; readonly language?: string } {
  const [, tool, line] = COMMAND_LINE.exec(text.slice(0, FIRST_MARKER.exec(text)?.index)) ?? [];
  if (tool === undefined || line === undefined) {
    throw new UserError(`${path} has lost the comment that holds gcc's command. Give the compiler's call after --`);
  }
  // gcc quotes nothing here. So the source is found by its name, and a value reaches as far as the next option.
  const source = FIRST_MARKER.exec(text)?.[1]?.replace(/\\(.)/g, "$1");
  const rest = ` ${line} `.replace(` ${source} `, " ").trim();
  const options = rest.split(/ (?=-\S)/).filter((option) => !SPENT.test(option.replace(/ .*/, "")));
  const words = options.flatMap((option) => option.split(/(?<=^\S+) /));
  return { argv: [tool, "-fpreprocessed", ...words, "{}"], language: LANGUAGES[basename(tool)] };
}
