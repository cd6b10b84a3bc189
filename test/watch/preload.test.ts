import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.js";
import { NODE, reportsIn, VALID_PARENT } from "./support.js";

const TREE = `${NODE}\nexports.link = (name) => new Node("a").children.push(new Node(name));\nexports.Node = Node;`;

/** Runs Node with the package installed in the folder, and preloaded. */
function preloaded(files: Record<string, string>, args: string[], env: object = { COPPICE_RULES: "rules.mjs" }) {
  const folder = scratch({ "rules.mjs": VALID_PARENT, "tree.cjs": TREE, ...files });
  mkdirSync(folder.path("node_modules"));
  symlinkSync(fileURLToPath(new URL("../..", import.meta.url)), folder.path("node_modules/coppice"));
  const options = { cwd: folder.dir, env: { ...process.env, ...env }, encoding: "utf8" } as const;
  return spawnSync(process.execPath, ["--import", "coppice/watch", ...args], options);
}

test("under node --test, the file that breaks a rule fails, and no other", () => {
  const testOf = (body: string) =>
    `import test from "node:test"; import tree from "./tree.cjs"; test("t", () => { ${body} });`;
  const files = { "bad.test.mjs": testOf('tree.link("b")'), "good.test.mjs": testOf('new tree.Node("c")') };
  const { stdout, status } = preloaded(files, ["--test", "--test-reporter=tap"]);
  expect(stdout).toContain("tree.cjs:2: wrong parent for b");
  expect(stdout.match(/^not ok.*/gm)).toEqual([expect.stringContaining("bad.test.mjs")]);
  expect(stdout).not.toContain("warning");
  expect(status).toBe(1);
});

test("children are watched, spawned or forked, and in any folder", () => {
  const { stdout, stderr } = preloaded(
    {
      "child.cjs": 'require("./tree.cjs").link(process.argv[2]);',
      "main.cjs": `const { fork, spawnSync } = require("child_process"), child = __dirname + "/child.cjs";
        const options = { cwd: "/", stdio: "inherit" };
        console.log(spawnSync(process.execPath, [child, "spawned"], options).status);
        fork(child, ["forked"], options).on("exit", (status) => console.log(status));`,
    },
    ["main.cjs"],
    { COPPICE_RULES: "rules.mjs", COPPICE_QUIET: "1" },
  );
  expect(reportsIn(stderr).map((line) => line.replace(/.*\//, ""))).toEqual([
    "tree.cjs:2: wrong parent for spawned",
    "tree.cjs:2: wrong parent for forked",
  ]);
  expect(stderr).not.toContain("warning");
  expect(stdout).toBe("3\n3\n");
});

test.each([
  [{}, /set COPPICE_RULES/],
  [{ COPPICE_RULES: "none.mjs" }, /cannot read the rules file none.mjs/],
  [{ COPPICE_RULES: "rules.mjs", COPPICE_MAX_REPORTS: "many" }, /COPPICE_MAX_REPORTS must be/],
])("%j is a wrong call", (env, message) => {
  expect(preloaded({}, ["tree.cjs"], env)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});
