// The work of an update follows what it affects. It is counted here, and timed only by the benchmark.
import { expect, test } from "vitest";
import { NODE, rules, VALID_PARENT, watch } from "./support.js";

test.each([
  "m.weight < 0 && n.children.includes(m)",
  "m.weight < 0 && n.children.some((child) => child === m)",
  "m.weight < 0 && m.parent === n",
  "n.weight + 0.5 === m.weight * 1",
])("twice the nodes take twice the reads, for %s", async (condition) => {
  const program = `${NODE}
    let reads = 0, last = new Node("root");
    for (let n = 1; n <= 400; n++) {
      const node = new Node(n);
      node.weight = { valueOf: () => (reads++, n) };
      (node.parent = last).children.push(node);
      last = node;
      if (n % 200 === 0) console.log(reads);
    }`;
  const rule = `foreach({ n: extent("Node"), m: extent("Node") }).where(({ n, m }) => ${condition}).report()`;
  const result = await watch({ "rules.mjs": rules(rule), "main.js": program });
  const [half, all] = result.stdout.split("\n").map(Number);
  expect(all / half, result.stderr).toBeCloseTo(2, 1);
});

test("lists that have been replaced do not pile up in the index", async () => {
  const program = `${NODE}
    const root = new Node("root");
    for (let n = 0; n < 2500; n++) root.children = [...root.children, Object.assign(new Node(n), { parent: root })];
    root.children[0].parent = null;`;
  const env = { NODE_OPTIONS: "--max-old-space-size=64" };
  const result = await watch({ "rules.mjs": VALID_PARENT, "main.js": program }, [], [], env);
  expect(result.reports, result.stderr).toEqual(["main.js:4: wrong parent for 0"]);
});

test("garbage that is made within one turn is collected within it, and so is a chain behind a living object", async () => {
  const program = `${NODE}
    let last = new Node("first");
    const grow = (parent) => { const child = new Node("child"); child.parent = parent; parent.children.push(child); child.parent = null; return child; };
    for (let n = 0; n < 400000; n++) grow(new Node("garbage"));
    for (let n = 0; n < 20000; n++) { last = grow(last); if (n === 10000) globalThis.middle = new WeakRef(last); }
    setTimeout(() => setTimeout(() => { gc(); console.log(middle.deref(), last.name); }, 5), 5);`;
  const rule = VALID_PARENT.replace("m.parent !== n", "m.parent === m");
  const env = { NODE_OPTIONS: "--max-old-space-size=48 --expose-gc" };
  const result = await watch({ "rules.mjs": rule, "main.js": program }, [], [], env);
  expect(result.stdout, result.stderr).toBe("undefined child\n");
});
