import { readFile } from "node:fs/promises";
import { reasonOf, UserError } from "../../report/errors.js";
import { sourceOf } from "../../text/source.js";
import { asBytes, type Git, GitError, refusal } from "./git.js";

/** The change that the user named: from the commit `good` to the commit `bad`, or by a patch. */
export interface Range {
  readonly good: string;
  readonly bad: string | Buffer;
  /** What messages call the two ends. */
  readonly names: { readonly good: string; readonly bad: string };
}

async function commitNamed(git: Git, name: string): Promise<string> {
  const verify = async (revision: string): Promise<string> =>
    (await git(["rev-parse", "--verify", "--quiet", "--end-of-options", revision])).trim();
  // In two steps, because a name such as `:/subject` takes in all that follows it.
  return verify(name)
    .then((id) => verify(`${id}^{commit}`))
    .catch(refusal(() => `the revision "${name}" does not exist, or is not a commit`));
}

/** Reads `GOOD..BAD`, where a side that is left out is HEAD, or the path of a patch against HEAD. */
export async function readRange(git: Git, change: string): Promise<Range> {
  const content = await readFile(change).catch(reasonOf);
  if (typeof content !== "string") {
    return { good: await commitNamed(git, "HEAD"), bad: content, names: { good: "HEAD", bad: `HEAD with ${change}` } };
  }
  const [, from, dots, to] = /^(.*?)(\.{2,3})(?!\/)(.*)$/s.exec(change) ?? [];
  if (!dots)
    throw new UserError(`cannot read the patch ${change}: ${content}. A range of commits is written GOOD..BAD`);
  const [first, last] = [from || "HEAD", to || "HEAD"];
  const [good, bad] = [await commitNamed(git, first), await commitNamed(git, last)];
  if (dots === "..") return { good, bad, names: { good: `GOOD (${first})`, bad: `BAD (${last})` } };
  const base = await git(["merge-base", good, bad]).catch(refusal(() => `${first} and ${last} share no history`));
  return { good: base.trim(), bad, names: { good: `GOOD (the merge base of ${change})`, bad: `BAD (${last})` } };
}

/** The ways to read a patch file's bytes, likeliest first. */
function readingsOf(content: Buffer): string[] {
  const { encoding, text } = sourceOf("", content, undefined);
  const patch = (encoding === "bytes" ? text : asBytes(text)).replace(/^\xef\xbb\xbf/, "").replace(/(?<!\n)$/, "\n");
  // A header ends in CR only where the whole patch was saved with CRLF. Its files may have CRLF, or not.
  if (!/^(?:diff --git|\+\+\+) .*\r\n/m.test(patch)) return [patch];
  return [patch.replaceAll("\r\n", "\n"), patch.replace(/^((?:diff|index|---|\+\+\+|@@) .*)\r\n/gm, "$1\n")];
}

/** How many folders to strip from the patch's paths, likeliest first: `a/` and `b/`, or none after `--no-prefix`. */
function stripsOf(patch: string): string[] {
  if (/^diff --git (.+) \1$|^diff --git (.+) .+\n(?:.*\n){1,3}(?:rename|copy) from \2$/m.test(patch)) return ["-p0"];
  if (/^diff --git |^\+\+\+ "?b\//m.test(patch)) return ["-p1"];
  // Stripping `../` would turn a path outside the tree into one inside it.
  return /^\+\+\+ "?\.\.\//m.test(patch) ? ["-p0"] : ["-p0", "-p1"];
}

/** The tree that a patch makes of a commit. Only an index is written, and git refuses paths that leave the tree. */
export async function treeAfter(scratch: Git, good: string, name: string, content: Buffer): Promise<string> {
  await scratch(["read-tree", good]);
  const reasons = new Set<string>();
  for (const patch of readingsOf(content)) {
    const context = /^@@ [^\n]*\n(?:[-+\\][^\n]*\n)* /m.test(patch) ? [] : ["--unidiff-zero"];
    for (const strip of stripsOf(patch)) {
      try {
        await scratch(["apply", "--cached", "--whitespace=nowarn", strip, ...context], patch);
        return (await scratch(["write-tree"])).trim();
      } catch (error) {
        if (!(error instanceof GitError)) throw error;
        reasons.add(error.reason.replace(/ \(allow with .*/, ""));
      }
    }
  }
  if (/^Binary files .* differ\r?$/m.test(content.toString("latin1"))) {
    reasons.add("It names a binary file without its content. Write it with git diff --binary.");
  }
  throw new UserError(`${name} does not apply to HEAD: ${[...reasons].join("\n")}`);
}
