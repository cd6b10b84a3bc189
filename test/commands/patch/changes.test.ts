import * as fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describe as describeChange, originsOf } from "../../../src/commands/patch/blame.js";
import { type Change, readChanges } from "../../../src/commands/patch/changes.js";
import { commit, importCommands, patchOf } from "../../../src/commands/patch/commit.js";
import { cutPatch } from "../../../src/commands/patch/cut.js";
import { gitIn } from "../../../src/commands/patch/git.js";
import type { Outcome } from "../../../src/search/search.js";
import { has } from "../../support/cli.js";
import { finish, repository } from "../support.js";

const numbered = (name: string, length: number) => Array.from({ length }, (_, at) => `${name} ${at}\n`).join("");

async function changesIn(repo: ReturnType<typeof repository>) {
  const git = gitIn(repo.dir, process.env);
  const [good = "", bad = ""] = repo.git("rev-parse", "good", "bad").split("\n");
  return { git, good, bad, changes: await readChanges(git, good, bad) };
}

/** Cuts the change between two sets of files. The judge sees the text of all changed files. */
async function cut(
  old: Record<string, string>,
  now: Record<string, string | null>,
  judge: (text: string, changes: readonly Change[]) => Outcome,
) {
  const repo = repository();
  repo.commit("good", old);
  repo.commit("bad", now);
  const { changes } = await changesIn(repo);
  const { shows = changes } = await finish(cutPatch(changes), (kept) => judge(importCommands(kept), kept));
  return shows.map(describeChange).map(({ kind, path, text }) => `${kind} ${text ?? path}`);
}

describe.skipIf(!has("git"))("the changes of a patch", () => {
  test("all of them give BAD, and any part of them gives a patch that applies", async () => {
    const repo = repository();
    const odd = 'sp ace "é"\\\n.txt';
    for (const name of ["link", "was-link"]) fs.symlinkSync("target", repo.path(name));
    repo.commit("good", {
      "crlf.txt": "a\r\nb\r\nc\r\n",
      "no-end.txt": "a\nb",
      "cr.txt": "a\rdiff x\r@@ -1 +1 @@\n",
      "gone.txt": "x\ny\n",
      "gone.bin": Buffer.of(0, 9),
      "data.bin": Buffer.of(0, 1, 2),
      "latin.txt": Buffer.from("caf\xe9\n", "latin1"),
      "moved.txt": numbered("line", 20),
      "file-then-folder": "a file\n",
      "folder-then-file/inner": "inner\n",
      "will-link": "target",
      "run.sh": "echo\n",
      "was-empty": "",
      [odd]: "1\n",
    });
    for (const name of ["link", "was-link", "will-link"]) fs.rmSync(repo.path(name));
    for (const name of ["link", "will-link", "new-link"]) fs.symlinkSync("other", repo.path(name));
    fs.chmodSync(repo.path("run.sh"), 0o755);
    repo.commit("bad", {
      "crlf.txt": "a\r\nB\r\nc\r\nd\r\n",
      "no-end.txt": "a\nb\nc",
      "cr.txt": "b\rdiff x\r@@ -1 +1 @@\n",
      "gone.txt": null,
      "gone.bin": null,
      "data.bin": Buffer.of(0, 1, 3),
      "new.bin": Buffer.of(0, 255),
      "latin.txt": Buffer.from("th\xe9\n", "latin1"),
      "moved.txt": null,
      "there/moved.txt": `${numbered("line", 20)}more\n`,
      "file-then-folder": null,
      "file-then-folder/inner": "within\n",
      "folder-then-file": null,
      "folder-then-file.txt": "twin\n",
      "twin.txt": "twin\n",
      "was-link": "a plain file\n",
      "was-empty": "filled\n",
      empty: "",
      [odd]: "2\n",
    });
    const { git, good, changes } = await changesIn(repo);
    const treeOf = (id: string) => repo.git("rev-parse", `${id}^{tree}`);
    expect(treeOf(await commit(git, good, importCommands(changes)))).toBe(treeOf("bad"));
    await fc.assert(
      fc.asyncProperty(fc.subarray(changes, { minLength: 5 }), async (part) => {
        await git(["read-tree", good]);
        await git(["apply", "--cached", "--allow-empty"], patchOf(git, good, part));
        expect(await git(["write-tree"])).toBe(treeOf(await commit(git, good, importCommands(part))));
      }),
      { seed: 2, numRuns: 12 },
    );
  });

  test("a changed line keeps its place among lines that were added around it", async () => {
    const old = { f: "let size = 1;\nuse(size, 1);\n" };
    const now = { f: "// one\n// two\n// three\nlet size = 0;\nuse(size, 2);\n" };
    const left = await cut(old, now, (text) => (/\d\nlet size = 0;\nuse/.test(text) ? "shows" : "gone"));
    expect(left).toEqual(["remove let size = 1;", "add let size = 0;"]);
  });

  test("a definition and its use, each needed only by the other, both go", async () => {
    for (const broken of ["unknown", "gone"] as const) {
      const left = await cut({ a: "", b: "", c: "" }, { a: "define\n", b: "bug\n", c: "use\n" }, (text) => {
        if (text.includes("define") !== text.includes("use")) return broken;
        return text.includes("bug") ? "shows" : "gone";
      });
      expect(left).toEqual(["add bug"]);
    }
  });

  test("a name that is replaced in every file goes at once", async () => {
    const files = (name: string, bugs: string[]) =>
      Object.fromEntries(
        [..."abcdef"].map((file) => [file, `${name}(${file})\n\nstays\n${bugs.includes(file) ? `bug ${file}\n` : ""}`]),
      );
    const left = await cut(files("oldName", []), files("newName", ["b", "e"]), (text) => {
      if (![0, 6].includes(text.split("newName").length - 1)) return "gone";
      return text.includes("bug b") && text.includes("bug e") ? "shows" : "gone";
    });
    expect(left).toEqual(["add bug b", "add bug e"]);
  });

  test.each([
    ["renamed", "same\n".repeat(9)],
    ["deleted and created", ""],
  ])("a helper goes at once with the new name of its file, which is %s", async (_, filler) => {
    const files = (name: string, home: string, last: string) => ({
      [`${home}.js`]: `${filler}define ${name}\n`,
      ...Object.fromEntries(
        [..."abcdef"].map((file) => [
          file,
          `import ${name} from ${home}\n\n${name}(${file})\n\n${file === "c" ? last : ""}`,
        ]),
      ),
    });
    const left = await cut(files("clamp", "helpers", ""), files("limit", "numbers", "bug\n"), (text) => {
      const isUndone = !/limit|numbers|helpers\.js/.test(text);
      const isDone = text.match(/limit/g)?.length === 13 && text.includes('D "helpers.js"');
      return !isUndone && !isDone ? "unknown" : text.includes("bug") ? "shows" : "gone";
    });
    expect(left).toEqual(["add bug"]);
  });

  test("a block goes whole, though neither of its braces can go alone", async () => {
    const functions = Array.from(
      { length: 9 },
      (_, at) => `f${at}() {\n${"  x\n".repeat(at)}  if (${at}) {\n    y${at}\n  }\n}\n`,
    );
    const left = await cut({ f: "" }, { f: functions.join("\n") }, (text) => {
      const isBalanced = /^(f\d\(\) {\n( {2}x\n| {2}if .*\n( {4}.*\n)? {2}}\n)*}\n|\n)*$/.test(
        text.split(/data \d+\n/)[1] ?? "",
      );
      return !isBalanced ? "unknown" : text.includes("y4") ? "shows" : "gone";
    });
    expect(left).toEqual(["add f4() {", "add   if (4) {", "add     y4", "add   }", "add }"]);
  });

  test("a deleted file comes down to the line that is missed", async () => {
    const left = await cut({ f: numbered("line", 30) }, { f: null }, (text) =>
      text && !text.includes("line 7\n") ? "shows" : "gone",
    );
    expect(left).toEqual(["remove line 7"]);
  });

  test("each change is traced to its commit, through a rename and a merge", async () => {
    const repo = repository();
    repo.commit("good", { f: numbered("line", 20), g: "one\ntwo\n", old: "x\n", "run.sh": "", "é.bin": Buffer.of(0) });
    repo.git("checkout", "-qb", "side");
    repo.commit("side", { g: "one\n" });
    repo.commit("later-on-side", { old: null });
    repo.git("checkout", "-q", "main");
    repo.commit("move", { f: null, moved: numbered("line", 20) });
    repo.commit("edit", { moved: numbered("line", 20).replace("line 5", "five"), "é.bin": Buffer.of(0, 1) });
    fs.chmodSync(repo.path("run.sh"), 0o755);
    repo.commit("mode");
    repo.git("merge", "-q", "--no-edit", "refs/heads/side");
    repo.commit("bad");
    const { git, good, bad, changes } = await changesIn(repo);
    const origins = await originsOf(git, good, bad, changes);
    expect(origins.map(({ kind, path, line, subject }) => [kind, path, line, subject?.slice(11)])).toEqual([
      ["remove", "g", 2, "side"],
      ["rename", "moved", undefined, "move"],
      ["remove", "f", 6, "edit"],
      ["add", "moved", 6, "edit"],
      ["delete", "old", undefined, "later-on-side"],
      ["remove", "old", 1, "later-on-side"],
      ["mode", "run.sh", undefined, "mode"],
      ["replace", "é.bin", undefined, "edit"],
    ]);
  });
});
