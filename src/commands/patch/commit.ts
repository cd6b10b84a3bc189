import { groupBy } from "../../text/groups.js";
import type { Change, ChangedFile, Entry } from "./changes.js";
import type { Git } from "./git.js";

function contentOf({ lines }: ChangedFile, applied: ReadonlySet<Change>): string {
  const kept = lines.filter(({ text, change }) => (change ? applied.has(change) === (change.kind === "add") : text));
  // A last line without its break gets one when another line comes to follow it.
  return kept.map(({ text }, index) => (index < kept.length - 1 && !text.endsWith("\n") ? `${text}\n` : text)).join("");
}

const quoted = (path: string): string => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;

/** What takes a file from its old path, and what writes it, after some of its changes. */
function commandsFor(changes: readonly Change[]): { readonly clear: string; readonly write: string } {
  const { file } = changes[0] as Change;
  const has = (kind: Change["kind"]): boolean => changes.some((change) => change.kind === kind);
  const [old, now] = [(file.old ?? file.new) as Entry, (file.new ?? file.old) as Entry];
  const clear = has("delete") || has("rename") ? `D ${quoted(old.path)}\n` : "";
  if (has("delete") || !(file.old || has("create"))) return { clear, write: "" };
  const path = quoted((has("rename") ? now : old).path);
  // Between a file and a link, the mode goes with the content.
  const changesType = old.mode.slice(0, 3) !== now.mode.slice(0, 3);
  const { mode } = has(changesType ? "replace" : "mode") ? now : old;
  if (file.lines.length === 0) return { clear, write: `M ${mode} ${(has("replace") ? now : old).blob} ${path}\n` };
  const content = contentOf(file, new Set(changes));
  return { clear, write: `M ${mode} inline ${path}\ndata ${content.length}\n${content}\n` };
}

/** The commands of `git fast-import` that apply the changes. Changes that give the same files give the same text. */
export function importCommands(changes: readonly Change[]): string {
  const files = groupBy(changes, ({ file }) => file).map(commandsFor);
  return files.map(({ clear }) => clear).join("") + files.map(({ write }) => write).join("");
}

/** The commands that apply the changes, and leave out some paths. */
export const commandsWithout = (changes: readonly Change[], leftOut: readonly string[]): string =>
  importCommands(changes) + leftOut.map((path) => `D ${quoted(path)}\n`).join("");

/** The git command, and its input, that commits what the commands make of `good`, and prints the commit. */
function committing(good: string, commands: string): Parameters<Git> {
  const header = `commit refs/coppice/candidate\nmark :1\ncommitter Coppice <> 0 +0000\ndata 9\nCandidate\nfrom ${good}\n`;
  return [["fast-import", "--quiet", "--force"], `${header}${commands}\nget-mark :1\n`];
}

/** Makes a commit on top of `good`, by commands of `git fast-import`. No work tree is touched. */
export const commit = async (git: Git, good: string, commands: string): Promise<string> =>
  (await git(...committing(good, commands))).trim();

/** The changes as a patch that `git apply` takes on `good`. */
export const patchOf = ({ sync }: Git, good: string, changes: readonly Change[]): string =>
  sync(["diff-tree", "-r", "-M", "-p", "--binary", good, sync(...committing(good, importCommands(changes))).trim()]);
