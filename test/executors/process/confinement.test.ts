// What a run sees and what it can change: in a view and in a copy, for the user of the tests and, under root, another.
import { execFileSync, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { has, MAIN, scratch } from "../../support/cli.js";
import { HAS_NEEDLE, haystack, QUICK, script } from "../../support/needle.js";

const NOBODY = 65534;
const succeeds = (argv, user) => spawnSync(argv[0], argv.slice(1), { uid: user, gid: user }).status === 0;
const IS_ROOT = process.getuid?.() === 0;
const USERS = [undefined, ...(IS_ROOT && succeeds([process.execPath, MAIN, "--version"], NOBODY) ? [NOBODY] : [])];
const WAYS = USERS.flatMap((user) => [
  ...(succeeds(["unshare", "-rm", "true"], user) ? [{ user, way: "view" }] : []),
  { user, way: "copy" },
]);

/** Each file's path, mode and content, and each link's target. */
const snapshot = (folder) =>
  execFileSync("sh", ["-c", "find . -printf '%p %y %m %l\\n' -type f -exec cksum {} + | grep -v reduced | sort"], {
    cwd: folder,
    encoding: "utf8",
  });
const WRONG = 'echo "line $LINENO" >>"$NOTES/wrong"';

describe.each(WAYS)("in a $way, as user $user", ({ user, way }) => {
  const project = (files) => {
    const made = scratch(files, { user, env: way === "copy" ? { COPPICE_CONFINEMENT: "off" } : {} });
    fs.mkdirSync(`${made.root}/home`);
    return { ...made, run: (args) => made.run(args, { HOME: `${made.root}/home` }) };
  };

  test("a command finds links, hidden folders and packages as they are, and changes none of them", async () => {
    const tool = `#!/bin/bash
[ -L node_modules/.bin/tool ] && [ "$(cat .cache/kept dist/old node_modules/state)" = "$(printf 'a\\nb\\nc')" ] || ${WRONG}
[ ! -e new ] && [ ! -e dist/new ] && [ ! -e reduced ] || ${WRONG}
for link in node_modules/own absolute; do [ "$(cat src/* 2>&-)" = "$(cat $link/* 2>&-)" ] || ${WRONG}; done
grep -qs needle src/in.txt; status=$?
echo x >>.cache/kept && echo x >>node_modules/state && echo x >new && echo x >>absolute/in.txt || ${WRONG}
rm -r dist && mkdir dist && echo x >dist/new || ${WRONG}
[ $status != 0 ] || { echo "fatal: found" >&2; exit 3; }`;
    const { run, path, dir, read, note } = project({
      "src/in.txt": haystack(8),
      "src/spare.txt": "spare\n",
      ".cache/kept": "a\n",
      "dist/old": "b\n",
      "node_modules/state": "c\n",
      "node_modules/tool/main": tool,
      "node_modules/.bin/.keep": "",
    });
    fs.symlinkSync("../tool/main", path("node_modules/.bin/tool"));
    fs.symlinkSync("../src", path("node_modules/own"));
    fs.symlinkSync(path("src"), path("absolute"));
    const before = snapshot(dir);
    const { stderr } = await run([
      "--lang",
      "lines",
      "-j",
      "2",
      "--max-runs",
      "7",
      "./src",
      "--",
      "node_modules/.bin/tool",
    ]);
    expect(read("reduced/in.txt")).toContain("needle");
    expect(stderr).toContain("in 7 runs");
    expect([note("wrong"), snapshot(dir)]).toEqual(["", before]);
    expect(stderr.match(/Runs are not confined/g) ?? []).toHaveLength(way === "copy" ? 1 : 0);
  });

  test("an absolute path into the project leads to the candidate, and --writable lets a new log through", async () => {
    const { run, path, read } = project({ "in.txt": haystack(4) });
    const line = `echo >>runs.log; ! grep -q needle ${path("in.txt")}`;
    const { stdout } = await run([...QUICK, "--json", "--writable", "runs.log", "in.txt", "--", "sh", "-c", line]);
    expect(read("in.reduced.txt")).toBe("needle\n");
    expect(read("runs.log").length).toBe(JSON.parse(stdout).runs);
  });

  test("a file that is as it was keeps its time, so a build stays incremental", async () => {
    const line = `[ ! src/same.txt -nt built ] || ! grep -q pin src/same.txt || ${WRONG}; ! grep -qs needle src/in.txt`;
    const { run, path, note } = project({ "src/in.txt": haystack(4), "src/same.txt": "pin\n", built: "" });
    fs.utimesSync(path("src/same.txt"), 1000, 1000);
    expect((await run([...QUICK, "--max-runs", "6", "./src", "--", "bash", "-c", line])).status).toBe(0);
    expect(note("wrong")).toBe("");
  });

  test.runIf(way === "view").each([
    ["a script", ["./t", "in.txt"]],
    ["a command", ["in.txt", "--", "sh", "-c", "! ./t in.txt"]],
    ["--require", ["in.txt", "--require", "./t {}", "--", "sh", "-c", "! grep -q needle in.txt"]],
  ])("what %s writes outside the project is thrown away, and that is said once", async (_, words) => {
    const body = `[ ! -e ~/new ] && echo x >~/new && echo x >>"$NOTES/../beside" || ${WRONG}
touch "/usr/lib/$(basename "$TMPDIR").coppice" 2>/dev/null && ${WRONG}\n${HAS_NEEDLE}`;
    const { run, read, note, root } = project({ "in.txt": haystack(4), "../beside": "mine\n", t: script(body) });
    const { stderr } = await run([...QUICK, ...words]);
    expect([read("in.reduced.txt"), read("../beside"), note("wrong")]).toEqual(["needle\n", "mine\n", ""]);
    expect(fs.readdirSync(`${root}/home`)).toEqual([]);
    expect(stderr.match(/thrown away: .*beside.*--writable/g)).toHaveLength(1);
  });

  test.runIf(way === "view")(
    "a command runs at the real path as the same user, and reaches a server's socket",
    async () => {
      const connect = `require("net").connect("../socket").on("connect", () => process.exit(0)).on("error", () => process.exit(1))`;
      const { run, dir, root, note } = project({ "in.txt": haystack(2) });
      const server = createServer((socket) => socket.destroy());
      await once(server.listen({ path: `${root}/socket`, writableAll: true }), "listening");
      onTestFinished(() => void server.close());
      const line = `'${process.execPath}' -e '${connect}' && echo "$(pwd -P) $(id -u)" >"$NOTES/seen"; ! grep -q needle in.txt`;
      await run([...QUICK, "--max-runs", "1", "in.txt", "--", "sh", "-c", line]);
      expect(note("seen")).toBe(`${dir} ${user ?? process.getuid?.()}\n`);
    },
  );

  test.runIf(user !== undefined)("a file of another group can be written", async () => {
    const { run, path, read, note } = project({ "in.txt": haystack(2), "out/log": "mine\n" });
    for (const name of ["out", "out/log"]) fs.chownSync(path(name), user, 4242);
    await run([
      ...QUICK,
      "in.txt",
      "--",
      "bash",
      "-c",
      `echo x >>out/log && echo x >out/new || ${WRONG}; ! grep -q needle in.txt`,
    ]);
    expect([read("in.reduced.txt"), read("out/log"), note("wrong")]).toEqual(["needle\n", "mine\n", ""]);
  });

  test.runIf(IS_ROOT && way === "view" && has("setpriv"))(
    "a folder that is mounted within the project shows, and is safe",
    () => {
      const { root, dir, read, note, notes } = scratch({ "in.txt": haystack(2), "volume/.keep": "", loose: "mine\n" });
      execFileSync("chown", ["-R", `${user ?? 0}:${user ?? 0}`, root]);
      const line = `grep -qx mine volume/kept loose && echo x >>volume/kept && echo x >>loose || ${WRONG}; ! grep -q needle in.txt`;
      const setUp = `mount -t tmpfs none volume && echo mine >volume/kept && chown -R $0:$0 volume &&
setpriv --reuid $0 --regid $0 --clear-groups "$@" && cat volume/kept`;
      const call = [process.execPath, MAIN, ...QUICK, "in.txt", "--", "bash", "-c", line];
      const env = { ...process.env, HOME: root, NOTES: notes, COPPICE_WRITABLE: notes };
      const { stdout, stderr } = spawnSync("unshare", ["-m", "sh", "-c", setUp, `${user ?? 0}`, ...call], {
        cwd: dir,
        env,
      });
      expect([`${stdout}`, read("in.reduced.txt"), read("loose"), note("wrong")]).toEqual([
        "mine\n",
        "needle\n",
        "mine\n",
        "",
      ]);
      expect(`${stderr}`).not.toContain("not confined");
    },
  );
});

test("--writable may not open the input to a command", async () => {
  const { run } = scratch({ "in.txt": haystack(2) });
  const refusal = { status: 2, stderr: expect.stringContaining("would let a run change the input") };
  expect(await run(["--writable", ".", "in.txt", "--", "false"])).toMatchObject(refusal);
});

test("all of the output arrives from a Node that dies on a long line", async () => {
  const { run } = scratch({ "in.js": `${'var v="value";'.repeat(30_000)}missing();` });
  const { stderr } = await run(["-j", "1", "--max-runs", "2", "in.js", "--", process.execPath, "in.js"]);
  expect(stderr).toContain("ReferenceError: missing is not defined");
});

test("long output also arrives from a command that opens its stream anew", async () => {
  const line = "seq 20000 >&2; ! grep -q needle in.txt || echo 'fatal: found' >&2; echo last >/dev/stderr; exit 1";
  const { run, read } = scratch({ "in.txt": haystack(4) });
  await run([...QUICK, "--match", "fatal: found", "in.txt", "--", "sh", "-c", line]);
  expect(read("in.reduced.txt")).toBe("needle\n");
});

test.runIf(IS_ROOT && succeeds(["unshare", "-m", "true"], undefined))(
  "a candidate that fills the disk is passed over",
  () => {
    const body = `grep -q needle "$1" || exit 1; grep -q pin "$1" || { head -c 30000000 /dev/zero >big; exit 1; }`;
    const { dir, tmp, read } = scratch({ "in.txt": `${haystack(4)}pin\n`, t: `#!/bin/sh\n${body}` });
    const setUp = 'mount -t tmpfs -o size=20m none "$TMPDIR" && "$@"';
    const call = [process.execPath, MAIN, "--lang", "lines", "-j", "2", "./t", "in.txt"];
    const { status, stderr } = spawnSync("unshare", ["-m", "sh", "-c", setUp, "sh", ...call], {
      cwd: dir,
      env: { ...process.env, TMPDIR: tmp },
    });
    expect([status, read("in.reduced.txt"), `${stderr}`]).toEqual([
      0,
      "needle\npin\n",
      expect.stringContaining("cannot tell"),
    ]);
  },
);
