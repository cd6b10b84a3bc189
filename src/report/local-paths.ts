// A report goes to people on other machines, to whom a path of this one says nothing, or too much.
import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { inRegExp } from "./text.js";

/** These are the same on any machine of the kind. */
const SYSTEM = /^\/(?:usr|bin|sbin|lib\w*|etc|dev|proc|sys)\//;
/** An absolute path as a word of a shell line, or after an option such as `-I`. In quotes it may have spaces. */
const PATH_IN_LINE =
  /(?<=(?:^|[\s=<>(:,])'(?:-[\w-]+=?)?)\/[^']+(?=')|(?<=^|[\s=<>(,]|:(?!\/\/)|\s-[A-Za-z]+|\s")\/[^\s'"<>();&|:,]+/g;

/** A tool's words, with paths under the current folder made relative, and the home and temporary folders left unnamed. */
export function withoutLocalFolders(text: string): string {
  const folders = [
    [process.cwd(), ""],
    [homedir(), "~/"],
    [tmpdir(), "$TMPDIR/"],
  ] as const;
  return folders
    .filter(([folder]) => folder.length > 1)
    .reduce(
      (done, [folder, name]) =>
        done.replace(new RegExp(`(?:file://|(?<![\\w.~/]))${inRegExp(folder)}/`, "g"), () => name),
      text,
    );
}

/** A path as its reader would have it: as it is from the current folder, or else by its last part alone. */
export function portablePath(path: string): string {
  if (!path.startsWith("/") || SYSTEM.test(path)) return path;
  const here = `${process.cwd().replace(/\/$/, "")}/`;
  return `${path}/`.startsWith(here) ? path.slice(here.length) || "." : path.replace(/\/+$/, "").replace(/.*\//, "");
}

/** A shell line for a reader who has saved the files that it names in one folder. */
export function portableLine(line: string): string {
  const entered = line.indexOf('cd "$dir"');
  return line.replace(PATH_IN_LINE, (path, at: number) => {
    // A word such as sed's `/a/d` is no path.
    if (SYSTEM.test(path) || !existsSync(`/${path.split("/")[1]}`)) return path;
    const isQuoted = line[at - 1] === "'";
    const folder = entered < 0 || at < entered ? "./" : isQuoted ? `'"$OLDPWD"'/` : '"$OLDPWD"/';
    return folder + portablePath(path);
  });
}
