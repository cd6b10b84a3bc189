import { groupBy } from "../../text/groups.js";
import { type Change, type Entry, entriesOf, pathOf } from "./changes.js";
import { type Git, noAnswer, readable } from "./git.js";

/** A change, with the commit that made it. */
export interface Origin {
  readonly kind: Change["kind"];
  readonly path: string;
  /** For an added line its number in BAD, and for a removed one in GOOD. */
  readonly line?: number;
  readonly text?: string;
  /** Absent where no commit of the range made the change, as when GOOD is on another branch. */
  readonly commit?: string;
  readonly subject?: string;
}

/** For each line of a file, from the first, the commit that `git blame` names. */
async function blame(git: Git, path: string, ...args: string[]): Promise<string[]> {
  const output = await git(["blame", "--porcelain", ...args, "--", readable(path)]).catch(noAnswer);
  return Array.from(output.matchAll(/(?:^|\n)([0-9a-f]{40,}) \d+ \d+/g), ([, id]) => id as string);
}

/** Blame in reverse names the last commit that had a line. Its child removed the line, or merged a branch that had. */
async function remover(
  git: Git,
  lastWith: (tip: string) => Promise<string | undefined>,
  tip: string,
): Promise<string | undefined> {
  const last = await lastWith(tip);
  if (!last || last === tip) return undefined;
  const later = await git(["rev-list", "--parents", "--topo-order", "--reverse", "--ancestry-path", `${last}..${tip}`]);
  const [child, ...parents] = later.slice(0, later.indexOf("\n")).split(" ");
  for (const branch of parents.filter((parent) => parent !== last)) {
    const earlier = await remover(git, lastWith, branch);
    if (earlier) return earlier;
  }
  return child;
}

/** The newest commit that made a change to a whole file. */
async function maker(git: Git, range: string, { kind, file }: Change): Promise<string | undefined> {
  const log = await git([
    "log",
    "--raw",
    "-z",
    "--no-abbrev",
    "--no-renames",
    "--format=%H",
    range,
    "--",
    readable(pathOf(file)),
  ]);
  const makes = (old: Entry | undefined, now: Entry | undefined): boolean => {
    if (kind === "create" || kind === "rename") return !old;
    return kind === "mode" ? old?.mode !== now?.mode : old?.blob !== now?.blob;
  };
  const commits = log.matchAll(/([0-9a-f]{40,})\0\n(:[^\0]*\0[^\0]*\0)/g);
  return [...commits].find(([, , raw = ""]) => entriesOf(raw).some((entry) => makes(entry.old, entry.new)))?.[1];
}

export function describe({ kind, file, line }: Change): Origin {
  const path = readable(kind === "remove" ? (file.old as Entry).path : pathOf(file));
  return { kind, path, ...(line && { line: line.number, text: readable(line.text).replace(/\r?\n$/, "") }) };
}

/** Finds the commit of GOOD..BAD that made each change. */
export async function originsOf(git: Git, good: string, bad: string, changes: readonly Change[]): Promise<Origin[]> {
  const range = `${good}..${bad}`;
  const log = readable(await git(["log", "--format=%H %s", range]));
  const subjects = new Map(Array.from(log.matchAll(/^(\w+) (.*)/gm), ([, id, subject]) => [id, subject]));
  const origins: Origin[] = [];
  for (const own of groupBy(changes, ({ file }) => file)) {
    const blames = new Map<string, Promise<string[]>>();
    for (const change of own) {
      const blamed = async (entry: Entry | undefined, ...args: string[]): Promise<string | undefined> => {
        const lines = blames.get(args.join()) ?? blame(git, (entry as Entry).path, ...args);
        blames.set(args.join(), lines);
        return (await lines)[(change.line?.number ?? 0) - 1];
      };
      const find = (): Promise<string | undefined> => {
        if (!change.line) return maker(git, range, change);
        if (change.kind === "add") return blamed(change.file.new, range);
        return remover(git, (tip) => blamed(change.file.old, "--reverse", `${good}..${tip}`), bad);
      };
      const commit = (await find()) ?? "";
      const subject = subjects.get(commit);
      origins.push({ ...describe(change), ...(subject !== undefined && { commit, subject }) });
    }
  }
  return origins;
}
