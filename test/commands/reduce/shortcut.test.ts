import { expect, test } from "vitest";
import { shortcutOf } from "../../../src/commands/reduce/shortcut.js";
import { scratch } from "../../support/cli.js";
import { haystack, QUICK } from "../../support/needle.js";

/** A tool that notes who has started it, and fails on a needle, unless `isSpared` holds. */
const tool = (isSpared: string) => `#!/bin/sh
echo "\${npm_lifecycle_event:-bare}" >>"$NOTES/starts"
if ! { ${isSpared}; } && grep -q needle in.txt; then echo "error: found a needle" >&2; exit 1; fi
`;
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
  expect([result, starts.filter((start) => start === "bare").length]).toEqual(["needle\n", 1]);
});

test("a result that holds only without npm is given up", async () => {
  const { result } = await reduced(`${UNDER_NPM} && ! grep -qx 'line 3' in.txt`);
  expect(result).toBe("line 3\nneedle\n");
}, 120_000);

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
