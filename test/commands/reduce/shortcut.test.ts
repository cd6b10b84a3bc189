import module from "node:module";
import { expect, test } from "vitest";
import { shortcutOf } from "../../../src/commands/reduce/shortcut.js";
import { scratch } from "../../support/cli.js";
import { haystack, QUICK } from "../../support/needle.js";

/** A tool that notes who has started it, and fails on a needle, unless `isSpared` holds. */
const tool = (isSpared: string) => `#!/bin/sh
echo "\${npm_lifecycle_event:-bare}" >>"$NOTES/starts"
if ! { ${isSpared}; } && grep -q needle in.txt; then echo "error: found a needle" >&2; exit 1; fi
`;
const HAS_COMPILE_CACHE = "enableCompileCache" in module;
const UNDER_NPM = '[ "$npm_lifecycle_event" = check ]';

async function reduced(isSpared: string) {
  const folder = scratch({
    "in.txt": haystack(),
    "package.json": JSON.stringify({ scripts: { check: "look" } }),
    "node_modules/.bin/look": tool(isSpared),
  });
  // The tests themselves may have been started by npm.
  const { stderr } = await folder.run([...QUICK, "in.txt", "--", "npm", "run", "check"], {
    npm_lifecycle_event: "",
  });
  return { stderr, result: folder.read("in.reduced.txt"), starts: folder.note("starts").trim().split("\n") };
}

test("candidates are run without npm, and the result with it", async () => {
  const { result, starts } = await reduced("false");
  expect([result, starts[0], starts.at(-1)]).toEqual(["needle\n", "check", "check"]);
  expect(starts.filter((start) => start === "bare").length).toBeGreaterThan(4);
});

test("a bug that shows only under npm keeps npm", async () => {
  const { result, starts } = await reduced(`! ${UNDER_NPM}`);
  // Each shortcut has one try.
  const tries = HAS_COMPILE_CACHE ? 2 : 1;
  expect([result, starts.filter((start) => start === "bare").length]).toEqual(["needle\n", tries]);
});

test("a result that holds only without npm is given up", async () => {
  const { result } = await reduced(`${UNDER_NPM} && ! grep -qx 'line 3' in.txt`);
  expect(result).toBe("line 3\nneedle\n");
}, 120_000);

/** A tool that notes the state of its compile cache, and fails on a needle, unless `isSpared` holds. */
async function reducedUnderNode(isSpared: string) {
  const folder = scratch({
    "in.txt": haystack(),
    "node_modules/.bin/look": `#!/usr/bin/env node
const fs = require("fs"), cache = require("module").getCompileCacheDir();
const state = !cache ? "none" : fs.readdirSync(cache).length > 0 ? "full" : "empty";
fs.appendFileSync(process.env.NOTES + "/starts", state + "\\n");
if (!(${isSpared}) && fs.readFileSync("in.txt", "utf8").includes("needle")) throw new Error("found a needle");
`,
  });
  await folder.run([...QUICK, "--smallest", "in.txt", "--", "node_modules/.bin/look"], { NODE_COMPILE_CACHE: "" });
  return { result: folder.read("in.reduced.txt"), starts: folder.note("starts").trim().split("\n") };
}

const underNewNode = test.runIf(HAS_COMPILE_CACHE);

underNewNode("candidates share a compile cache, and the result is run without it", async () => {
  const { result, starts } = await reducedUnderNode("false");
  expect([result, starts[0], starts.at(-1)]).toEqual(["needle\n", "none", "none"]);
  expect(starts.filter((start) => start === "full").length).toBeGreaterThan(4);
});

underNewNode("a bug that a full compile cache hides does without it", async () => {
  const { result, starts } = await reducedUnderNode('state === "full"');
  expect([result, starts.filter((start) => start !== "none")]).toEqual(["needle\n", ["empty", "full"]]);
});

test.each([
  ["npm run a", { a: "x", prea: "y" }],
  ["npm run a", { a: "x $npm_package_name" }],
  ["npm run a --workspace b", { a: "x" }],
  ["npm run b", { a: "x" }],
  ["npm install", { install: "x" }],
  ["npx --yes x", {}],
  ["npx no-such-tool", {}],
])("%s has no shortcut with the scripts %j", (line, scripts) => {
  expect(shortcutOf(line.split(" "), { scripts })).toBeUndefined();
});

test("the words after -- go to the script", () => {
  expect(shortcutOf(["npm", "test", "--", "a b"], { scripts: { test: "x" } })?.slice(2)).toEqual([
    expect.stringMatching(/; x "\$@"$/),
    "sh",
    "a b",
  ]);
});
