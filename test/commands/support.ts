import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { drive } from "../../src/engine/drive.js";
import type { Outcome, Search } from "../../src/search/search.js";
import { scratch } from "../support/cli.js";

/** Runs a search to its end. Returns the last candidate of each outcome, and how many different ones were judged. */
export async function finish<Candidate>(search: Search<Candidate>, judge: (candidate: Candidate) => Outcome, jobs = 1) {
  const last: Partial<Record<Outcome, Candidate>> = {};
  let asked = 0;
  await drive(search, {
    jobs: () => jobs,
    judge: async ({ candidate }) => judge(candidate),
    onOutcome: ({ candidate }, outcome) => {
      last[outcome] = candidate;
      asked++;
    },
  });
  return { ...last, asked };
}

/** A scratch folder that is a git repository. */
export function repository() {
  const box = scratch();
  const git = (...args: string[]) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], {
      cwd: box.dir,
      encoding: "latin1",
      env: { ...process.env, GIT_CONFIG_GLOBAL: join(box.notes, "gitconfig") },
      stdio: "pipe",
    });
  git("init", "-q", "-b", "main");
  /** Commits and tags the files. A file that is `null` is deleted. Returns the commit. */
  const commit = (name: string, files: Record<string, string | Uint8Array | null> = {}) => {
    for (const [path, content] of Object.entries(files)) {
      if (content === null) fs.rmSync(box.path(path), { recursive: true });
      else box.write(path, content);
    }
    git("add", "-A");
    git("commit", "-q", "--allow-empty", "-m", `Subject of ${name}`);
    git("tag", name);
    return git("rev-parse", "HEAD").trim();
  };
  return { ...box, git, commit };
}
