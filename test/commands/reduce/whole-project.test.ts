// `coppice -- COMMAND` on small projects, whose packages are laid out as npm and pnpm do.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, relative } from "node:path";
import { expect, test } from "vitest";
import { has, scratch } from "../../support/cli.js";

const SEES_READS = process.platform === "linux";
const json = (value) => JSON.stringify(value);

/** A bundler that follows imports, and hands each module to its plugins and to a parser that has a bug. */
const PACKAGES = {
  bundler: {
    "package.json": json({ name: "bundler", version: "1.2.3", bin: "cli.js", dependencies: { parser: "^4.0.0" } }),
    "cli.js": `#!/usr/bin/env node
const fs = require("fs"), { createRequire } = require("module"), { resolve } = require("path");
const { entry, plugins = [] } = require(resolve("bundler.config.js"));
(function visit(path) {
  const text = plugins.reduce((code, plugin) => plugin(code), fs.readFileSync(path, "utf8"));
  require("parser")(text);
  for (const [, name] of text.matchAll(/require\\(["'](.*?)["']\\)/g)) visit(createRequire(path).resolve(name));
})(resolve(entry));`,
  },
  parser: {
    "package.json": json({ name: "parser", version: "4.5.6" }),
    "index.js":
      'module.exports = function parse(text) { if (/debugger/.test(text)) throw new RangeError("bad node"); };',
  },
  banner: {
    "package.json": json({ name: "banner", version: "2.0.0" }),
    "index.js": "module.exports = (code) => code;",
  },
  charts: {
    "package.json": json({ name: "charts", version: "3.0.0" }),
    "index.js": 'const { axis } = require("./axis.js");\nexports.draw = (rows) => rows.map(axis);\n',
    "axis.js": "exports.axis = (row) => { debugger; return row * 2; };\n",
    "docs/guide.md": "Nobody reads this.\n",
  },
  idle: { "package.json": json({ name: "idle", version: "9.0.0" }), "index.js": "" },
};

const OWN = {
  "package.json": json({
    name: "acme-billing",
    scripts: { build: "bundler --verbose", deploy: "scp dist acme.example:" },
    dependencies: { bundler: "^1.0.0", banner: "^2.0.0", charts: "^3.0.0", idle: "^9.0.0" },
  }),
  "package-lock.json": "{}",
  ".env": "ACME_KEY=made-up-4711\n",
  "bundler.config.js": 'module.exports = { entry: "src/invoices.js", plugins: [require("banner")] };\n',
  "src/invoices.js": 'const { draw } = require("charts");\ndraw([1, 2]);\n',
  "src/unused.js": "exports.secret = 1;\n",
};

const within = (folder, files) => Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]);

function installed(manager, packages, own, env = {}) {
  const homeOf = (name) =>
    manager === "npm" ? `node_modules/${name}` : `node_modules/.pnpm/${name}@1/node_modules/${name}`;
  const files = Object.entries(packages).flatMap(([name, each]) => within(homeOf(name), each));
  const project = scratch({ ...own, ...Object.fromEntries(files) }, { env });
  const link = (path, target) => {
    fs.mkdirSync(dirname(project.path(path)), { recursive: true });
    fs.symlinkSync(relative(dirname(path), target), project.path(path));
  };
  for (const [name, each] of Object.entries(packages)) {
    const { bin, dependencies = {} } = JSON.parse(each["package.json"]);
    if (bin) link(`node_modules/.bin/${name}`, `${homeOf(name)}/${bin}`);
    if (manager === "npm") continue;
    if (JSON.parse(own["package.json"]).dependencies[name]) link(`node_modules/${name}`, homeOf(name));
    for (const other of Object.keys(dependencies)) link(`${dirname(homeOf(name))}/${other}`, homeOf(other));
  }
  return project;
}

const textOf = ({ list, path, read }) =>
  list("reduced")
    .filter((name) => fs.statSync(path(`reduced/${name}`)).isFile())
    .map((name) => `${name}\n${read(`reduced/${name}`)}`)
    .join("\n");

test.runIf(SEES_READS).each([
  ["npm", {}],
  ["pnpm", { COPPICE_CONFINEMENT: "off" }],
])("a bug in a dependency's code ends in a project of its own, under %s with %j", async (manager, env) => {
  const project = installed(manager, PACKAGES, OWN, env);
  const { stdout, stderr } = await project.run(["-j", "2", "--json", "--", "node_modules/.bin/bundler"]);
  expect(JSON.parse(stdout), stderr).toMatchObject({ stopReason: "done", proven: true });
  expect(JSON.parse(project.read("reduced/package.json"))).toEqual({
    dependencies: { bundler: "1.2.3", parser: "4.5.6" },
  });
  expect(project.list("reduced")).toEqual(["README.md", "bundler.config.js", "package.json", "src", "src/a.js"]);
  expect(project.read("reduced/src/a.js")).toMatch(/^debugger;?\n?$/);
  expect(project.read("reduced/README.md")).toMatch(
    /npm install\nnode_modules\/.bin\/bundler\n.*RangeError: bad node.*parser 4\.5\.6/s,
  );
  expect(textOf(project)).not.toMatch(/acme|invoices|banner|charts|idle/i);
});

test.runIf(SEES_READS)(
  "a project that is stopped early has no secret and no spare script, and what is left of a package",
  async () => {
    const project = installed("npm", PACKAGES, OWN);
    await project.run(["-j", "1", "--max-runs", "7", "--", "env", "API_TOKEN=made-up-token", "npm", "run", "build"]);
    expect(textOf(project)).not.toMatch(/made-up|acme|package-lock|guide|idle/i);
    expect(JSON.parse(project.read("reduced/package.json")).dependencies.charts).toBe("file:vendor/charts");
    expect(project.read("reduced/vendor/charts/axis.js")).toContain("debugger");
  },
);

test.runIf(SEES_READS)("a build script still works, and works twice, once the bug is mended", async () => {
  const own = {
    "package.json": json({ dependencies: { parser: "4" } }),
    "build.js": `const fs = require("fs");
fs.mkdirSync("out", { recursive: true });
fs.writeFileSync("out/log", "");
require("parser")(fs.readFileSync("in.js", "utf8")).length;
`,
    "in.js": "let a = 1;\ndebugger;\n",
  };
  const parser = {
    ...PACKAGES.parser,
    "index.js": `module.exports = function parse(text) {
  require("fs").readFileSync("out/log");
  if (/debugger/.test(text) && !process.env.MENDED) throw new RangeError("bad node");
  return text;
};`,
  };
  const project = installed("npm", { parser }, own);
  const { stdout, stderr } = await project.run(["-j", "2", "--json", "--", "node", "build.js"]);
  expect(JSON.parse(stdout), stderr).toMatchObject({ proven: true });
  const options = { cwd: project.path("reduced"), env: { ...process.env, MENDED: "1" } };
  expect([1, 2].map(() => spawnSync("node", ["build.js"], options).status)).toEqual([0, 0]);
});

test("a small result draws no error code that it did not before", async () => {
  const checker =
    'grep -q "declare" in.txt || echo "in.txt(2,1): error TS2391: No body."; grep -q needle in.txt && echo "in.txt(1,1): error TS1: Wrong."';
  const { run, read } = scratch({ "in.txt": "needle\nhay\ndeclare\n" });
  await run(["-j", "1", "--lang", "lines", "in.txt", "-o", "out.txt", "--match", "TS1:", "--", "sh", "-c", checker]);
  expect(read("out.txt")).toMatch(/^needle\s*declare\s*$/);
});

test.runIf(SEES_READS)("a package between the user's code and the failing library goes", async () => {
  const wrapper = {
    "package.json": json({ name: "wrapper", version: "1.0.0", dependencies: { parser: "^4.0.0" } }),
    "index.js": 'const parse = require("parser");\nexports.check = function check(word) { return parse(word); };\n',
  };
  const own = {
    "package.json": json({ dependencies: { wrapper: "1" } }),
    "main.js": 'const { check } = require("wrapper");\ncheck("debugger");\n',
  };
  const project = installed("npm", { parser: PACKAGES.parser, wrapper }, own);
  const { stdout, stderr } = await project.run(["-j", "2", "--json", "--", "node", "main.js"]);
  expect(JSON.parse(stdout), stderr).toMatchObject({ proven: true });
  expect(JSON.parse(project.read("reduced/package.json"))).toEqual({ dependencies: { parser: "4.5.6" } });
  expect(project.read("reduced/main.js")).toMatch(/require\("parser"\)/);
});

test.runIf(SEES_READS)("a result that needs what lies outside the project is said not to stand alone", async () => {
  const tool = 'grep -qs needle in.txt && grep -q pin ../outside && echo "fatal: found" >&2; exit 3';
  const { run, dir, tmp } = scratch({ "in.txt": "needle\nhay\n", "../outside": "pin\n", "spare.txt": "spare\n" });
  const { stdout, stderr } = await run(["-j", "1", "--json", "--lang", "lines", "--", "sh", "-c", tool]);
  expect([JSON.parse(stdout).proven, stderr]).toEqual([
    false,
    expect.stringContaining("does not show in an empty folder"),
  ]);
  const again = spawnSync("sh", ["-c", JSON.parse(stdout).reproduce], {
    cwd: dir,
    env: { ...process.env, TMPDIR: tmp },
  });
  expect(`${again.stderr}`).toContain("fatal: found");
});

test.runIf(SEES_READS)("files that the command never opens go in one run, and a build folder is no input", async () => {
  const spare = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`app/${n}.txt`, `spare ${n}\n`]));
  const { run, list } = scratch({
    ...spare,
    "app/in.txt": "needle\n",
    "app/target/CACHEDIR.TAG": "",
    "app/target/made": "pin\n",
  });
  const tool = 'grep -qs needle app/in.txt && grep -q pin app/target/made && echo "fatal: found" >&2; exit 3';
  await run(["-j", "1", "--max-runs", "5", "./app", "--", "sh", "-c", tool]);
  expect(list("reduced")).toEqual(["in.txt"]);
});

test("a stopped run goes on to the same project", async () => {
  const project = installed("npm", PACKAGES, OWN);
  const call = ["-j", "1", "--json", "--resume", "--", "node_modules/.bin/bundler"];
  await project.run(["--max-runs", "12", ...call]);
  const { stdout } = await project.run(["--max-runs", "3", ...call]);
  expect(JSON.parse(stdout)).toMatchObject({ earlierRuns: 12, runs: 3 });
  expect(project.exists("reduced.1")).toBe(false);
});

test.runIf(SEES_READS)(
  "a script of the user's that fails on a file is not cut, and a module's name stays in its error",
  async () => {
    const tool = `#!/bin/sh\nname=$(grep -o '"node:[a-z]*"' src/deep/in.js) && echo "error: cannot resolve $name" >&2; exit 1\n`;
    const { run, read } = scratch({
      "check.sh": tool,
      "src/deep/in.js": 'import "node:crypto";\nlet spare;\n',
      "src/other/a.js": "",
    });
    const { stdout } = await run(["-j", "2", "--json", "--", "./check.sh"]);
    expect(JSON.parse(stdout)).toMatchObject({ proven: true });
    expect(read("reduced/check.sh").replace(/src\S*/, "")).toBe(tool.replace(/src\S*/, ""));
    expect(read(`reduced/${/src\S*?js/.exec(read("reduced/check.sh"))?.[0]}`)).toContain('"node:crypto"');
  },
);

test.runIf(has("python3"))("a Python result pins the distribution that it imports", async () => {
  const { run, read, path } = scratch({
    "main.py": "import ledger\nimport spare\nledger.post(None)\n",
    "../site-packages/ledger/__init__.py": "def post(row):\n    return row.total\n",
    "../site-packages/the_ledger-1.4.dist-info/METADATA": "Name: the-ledger\nVersion: 1.4\n",
    "../site-packages/the_ledger-1.4.dist-info/RECORD": "ledger/__init__.py,,\n",
    "../site-packages/spare.py": "",
    "../site-packages/spare-2.dist-info/METADATA": "Name: spare\nVersion: 2\n",
  });
  await run(["-j", "2", "--max-runs", "25", "--", "python3", "main.py"], { PYTHONPATH: path("../site-packages") });
  expect(read("reduced/requirements.txt")).toBe("the-ledger==1.4\n");
  expect(read("reduced/README.md")).toContain("pip install -r requirements.txt\npython3 main.py");
});

test.runIf(SEES_READS)("what an earlier build has left does not take the place of the build", async () => {
  const minifier = {
    "package.json": json({ name: "minifier", version: "1.0.0", bin: "cli.js" }),
    "cli.js": `#!/usr/bin/env node
const fs = require("fs"), text = fs.readFileSync("src/main.js", "utf8").replace(/let \\w+;?/, "");
fs.mkdirSync("dist", { recursive: true });
if (!fs.existsSync("dist/main.js") || fs.readFileSync("dist/main.js", "utf8") !== text) fs.writeFileSync("dist/main.js", text);`,
  };
  const own = {
    "package.json": json({ dependencies: { minifier: "1" } }),
    "src/main.js": "let total;\nconsole.log(total);\n",
    "dist/main.js": "\nconsole.log(total);\n",
  };
  const project = installed("npm", { minifier }, own);
  await project.run(["-j", "1", "--max-runs", "8", "--", "sh", "-c", "node_modules/.bin/minifier; node dist/main.js"]);
  expect(project.list("reduced")).toEqual(["README.md", "package.json", "src", "src/main.js"]);
});
