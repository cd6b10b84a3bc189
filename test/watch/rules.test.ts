import { expect, test } from "vitest";
import { announcedIn, NODE, rules, VALID_PARENT, watch } from "./support.js";

/** Expects exactly the reports that the program announces. */
async function expectAnnounced(rulesFile: string, program: string, main = "main.js") {
  const result = await watch({ "rules.mjs": rulesFile, [main]: program });
  expect(result.reports, result.stderr).toEqual(announcedIn(main, program));
  expect(result.stderr).not.toContain("coppice:");
  expect(result.status).toBe(3);
  return result;
}

test("a report has the message, the place, the objects and the stack", async () => {
  const program = `${NODE}\nfunction adopt(n, m) {\n  n.children.push(m);\n}\nadopt(new Node("a"), new Node("b\\x1b"));`;
  expect((await watch({ "rules.mjs": VALID_PARENT, "main.js": program })).stderr).toBe(
    `main.js:3: wrong parent for b\\x1b
  breaks the rule at "rules.mjs:2"
  n = Node { name: 'a', parent: null, children: [Array] }
  m = Node { name: 'b\\x1B', parent: null, children: [] }
    at adopt (main.js:3)
    at main.js:5
`,
  );
});

test.each(["main.cjs", "main.mjs"])("each form of update is reported at its line, in %s", async (main) => {
  const program = `${NODE}
    const root = new Node("root"), { assign } = Object;
    const kid = (name) => { const node = new Node(name); node.parent = root; root.children.push(node); return node; };
    kid("a").parent = null; // ! wrong parent for a
    kid("b")["par" + "ent"] &&= 0; // ! wrong parent for b
    [kid("c").parent] = []; // ! wrong parent for c
    delete kid("d").parent; // ! wrong parent for d
    assign(kid("e"), { parent: 1 }); // ! wrong parent for e
    assign(kid("fine"), { parent: 1 }, { parent: root });
    const list = root.children;
    list[0] = new Node("f"); // ! wrong parent for f
    Array.prototype.unshift.call(list, new Node("g")); // ! wrong parent for g
    new Node("other").children = [kid("h")]; // ! wrong parent for h
    class Pair extends Node { constructor(child, isRight) { super("pair");
      this.children = [child]; // ! wrong parent for i
      if (isRight) child.parent = this; } }
    new Pair(new Node("fine"), true);
    new Pair(new Node("i"), false);
    function Old(name) { Object.assign(this, { name, children: [] }); }
    Old.prototype = Object.create(Node.prototype);
    list.push(new Old("j")); // ! wrong parent for j
    list.push(assign(Object.create(Node.prototype), { name: "k" })); // ! wrong parent for k
    list.push(Reflect.construct(Node, ["l"])); // ! wrong parent for l
    class Late extends Node { constructor() { super("m"); this.parent = root; list.push(this);
      this.parent = null; // ! wrong parent for m
    } }
    new Late();
    list.push({ name: "not a node" });`;
  const result = await watch({ "rules.mjs": VALID_PARENT, [main]: program });
  expect(result.reports.toSorted(), result.stderr).toEqual(announcedIn(main, program).toSorted());
});

test("a rule that is limited to the ends of functions lets them break it for a while", () =>
  expectAnnounced(
    VALID_PARENT.replace(".report", '.atEndOf("adopt", "adoptAll").report'),
    `${NODE}
    function adopt(n, m, isRight) {
      n.children.push(m); // ! wrong parent for c
      if (isRight) m.parent = n;
    }
    const adoptAll = (n, all) => { for (const m of all) adopt(n, m, false); for (const m of all) m.parent = n; };
    const root = new Node("a");
    adopt(root, new Node("b"), true);
    adoptAll(root, [new Node("d"), new Node("e")]);
    adopt(root, new Node("c"), false);`,
  ));

test("code runs before, after and instead of calls and updates, chosen by name, file and line", async () => {
  const { stdout, stderr } = await watch({
    "rules.mjs": rules(`
      before(call("twice"), ({ args, at }) => console.log("before", args, at.line));
      after(call("twice", { line: 3 }), ({ result }) => console.log("after", result));
      instead(call("twice", { file: "main.js", line: 4 }), ({ args }, proceed) => proceed(args[0] + 1));
      before(update("size"), ({ old, value }) => console.log("size", old, value));
      instead(update({ line: 6 }), ({ value }, proceed) => proceed(-value));`),
    "main.js": `const twice = (n) => 2 * n, box = { size: 1 };
      twice(1);
      twice(2);
      console.log(twice(3));
      box["size"] += 1;
      box.other = 5;
      console.log(box);`,
  });
  expect(stdout, stderr).toBe(
    "before [ 1 ] 2\nbefore [ 2 ] 3\nafter 4\nbefore [ 3 ] 4\n8\nsize 1 2\n{ size: 2, other: -5 }\n",
  );
});

test("history in the rules' own state is charged to the program's line", () =>
  expectAnnounced(
    rules(`const state = { open: 0 }, closed = new Set();
      after(call("open"), () => state.open++);
      after(call("close"), ({ target }) => { state.open--; closed.add(target); });
      foreach({ f: extent("File") }).where(({ f }) => f.isMain && state.open > 1).report("too many");
      foreach({ f: closed }).where(({ f }) => f.bytes > 0).report("written when closed");`),
    `class File { bytes = 0; constructor(isMain) { this.isMain = isMain; } open() {} close() {} }
    const [a, b] = [new File(true), new File(false)];
    a.open();
    b.open(); // ! too many
    b.close();
    b.bytes += 4; // ! written when closed`,
  ));

test("stop ends the program, and no catch can prevent it", async () => {
  const program = `${NODE} try { new Node("a").children.push(new Node("b")); } finally { console.log("on"); }`;
  const result = await watch({ "rules.mjs": VALID_PARENT.replace(".report", ".stop"), "main.js": program });
  expect(result).toMatchObject({ status: 3, stdout: "", reports: ["main.js:1: wrong parent for b"] });
});

test("reports past the limit are counted", async () => {
  const program = `${NODE} for (let n = 0; n < 5; n++) new Node("a").children.push(new Node(n));`;
  const result = await watch({ "rules.mjs": VALID_PARENT, "main.js": program }, ["--max-reports", "2"]);
  expect(result.reports).toHaveLength(2);
  expect(result.stderr).toContain("3 more reports");
});

test("packages are watched on request, in both module systems", async () => {
  const files = {
    "rules.mjs": VALID_PARENT,
    "node_modules/old/index.js": `${NODE} exports.Node = Node;\nexports.link = (n, m) => n.children.push(m);`,
    "node_modules/@new/one/package.json": '{ "type": "module", "main": "index.js" }',
    "node_modules/@new/one/index.js": "export const link = (n, m) => n.children.unshift(m);",
    "main.mjs": `import old from "old"; const { link } = await import("@new/one");
      old.link(new old.Node("a"), new old.Node("b")); link(new old.Node("a"), new old.Node("c"));`,
  };
  const [none, both] = await Promise.all([watch(files), watch(files, ["--include", "old", "--include", "@new/one"])]);
  expect(none.stderr).toMatch(
    /"Node" is not defined in a watched file.*--include NAME \(not watched: old, @new\/one\)/,
  );
  expect(both.reports).toEqual([
    "node_modules/old/index.js:2: wrong parent for b",
    "node_modules/@new/one/index.js:1: wrong parent for c",
  ]);
});

test("a module that the rules file imports is watched too", async () => {
  const result = await watch({
    "rules.mjs": `import { Node } from "./tree.mjs";\n${VALID_PARENT.replace("m.parent !== n", "m.parent !== n && m instanceof Node")}`,
    "tree.mjs": `export ${NODE}\nexport const link = (name) => new Node("a").children.push(new Node(name));`,
    "main.mjs": 'import { link } from "./tree.mjs"; link("b");',
  });
  expect(result.reports, result.stderr).toEqual(["tree.mjs:2: wrong parent for b"]);
});

test("includes finds NaN and holes, and indexOf does not", () =>
  expectAnnounced(
    rules(`
      const pairs = () => foreach({ a: extent("List"), b: extent("Wanted") });
      pairs().where(({ a, b }) => a.items.includes(b.value)).report("includes");
      pairs().where(({ a, b }) => a.items.indexOf(b.value) >= 0).report("indexOf");`),
    `class List { items = []; }
    class Wanted { value = 0; }
    const [list, wanted] = [new List(), new Wanted()];
    list.items.length = 2;
    list.items[0] = NaN;
    wanted.value = undefined; // ! includes
    list.items[1] = undefined; // ! indexOf
    wanted.value = 0;
    wanted.value = NaN; // ! includes`,
  ));
