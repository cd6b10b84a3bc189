import { execFileSync, spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";

const project = (files) =>
  scratch(Object.fromEntries(Object.entries(files).map(([path, text]) => [`app/${path}`, text])));
const sizeOf = (text) => text.replace(/\s/g, "").length;

const SHOP = {
  "package.json": JSON.stringify({ name: "shop", type: "module", imports: { "#prices/*": "./lib/prices/*.js" } }),
  "main.js": 'import { total, greet } from "./lib/index.js";\nconsole.log(greet("you"), total([]));\n',
  "lib/index.js":
    'export * from "./cart.js";\nexport { default as greet } from "./greet.js";\nexport * from "./spare.js";\n',
  "lib/cart.js":
    'import * as sums from "#prices/sum";\nconst add = 1;\nexport const total = (rows) => sums.sum(rows) + add;\n',
  "lib/prices/sum.js": "const add = (a, b) => a + b;\nexport function sum(rows) { return rows.reduce(add); }\n",
  "lib/greet.js": 'export default (name) => "Hello " + name;\n',
  "lib/spare.js": "export const spare = 1;\n",
  "tools/build.js": 'import "../main.js";\n',
};

test("a project of ES modules ends as one line, and the same with any number of jobs", async () => {
  const folder = project(SHOP);
  for (const jobs of ["1", "4"]) {
    const { status, stderr } = await folder.run([
      "./app",
      "--smallest",
      "-j",
      jobs,
      "-o",
      `j${jobs}`,
      "--",
      "node",
      "app/main.js",
    ]);
    expect(status, stderr).toBe(0);
    const [, line] = /^Reproduce: (.*)$/m.exec(stderr);
    expect(line).not.toContain("spare");
    expect(spawnSync("sh", ["-c", line], { cwd: folder.dir, encoding: "utf8" }).stderr).toContain("Reduce of empty");
  }
  expect(folder.list("j1")).toEqual(["main.js"]);
  expect(folder.read("j1/main.js")).toMatch(/^\[\]\.reduce\(.{1,12}\)$/);
  expect(folder.read("j4/main.js")).toBe(folder.read("j1/main.js"));
});

test("a configuration file is touched only after the code is done", async () => {
  const folder = project({
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "a.ts": "one();\nneedle();\ntwo();\n",
  });
  folder.write(
    "test",
    '#!/bin/sh\ncmp -s app/tsconfig.json "$ORIGINAL" || cat app/a.ts >> "$NOTES/code"\necho >> "$NOTES/code"\ngrep -q needle app/a.ts && grep -q strict app/tsconfig.json',
  );
  const { status } = await folder.run(["./test", "app", "-j", "1"], { ORIGINAL: folder.path("app/tsconfig.json") });
  expect(status).toBe(0);
  expect(folder.note("code")).toContain("needle");
  expect(folder.note("code")).not.toMatch(/one|two/);
  expect(sizeOf(folder.read("reduced/tsconfig.json"))).toBeLessThan(13);
});

test("where the bug needs two files, they end side by side, also in place", async () => {
  const folder = project({ "main.cjs": 'require("./deep/er/lib.cjs");\n', "deep/er/lib.cjs": "needle();\n" });
  folder.write(
    "test",
    `#!/bin/sh\ngrep -q needle "app/$(sed -n 's/.*require("\\([.][/].*.cjs\\)").*/\\1/p' app/main.cjs)"`,
  );
  expect((await folder.run(["./test", "app", "--in-place"])).status).toBe(0);
  expect(folder.list("app")).toEqual(["lib.cjs", "main.cjs"]);
  expect(folder.read("app/main.cjs")).toBe('require("./lib.cjs")');
  expect(folder.exists("app.orig/deep/er/lib.cjs")).toBe(true);
});

test("no file moves onto the test script", async () => {
  const script = "#!/bin/sh\ngrep -rq needle app";
  const folder = project({ "check.js": script, "lib/check.js": "needle();\n" });
  expect((await folder.run(["--test", "app/check.js", "app", "--in-place"])).status).toBe(0);
  expect(folder.read("app/check.js")).toBe(script);
  expect(folder.read("app/lib/check.js")).toBe("needle");
});

test.skipIf(!has("python3"))("a Python package saved with CRLF and a BOM ends as one file", async () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const folder = project({
    "main.py": saved("from shop import cart\n\nif __name__ == '__main__':\n    print(cart.mean([]))\n"),
    "shop/__init__.py": "",
    "shop/cart.py": saved(
      "from .sums import Sum\n\ndef mean(rows):\n    total = Sum(rows).value()\n    return total / len(rows)\n",
    ),
    "shop/sums.py": saved(
      "class Sum:\n    def __init__(self, rows):\n        self.rows = rows\n\n    def value(self):\n        return sum(self.rows)\n",
    ),
  });
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" }).trim();
  const { status, stderr } = await folder.run(["./app", "--smallest", "--", python, "-BS", "app/main.py"]);
  expect(status, stderr).toBe(0);
  expect(folder.list("reduced")).toEqual(["main.py"]);
  expect(folder.read("reduced/main.py")).toMatch(/\d \/ 0$/);
});

test.skipIf(!has("gcc"))("C's headers are merged into the file that includes them", async () => {
  const folder = project({
    "main.c": '#include "inc/a.h"\n#include "inc/b.h"\nint main(void) { return size(); }\n',
    "inc/a.h": '#pragma once\n#include "b.h"\nstatic int size(void) { return 1 << WIDTH; }\n',
    "inc/b.h": "#pragma once\nenum { WIDTH = 40 };\n",
    "inc/spare.h": "int spare;\n",
  });
  folder.write("test", "#!/bin/sh\ngcc -fsyntax-only app/main.c 2>log && grep -q 'shift count >= width' log");
  expect((await folder.run(["./test", "app"])).status).toBe(0);
  expect(folder.list("reduced")).toEqual(["main.c"]);
  expect(folder.read("reduced/main.c")).toContain("40");
});
