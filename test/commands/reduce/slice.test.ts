import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";

const passes = (cwd: string, ...[tool = "", ...args]: string[]) => spawnSync(tool, args, { cwd }).status === 0;

const CART = {
  "src/cart.mjs": `export function shipping(items) {
  const heaviest = items.map((item) => item.grams).sort().at(-1);
  if (heaviest >= 1000) return 9;
  if (items.length === 0) throw new Error("no receipt");
  return 4;
}
export const receipt = (items) => items.join();
export const total = (items) => 20 + shipping(items);
`,
  "cart.test.mjs": `import assert from "node:assert/strict";
import test from "node:test";
import { receipt, total } from "./src/cart.mjs";
test("receipt", () => assert.equal(receipt([1]), "1"));
test("heavy", () => assert.equal(total([{ grams: 90 }, { grams: 1200 }]), 29));
`,
};

test("a failed test keeps its cause, says where that is, and is mended by the fix", async () => {
  const { run, read, write, path } = scratch(CART);
  const { stdout, stderr } = await run(["--json", "--report", "r.html", "--", "node", "cart.test.mjs"]);
  expect(stderr).toContain("Making a slice, since your own code raises this failure");
  expect(stderr).toMatch(/src\/cart.mjs:8 +export const total/);
  expect(read("r.html")).toMatch(/src\/cart.mjs:2 +const heaviest/);
  expect(JSON.parse(stdout)).toMatchObject({
    kind: "slice",
    origin: { file: "src/cart.mjs", line: 8, value: "24" },
    decisive: [{ file: "src/cart.mjs", line: 3 }],
  });
  expect(read("reduced/src/cart.mjs") + read("reduced/cart.test.mjs")).not.toContain("receipt");
  expect(passes(path("reduced"), "node", "cart.test.mjs")).toBe(false);
  write("reduced/src/cart.mjs", read("reduced/src/cart.mjs").replace(".sort()", ".sort((a, b) => a - b)"));
  expect(passes(path("reduced"), "node", "cart.test.mjs")).toBe(true);
});

test.skipIf(!has("python3"))("of two tables, the culprit stays with the record that it fails to find", async () => {
  const rows = (make: (id: number) => object) => Array.from({ length: 30 }, (_, id) => make(id));
  const orders = rows((id) => ({ number: 100 + id, user: id === 21 ? "7" : id }));
  const { run, read, write, path } = scratch({
    "db.json": JSON.stringify({ users: rows((id) => ({ id, name: `u${id}` })), orders }),
    "main.py": `import json
db = json.load(open("db.json"))
users = {user["id"]: user for user in db["users"]}
for order in db["orders"]:
    user = users.get(order["user"])
    print(user["name"])
`,
  });
  const { stdout } = await run(["--json", "--", "python3", "main.py"]);
  expect(JSON.parse(read("reduced/db.json"))).toEqual({ users: [{ id: 7, name: "u7" }], orders: [orders[21]] });
  expect(JSON.parse(stdout).origin).toEqual({ file: "main.py", line: 5, value: "None" });
  write("reduced/main.py", read("reduced/main.py").replace('get(order["user"])', 'get(int(order["user"]))'));
  expect(passes(path("reduced"), "python3", "main.py")).toBe(true);
});

test("of a table of tests only the failing row stays, and its expected value is not called the bad one", async () => {
  const text = `const assert = require("assert");
const each = (rows, check) => rows.forEach((row) => check(...row));
const price = (plan, days) => ({ euros: days * plan.length });
each([["pro", 1, 3], ["free", 2, 8], ["pro", 5, 16]], (plan, days, euros) => {
  assert.deepStrictEqual(price(plan, days), { euros });
});
`;
  const { run, read } = scratch({ "a.js": text });
  const { stdout } = await run(["a.js", "--json", "--", "node", "a.js"]);
  expect(read("a.reduced.js")).toContain('each([["pro", 5, 16]],');
  expect(JSON.parse(stdout).origin).toEqual({ file: "a.js", line: 3, value: "{euros: 15}" });
});

test("a long slice keeps the branch that makes the test pass, and not the others", async () => {
  const branches = Array.from({ length: 15 }, (_, n) => `  if (n === ${n + 10}) {\n    return ${n};\n  }\n`).join("");
  const text = `function price(n) {\n${branches}  return -1;\n}\nrequire("assert").strictEqual(price("17"), 7);\n`;
  const { run, read } = scratch({ "a.js": text });
  await run(["a.js", "--", "node", "a.js"]);
  expect(read("a.reduced.js").match(/n === \d+/g)).toEqual(["n === 17"]);
});

test.each([
  [["--smallest"], "null.a", "--smallest is given"],
  [["--match", "TypeError"], "null.a", "--match says what the bug is"],
  [[], "let a, a", "your own code does not raise this failure"],
  [[], 'require("tool")(null)', "your own code does not raise this failure"],
])("%j on %s makes the smallest input", async (options, text, reason) => {
  const { run } = scratch({ "a.js": text, "node_modules/tool/index.js": "module.exports = (it) => it.a;" });
  const { stderr } = await run(["a.js", ...options, "--max-runs", "3", "--", "node", "a.js"]);
  expect(stderr).toContain(`Making the smallest input that shows the bug, since ${reason}.`);
});

test("a slice that is stopped and resumed ends as one that is not, with its lines' places", async () => {
  const { run, read } = scratch({ "a.js": "let a = {};\nlet b = 1;\nconsole.log(b);\na = a.c;\na.d;\n" });
  await run(["a.js", "--max-runs", "6", "--", "node", "a.js"]);
  const { stdout } = await run(["a.js", "--json", "--resume", "--", "node", "a.js"]);
  expect(read("a.reduced.js")).toBe("let a = {};\na = a.c;\na.d;\n");
  expect(JSON.parse(stdout).sources.map(({ line }) => line)).toEqual([1, 4, 5]);
});
