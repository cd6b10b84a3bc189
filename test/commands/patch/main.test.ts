import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { has, until } from "../../support/cli.js";
import { repository } from "../support.js";

const SHOWS = "#!/bin/sh\ngrep -q bug src/b.txt\n";

/** Three commits after `good`, of which `second` brings in the bug. */
function history(script = SHOWS, end = "\n") {
  const repo = repository();
  const lines = (...words: string[]) => words.join(end) + end;
  repo.commit("good", { "a.txt": lines("a"), "src/b.txt": lines("1", "2", "3"), ".gitignore": "*.o\nnode_modules\n" });
  repo.commit("first", { "a.txt": lines("A"), "new.txt": lines("new") });
  const culprit = repo.commit("second", { "src/b.txt": lines("one", "2", "bug", "3") });
  repo.commit("bad", { "a.txt": lines("A", "B") });
  repo.write("../t.sh", script);
  const patch = (change: string, ...more: string[]) => repo.run(["patch", change, "--test", "../t.sh", ...more]);
  /** The lines that the result adds and removes. */
  const left = () => repo.read("reduced.patch").match(/^[-+](?![-+]).*/gm);
  return { ...repo, culprit, patch, left };
}

describe.skipIf(!has("git"))("coppice patch", () => {
  test("finds the line and its commit, and both the file and the printed patch apply to GOOD", async () => {
    const repo = history();
    const { status, stdout } = await repo.patch("good..bad");
    expect(status).toBe(0);
    expect(stdout).toContain(`${repo.culprit.slice(0, 12)} Subject of second\n  src/b.txt:3: +bug\n`);
    repo.write("printed.patch", stdout);
    repo.git("checkout", "-q", "good");
    repo.git("apply", "--check", "printed.patch");
    repo.git("apply", "reduced.patch");
    expect(repo.read("src/b.txt")).toBe("1\n2\nbug\n3\n");
  });

  test("the repository's own filters and attributes shape the scratch trees", async () => {
    const repo = history("#!/bin/sh\ngrep -q BUG src/b.txt\n");
    repo.write(".git/info/attributes", "*.txt filter=shout\n");
    repo.write(
      ".git/config",
      `${repo.read(".git/config")}[filter "shout"]\nrequired\nsmudge = tr a-z A-Z\nclean = tr A-Z a-z\n`,
    );
    expect((await repo.patch("good..bad")).status).toBe(0);
    expect(repo.left()).toEqual(["+bug"]);
  });

  test.each([
    ["as git writes it", [], "\n", (text: string) => text],
    ["without prefixes", ["--no-prefix"], "\n", (text: string) => text],
    ["without context", ["-U0"], "\n", (text: string) => text],
    ["of files with CRLF", [], "\r\n", (text: string) => text],
    ["saved with CRLF and a mark", [], "\n", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["saved as UTF-16", [], "\n", (text: string) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("takes a patch file %s", async (_, flags, end, save) => {
    const repo = history(SHOWS, end);
    repo.write("../big.patch", save(repo.git("diff", ...flags, "good", "bad")));
    repo.git("checkout", "-q", "good");
    expect((await repo.patch("../big.patch")).status).toBe(0);
    repo.git("apply", "reduced.patch");
    expect(repo.read("src/b.txt")).toBe(["1", "2", "bug", "3", ""].join(end));
  });

  test("--bisect reads a script for git bisect run, and stops at a status over 127", async () => {
    const repo = history("#!/bin/sh\n[ -e new.txt ] && ! grep -q A a.txt && exit 125\n! grep -q bug src/b.txt\n");
    await repo.patch("good..bad", "--bisect");
    expect(repo.left()).toEqual(["+bug"]);
    repo.write("../t.sh", "#!/bin/sh\nexit 200\n");
    expect((await repo.patch("good..bad", "--bisect")).stderr).toContain("asked to stop");
  });

  test("a command finds what --copy brings in, and cannot change the user's copy", async () => {
    const repo = history();
    repo.write("node_modules/word", "bug\n");
    const line = "echo >node_modules/new; ! grep -f node_modules/word src/b.txt";
    await repo.run(["patch", "good..bad", "--copy", "node_modules", "--", "sh", "-c", line]);
    expect(repo.left()).toEqual(["+bug"]);
    expect(repo.list("node_modules")).toEqual(["word"]);
  });

  test("parts of the change that crash in another way leave nothing in the work tree", async () => {
    const repo = repository();
    repo.commit("good", { "a.cjs": "\n", "z.cjs": "\n" });
    repo.commit("bad", { "a.cjs": 'require("./z.cjs").f();\n', "z.cjs": "exports.f = () => null.x;\n" });
    await repo.run(["patch", "good..bad", "--", "node", "a.cjs"]);
    expect(repo.git("status", "--porcelain")).toBe("?? reduced.patch\n");
  });

  test("where removing a line is enough, the line that replaced it is shown too", async () => {
    const repo = repository();
    repo.commit("good", { "a.txt": "from = 0\n" });
    repo.commit("bad", { "a.txt": "from = 1\n" });
    const { stdout, stderr } = await repo.run(["patch", "good..bad", "--", "grep", "-q", "0", "a.txt"]);
    expect(stdout).not.toContain("from = 1");
    expect(stderr).toContain("BAD (bad) has:\n  a.txt:1: +from = 1\n");
  });

  test.each(["--depth=4", "--filter=blob:none"])(
    "works in a clone with %s, up to a commit on no branch",
    async (flag) => {
      const repo = history();
      repo.commit("later", { "src/b.txt": "later\n" });
      repo.git("config", "uploadpack.allowFilter", "true");
      repo.git("clone", "-q", flag, `file://${repo.dir}`, "../clone");
      const loose = repo.git("-C", "../clone", "commit-tree", "-p", "bad", "-m", "Loose", "bad^{tree}").trim();
      const clone = { GIT_DIR: repo.path("../clone/.git"), GIT_WORK_TREE: repo.path("../clone") };
      const { stdout } = await repo.run(["patch", `first..${loose}`, "--test", "../t.sh"], clone);
      expect(stdout).toContain("Subject of second\n  src/b.txt:3: +bug\n");
    },
  );

  test.skipIf(!has("make"))("make builds again only what a candidate changed", async () => {
    const repo = repository();
    const Makefile = 'all: same.o f.o\n%.o: %.c\n\techo $< >>"$$NOTES/built"; cp $< $@\n';
    repo.commit("good", { Makefile, "same.c": "", "f.c": "" });
    repo.commit("bad", { "f.c": "a\nb\nbug\nc\n" });
    await repo.run(["patch", "good..bad", "-j1", "--", "sh", "-c", "make -s && ! grep bug f.o"]);
    expect(repo.read("reduced.patch")).toMatch(/@@\n\+bug\n$/);
    expect(repo.note("built").match(/same/g)).toHaveLength(1);
  });

  test("after Ctrl-C the repository is as before, whatever the test did, and the run resumes", async () => {
    const repo = history(`#!/bin/sh
git branch -f made; git tag -d first; git worktree add -q "$TMPDIR/tree"
if [ ! -e "$NOTES/go" ] && grep -q bug src/b.txt && [ ! -e new.txt ]; then echo >"$NOTES/waiting"; sleep 60; fi
grep -q bug src/b.txt
`);
    repo.write("a.txt", "staged\n");
    repo.git("add", "a.txt");
    repo.write("a.txt", "not staged\n");
    const state = () => repo.list().map((name) => [name, fs.statSync(repo.path(name)).isFile() && repo.read(name)]);
    const before = state();
    const args = ["patch", "good..bad", "--test", "../t.sh", "-o", "../out.patch", "--timeout", "100"];
    const { child, ended } = repo.start(args, { GIT_DIR: repo.path(".git") });
    await until(() => repo.note("waiting"));
    child.kill("SIGINT");
    expect((await ended).status).toBe(130);
    expect(state()).toEqual(before);
    expect(fs.readdirSync(repo.tmp)).toEqual([]);
    expect(repo.read("../out.patch")).toContain("+bug");
    fs.writeFileSync(`${repo.notes}/go`, "");
    expect((await repo.run([...args, "--resume"])).stdout).toContain("@@\n 1\n 2\n+bug\n 3\n");
  });

  test("bad input gets a message that names the cause", async () => {
    const repo = history();
    repo.write("../stale.patch", repo.git("diff", "good", "bad"));
    repo.write("../out.patch", "--- /dev/null\n+++ b/../escaped\n@@ -0,0 +1 @@\n+bug\n");
    repo.write(
      "../bare.patch",
      "diff --git a/a.txt b/a.txt\nindex 1234567..89abcde 100644\nBinary files a/a.txt and b/a.txt differ\n",
    );
    repo.write("../prose.patch", "no patch\n");
    for (const [change, status, message] of [
      ["nope..bad", 2, 'the revision "nope" does not exist'],
      ["second..bad", 2, "GOOD (second) shows the bug too"],
      ["good..first", 1, "BAD (first) does not show the bug"],
      ["bad..bad", 2, "no change to reduce"],
      ["../stale.patch", 2, "does not apply to HEAD"],
      ["../out.patch", 2, "invalid path '../escaped'"],
      ["../prose.patch", 2, "No valid patches"],
      ["../bare.patch", 2, "git diff --binary"],
      ["missing.patch", 2, "cannot read the patch missing.patch"],
    ] as const) {
      expect(await repo.patch(change)).toMatchObject({ status, stderr: expect.stringContaining(message) });
    }
    expect(repo.git("status", "--porcelain")).toBe("");
  });
});
