// How Node loads a file differs between its releases, so CI runs this file under the newest one too.
import { expect, test } from "vitest";
import { announcedIn, NODE, VALID_PARENT, watch } from "./support.js";

const TYPED = `interface Named {
  name: string;
}
class Node<T = unknown> implements Named {
  name: string; parent: Node | null = null;
  readonly children: Node<T>[] = [];
  constructor(name: string) { this.name = name; }
}
const root = new Node<number>("a");
(root as Node).children!.push(
  new Node("b") satisfies Named);`.replace("push(", "push( // ! wrong parent for b");

test.skipIf(!process.features.typescript).each<[string, Record<string, string>]>([
  ["main.ts", {}],
  ["main.mts", {}],
  ["main.cts", {}],
  ["tree.ts", { "main.mjs": 'import "./tree.ts";' }],
  ["tree.ts", { "main.cjs": 'require("./tree.ts");' }],
  ["tree.mts", { "main.cjs": 'require("./tree.mts");' }],
  ["tree.cts", { "main.mjs": 'import "./tree.cts";' }],
])("TypeScript in %s is reported at its line, beside %j", async (file, others) => {
  const result = await watch({ "rules.mjs": VALID_PARENT, ...others, [file]: TYPED });
  expect(result.reports, result.stderr).toEqual(announcedIn(file, TYPED));
});

test("TypeScript that a loader has moved about is placed by its source map", async () => {
  // Its one line of code comes from line 5.
  const map = Buffer.from(JSON.stringify({ version: 3, sources: ["tree.ts"], names: [], mappings: "AAIA" }));
  const code = `${NODE} new Node("a").children.push(new Node("b"));\n//# sourceMappingURL=data:application/json;base64,${map.toString("base64")}`;
  const result = await watch({
    "rules.mjs": VALID_PARENT,
    "tree.ts": "",
    "main.cjs": `require.extensions[".ts"] = (module, file) => module._compile(${JSON.stringify(code)}, file); require("./tree.ts");`,
  });
  expect(result.stderr).toMatch(/^tree.ts:5: wrong parent for b\n[\s\S]*?at tree.ts:5\n/);
});

test("each file is rewritten once however it is loaded, and keeps the whole of require", async () => {
  const link = (name: string) => `new globalThis.Node("a").children.push(new globalThis.Node("${name}"));`;
  const result = await watch(
    {
      "rules.mjs": VALID_PARENT,
      "main.mjs": 'import "./old.cjs"; await import("./late.mjs");',
      "old.cjs": `globalThis.Node = ${NODE};\nconsole.log(typeof require.cache); require("./inner.js"); require("./new.mjs");`,
      "inner.js": link("inner"),
      "new.mjs": link("new"),
      "late.mjs": link("late"),
    },
    ["--stats"],
  );
  expect(result.reports).toEqual([
    "inner.js:1: wrong parent for inner",
    "new.mjs:1: wrong parent for new",
    "late.mjs:1: wrong parent for late",
  ]);
  expect(result.stderr).toContain("in 5 files");
  expect(result.stdout).toBe("object\n");
});
