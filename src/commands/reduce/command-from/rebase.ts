// Moves a compiler's command from the build's folder to the current one.
import { isAbsolute, resolve } from "node:path";
import { asArgument } from "../../../executors/process/words.js";
import { isWithin, realPath, statOf } from "../../../inputs/paths.js";

/** What comes before a path in the same word. */
const PATH_PREFIX = /^-(?:[BFIL]|i(?:nclude|macros|system|quote|dirafter|sysroot)(?!-)|[^DU=][^=]*=)/;
const FOLDER_OPTION = /^-(?:[BFIL]|i(?:system|quote|dirafter|sysroot)|-sysroot)$/;
/** Their values are no paths, even where a file has the same name. */
const NAME_OPTION = /^-(?:[DUx]|target|arch|-param|mllvm)$/;
const NAME_PREFIX = /^-(?:std|stdlib|m\w+|-target|W.*)=$/;

/** The words with each path spelled from the current folder. `home` is the folder of the file that is compiled. */
export function rebased(words: readonly string[], directory: string, home: string): string[] {
  const moved = (path: string, isSurelyPath: boolean): string => {
    const target = realPath(resolve(directory, path));
    if (path === "" || !(isSurelyPath || statOf(target))) return path;
    // Paths within the project stay short, and say nothing of this machine.
    const isNear = isWithin(home, target) || isWithin(target, home) || isWithin(".", target);
    return isAbsolute(path) && !isNear ? path : asArgument(target);
  };
  return words.map((word, at) => {
    if (at === 0) return word.includes("/") ? resolve(directory, word) : word;
    const before = words[at - 1] ?? "";
    if (!word.startsWith("-")) return NAME_OPTION.test(before) ? word : moved(word, FOLDER_OPTION.test(before));
    const prefix = PATH_PREFIX.exec(word)?.[0];
    if (prefix === undefined || NAME_PREFIX.test(prefix)) return word;
    return prefix + moved(word.slice(prefix.length), FOLDER_OPTION.test(prefix));
  });
}
