import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { rowsFrom } from "../../../src/commands/blame/package/range.js";
import { scratch } from "../../support/cli.js";

const CRASH = "function fold(node) { return node.type; }\nfold();";
const COMPLAIN = 'console.error("error: no outDir is set"); process.exitCode = 2;';

/** The files of a release of a tool, whose command runs `code` unless its input is empty. */
const release = (version: string, code: string, { bin = "cli.js", after = "", more = {} } = {}) => ({
  "package.json": JSON.stringify({ name: "tool", version, bin: { tool: bin } }),
  [bin]: `#!/usr/bin/env node\n${"\n".repeat(version.length)}if (require("fs").statSync("in.txt").size) { ${code} }\n${after}`,
  ...more,
});

/** A project with one release installed, and a registry on the loopback address. One that is `null` has no tarball. */
async function project(installed, releases) {
  const box = scratch({ "package.json": "{}", "in.txt": "text" });
  for (const [path, text] of Object.entries(installed)) box.write(`node_modules/tool/${path}`, text);
  fs.mkdirSync(box.path("node_modules/.bin"));
  fs.symlinkSync("../tool/cli.js", box.path("node_modules/.bin/tool"));
  const fetched: string[] = [];
  const server = createServer((request, response) => {
    const version = /-(\d.*)\.tgz$/.exec(request.url)?.[1];
    if (version === undefined) {
      const entry = (each) => [each, { name: "tool", version: each, dist: { tarball: `${address}/tool-${each}.tgz` } }];
      const versions = Object.fromEntries(Object.keys(releases).reverse().map(entry));
      return response.end(
        JSON.stringify({ name: "tool", "dist-tags": { latest: Object.keys(releases).at(-1) }, versions }),
      );
    }
    fetched.push(version);
    if (!releases[version]) return response.writeHead(404).end();
    const packed = `${box.root}/${version}`;
    for (const [path, text] of Object.entries(releases[version])) box.write(`../${version}/package/${path}`, text);
    response.end(execFileSync("tar", ["cz", "-C", packed, "package"]));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  const address = `http://127.0.0.1:${server.address().port}`;
  box.write(".npmrc", `registry=${address}\n`);
  // The project's own settings are to choose the registry.
  const env = Object.fromEntries(
    Object.keys(process.env)
      .filter((name) => /^npm_config_/i.test(name))
      .map((name) => [name, undefined]),
  );
  const blame = (...words) =>
    box.run(["blame", "--package", "tool", "--json", ...words, "--", "node_modules/.bin/tool"], env);
  return { ...box, fetched, blame };
}

test("releases are bisected both ways, in a layer, past one that cannot be installed", async () => {
  const installed = release("1.10.0", CRASH, { more: { "lib/stale.js": "" } });
  const box = await project(installed, {
    // A file of the installed release must not show through.
    "1.2.0": release("1.2.0", `if (require("fs").existsSync(__dirname + "/lib")) { ${CRASH} }`),
    "1.9.0": release("1.9.0", CRASH, { bin: "bin/moved.js" }),
    "1.10.0": installed,
    "1.10.1": null,
    "2.0.0-beta.1": release("2.0.0-beta.1", ""),
    "2.0.0": release("2.0.0", CRASH),
    "2.1.0": release("2.1.0", "", { more: { lib: "" } }),
  });
  const before = box.list();
  const { status, stdout, stderr } = await box.blame("--report", "../r.html");
  expect(status, stderr).toBe(0);
  const found = JSON.parse(stdout);
  expect(found).toMatchObject({
    lastGood: "1.2.0",
    firstBad: "1.9.0",
    lastBad: "2.0.0",
    firstFixed: "2.1.0",
    installs: 6,
  });
  expect(found.versions).toContainEqual({
    name: "1.10.1",
    shows: null,
    remark: expect.stringContaining("cannot be installed"),
  });
  expect(box.fetched).not.toContain("2.0.0-beta.1");
  expect([box.list(), box.read("node_modules/tool/cli.js")]).toEqual([before, installed["cli.js"]]);
  expect(box.read("../r.html")).toContain("&#62;=1.9.0 &#60;2.1.0");
});

test("an error that the crash hides clears a release, and any other cannot tell", async () => {
  const installed = release("1.1.0", CRASH, { after: COMPLAIN });
  const box = await project(installed, {
    "1.0.0": release("1.0.0", COMPLAIN.replace("no outDir is set", "unknown option")),
    "1.1.0": installed,
    "1.2.0": release("1.2.0", "", { after: COMPLAIN }),
  });
  expect(JSON.parse((await box.blame()).stdout)).toMatchObject({
    lastGood: null,
    firstBad: "1.1.0",
    firstFixed: "1.2.0",
  });
});

test("no release is said to mend a bug that a fresh install lacks", async () => {
  const box = await project(release("1.0.0", CRASH), { "1.0.0": release("1.0.0", ""), "1.0.1": release("1.0.1", "") });
  const { status, stderr } = await box.blame();
  expect([status, stderr]).toEqual([1, expect.stringContaining("a fresh install of tool 1.0.0 does not show the bug")]);
});

test("pre-releases count where one is installed", () => {
  const all = ["1.0.0", "2.0.0-rc.1", "2.0.0-rc.2", "2.0.0"];
  expect(rowsFrom("2.0.0-rc.1", all)).toEqual([all.slice(1), ["2.0.0-rc.1", "1.0.0"]]);
  expect(rowsFrom("1.0.0", all)).toEqual([["1.0.0", "2.0.0"], ["1.0.0"]]);
});
