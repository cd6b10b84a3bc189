// Each command through a real sshd, to a worker that cannot see the user's folder.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { describe, expect, test } from "vitest";
import { programPath } from "../../../src/inputs/paths.js";
import { shellLine, shellQuote } from "../../../src/report/text.js";
import { repository } from "../../commands/support.js";
import { installed } from "../../support/browsers.js";
import { has, scratch, until } from "../../support/cli.js";
import { HAS_NEEDLE, haystack, script } from "../../support/needle.js";
import { stillRunning } from "../../support/processes.js";
import { pathWithCoppice, SSHD, startSshd } from "../../support/workers.js";

const PATH = pathWithCoppice();
const CAN_HIDE = spawnSync("unshare", ["--mount", "true"]).status === 0;
const ssh = fs.existsSync(SSHD) && has("ssh") ? await startSshd() : undefined;

/** The options that send a call's tests there. Where a folder cannot be hidden, it is shared. */
function far({ dir, notes }, options = "") {
  const hidden = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', dir];
  const words = shellLine([...(CAN_HIDE ? hidden : []), "env", `PATH=${PATH}`, `NOTES=${notes}`]);
  return ["-j", "1", "--via", `${ssh} ${options} 127.0.0.1 ${shellQuote(words)}`];
}

const TOOL = `#!/bin/sh\n[ "$SSH_CONNECTION" ] || exit 0\nif grep -qf words "$@"; then echo found >&2; exit 1; fi`;

describe.skipIf(!ssh)("through ssh", () => {
  test("reduce sends the script, also over a terminal", async () => {
    const box = scratch({ "in.txt": haystack(), t: script(`[ "$SSH_TTY" ] && ${HAS_NEEDLE}`) });
    await box.run(["--lang", "lines", ...far(box, "-tt"), "./t", "in.txt"]);
    expect(box.read("in.reduced.txt")).toBe("needle\n");
  });

  test.skipIf(!CAN_HIDE)("what else a test reads must be on the worker, and the error says so", async () => {
    const box = scratch({ "in.txt": haystack(), words: "needle\n" });
    box.write("t", script(`grep -qf ${box.path("words")} "$1" || exit 127`));
    const { status, stderr } = await box.run([...far(box), "./t", "in.txt"]);
    expect(status).toBe(1);
    expect(stderr).toMatch(/words: No such file[\s\S]*must be on the worker/);
    const args = await box.run(["args", ...far(box), "--", "sh", "-c", `cat ${box.path("words")}`]);
    expect(args.stderr).toContain("may only lack a file");
  });

  test("isolate and args send the files that the command names", async () => {
    const box = scratch({ "in.txt": haystack(4), words: "needle\n", tool: TOOL.replace("-qf words", "-qf") });
    await box.run(["isolate", ...far(box), "in.txt", "--", "./tool", "words", "{}"]);
    expect(box.read("isolated/failing.txt")).toContain("needle");
    expect(box.read("isolated/passing.txt")).not.toContain("needle");
    const { stdout } = await box.run(["args", ...far(box), "--", "./tool", "words", "-i", "in.txt"]);
    expect(stdout).toBe("./tool words in.txt\n");
  });

  test("triage sorts and reduces", async () => {
    const tool = `#!/bin/sh\n[ "$SSH_CONNECTION" ] || exit 0\n! grep -ho 'needle\\|pin' "$1" >&2`;
    const box = scratch({ "all/a.txt": "hay\n", "all/b.txt": "hay\nneedle\n", "all/c.txt": "pin\nhay\n", tool });
    const { stdout } = await box.run(["triage", "--json", "--lang", "lines", ...far(box), "all", "--", "./tool", "{}"]);
    const { bugs, passing } = JSON.parse(stdout);
    expect(bugs.map(({ output }) => box.read(output))).toEqual(["pin\n", "needle\n"]);
    expect(passing).toEqual(["all/a.txt"]);
  });

  test("patch sends the commit, a patch file's own blobs, and what is to be copied", async () => {
    const repo = repository();
    repo.commit("older", { a: "" });
    repo.commit("good", { a: "hay\n", b: "hay\n", bin: Buffer.of(0) });
    for (const [name, content] of Object.entries({ a: "straw\n", b: "hay\nneedle\n", bin: Buffer.of(0, 1) }))
      repo.write(name, content);
    repo.write("change.patch", Buffer.from(repo.git("diff", "--binary"), "latin1"));
    repo.git("checkout", ".");
    repo.write("data/words", "needle\n");
    repo.write("t", "#!/bin/sh\ngrep -qf data/words b && [ $(wc -c <bin) = 2 ]");
    const call = ["patch", "change.patch", "--copy", "data", "--test", "./t"];
    await repo.run([...call, "-o", "near.patch"]);
    await repo.run([...call, "-o", "far.patch", ...far(repo)]);
    expect(repo.read("far.patch")).toMatch(/\+needle[\s\S]*GIT binary patch/);
    expect(repo.read("far.patch")).toBe(repo.read("near.patch"));
  });

  test.skipIf(!installed("chromium"))(
    "page visits in the worker's browser, which this machine need not have",
    async () => {
      const box = scratch({
        "site/a.html": "<p>hay</p><script src=a.js></script>",
        "site/a.js": "var hay; null.needle",
      });
      const call = ["page", "site/a.html", "--json", "--target-size", "40", "--require", '[ "$SSH_CONNECTION" ]'];
      box.write("bin/.keep", "");
      for (const tool of ["ssh", "rm", "grep", "sleep"]) fs.symlinkSync(programPath(tool), box.path(`bin/${tool}`));
      const { stdout } = await box.run([...call, ...far(box)], { PATH: box.path("bin") });
      expect(JSON.parse(stdout)).toMatchObject({
        failure: expect.stringContaining("needle"),
        stopReason: "target-size",
      });
      expect(box.read("reduced/a.html")).not.toContain("hay");
    },
  );

  test("a trace comes back from the worker", async () => {
    const generator = 'var p = "";\nfor (var i = 0; i < 6; i++) p += (i * 7) % 5;\nnew RegExp(p + "(");\n';
    const box = scratch({ "in.js": generator, t: "#!/bin/sh\nnode in.js 2>&1 | grep -qF '/024130(/'\n" });
    await box.run([...far(box), "--target-size", "30", "./t", "in.js"]);
    expect(box.read("in.reduced.js")).toContain('"024130');
  });

  test("kill -9 leaves no test running there", async () => {
    const box = scratch({ "in.txt": haystack(), t: script('echo $$ >>"$NOTES/ids"; sleep 1000') });
    const { child } = box.start([...far(box), "./t", "in.txt"]);
    await until(() => box.note("ids").endsWith("\n"));
    expect(stillRunning(box.note("ids"))).toHaveLength(1);
    child.kill("SIGKILL");
    await until(() => stillRunning(box.note("ids")).length === 0);
  });
});
