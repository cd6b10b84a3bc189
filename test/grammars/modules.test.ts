import { expect, test } from "vitest";
import { STYLE_MODULES } from "../../grammars/css/modules.js";
import { GO_MODULES } from "../../grammars/go/modules.js";
import { GRAMMARS, languageOf } from "../../grammars/index.js";
import { JS_MODULES } from "../../grammars/javascript/modules/index.js";
import { type ModuleSystem, projectAround } from "../../grammars/modules/project.js";
import { Draft } from "../../src/syntax/draft.js";
import { loadGrammars } from "../../src/syntax/parse.js";
import { sourceOf } from "../../src/text/source.js";

/** The paths that the first of some files imports. */
async function importsOfFirst(system: ModuleSystem, files: Record<string, string | object>) {
  const sources = Object.entries(files).map(([path, content]) =>
    sourceOf(path, Buffer.from(typeof content === "string" ? content : JSON.stringify(content)), languageOf(path)),
  );
  const languages = await loadGrammars(sources, GRAMMARS);
  const draft = new Draft(sources, { languages, keepNames: false, keepFiles: [] });
  const project = projectAround(draft.root, system, draft);
  return project.importsOf(project.modules[0]).map(({ target }) => target.source.path);
}

const BUILDS = { import: { types: "./a.d.mts", default: "./a.mjs" }, require: "./a.cjs" };

test.each<[string, string, object, string, ...string[]]>([
  ["no field", 'import "p"', {}, "index.js"],
  ["main", 'require("p")', { main: "lib/a", module: "b.js" }, "lib/a.js", "b.js"],
  ["module", 'import "p"', { main: "a.js", module: "b.js" }, "b.js", "a.js"],
  ["browser", 'import "p"', { main: "a.js", browser: "b.js" }, "b.js"],
  ["a browser table", 'import "p"', { main: "a.js", browser: { "./a.js": "./b.js" } }, "b.js"],
  ["typings", 'import "p"', { main: "a.js", typings: "types/a" }, "types/a.d.ts"],
  ["the types beside main", 'import type {A} from "p"', { main: "a.js" }, "a.d.ts", "a.js"],
  ["typesVersions", 'import "p/a"', { typesVersions: { "*": { "*": ["types/*"] } } }, "types/a.d.ts"],
  ["a reference", '/// <reference types="p" />', {}, "index.d.ts"],
  ["exports for import", 'import "p"', { exports: BUILDS }, "a.mjs", "a.cjs", "a.d.mts"],
  ["exports for require", 'require("p")', { exports: BUILDS }, "a.cjs", "a.mjs"],
  ["exports for types", 'import "p"', { exports: BUILDS }, "a.d.mts"],
  ["a rare condition", 'import "p"', { exports: { browser: { worker: "./w.js" }, default: "./a.js" } }, "w.js"],
  ["a pattern", 'import "p/x/a"', { exports: { "./x/*": "./lib/*.js" } }, "lib/a.js"],
  ["a subpath", 'import "p/lib/a"', { main: "b.js" }, "lib/a.js", "b.js"],
  ["fields of the wrong shape", 'import "p"', { exports: 1, browser: null, typesVersions: "a" }, "index.js"],
])("an installed package is found by %s", async (_, code, manifest, ...paths) => {
  const installed = paths.map((path) => `node_modules/p/${path}`);
  const files = { "src/main.ts": code, "node_modules/p/package.json": manifest };
  const empty = Object.fromEntries(installed.map((path) => [path, ""]));
  expect(await importsOfFirst(JS_MODULES, { ...files, ...empty })).toEqual([installed[0]]);
});

test.each<[string, Record<string, string | object>]>([
  [
    "the nearest of two copies",
    {
      "node_modules/a/a.js": 'import "b"',
      "node_modules/b/index.js": "",
      "node_modules/a/node_modules/b/index.js": "",
    },
  ],
  ["the types of a scoped package", { "a.ts": 'import "@s/p"', "node_modules/@types/s__p/index.d.ts": "" }],
  [
    "a subfolder with a manifest",
    { "a.js": 'import "p/x"', "node_modules/p/x/package.json": { main: "../b.js" }, "node_modules/p/b.js": "" },
  ],
  [
    "a package of the workspace",
    { "app/a.js": 'import "@s/p"', "lib/package.json": { name: "@s/p", exports: "./b.js" }, "lib/b.js": "" },
  ],
  ["declarations from declarations", { "a.d.ts": 'import "./b.js"', "b.js": "", "b.d.ts": "" }],
  [
    "the paths of a configuration that is referred to, in a circle",
    {
      "src/a.ts": 'import "@/b"',
      "tsconfig.json": { references: [null, { path: "./app" }] },
      "app/tsconfig.json": { extends: "../tsconfig", compilerOptions: { paths: { "@/*": ["../src/*"] } } },
      "src/b.ts": "",
    },
  ],
])("an import finds %s", async (_, files) => {
  expect(await importsOfFirst(JS_MODULES, files)).toEqual(Object.keys(files).slice(-1));
});

test("a Go package at the module's root is found by the module's name", async () => {
  const files = {
    "app/cmd/main.go": 'package main\nimport ("fmt"; "example.com/shop")',
    "app/go.mod": "module example.com/shop\n",
    "app/shop.go": "package shop",
  };
  expect(await importsOfFirst(GO_MODULES, files)).toEqual(["app/shop.go"]);
});

test.each<[string, string, string, object?]>([
  ["a.css", "@import url( ./b.css );", "b.css"],
  ["a.css", '@import "p.css";', "node_modules/p.css/dist/b.css", { name: "p.css", style: "dist/b.css" }],
  ["src/a.scss", '@import "~p/scss/b";', "node_modules/p/scss/_b.scss"],
  ["a.scss", '@use "pkg:p" as *;', "node_modules/p/b.scss", { exports: { sass: "./b.scss", default: "./b.js" } }],
  ["src/a.scss", '@use "@/styles/b";', "src/styles/b.sass"],
  ["a.scss", '@use "a";', "node_modules/a/_index.scss"],
  ["a.less", '@import (reference) "b";', "b.less"],
])("in %s, %s finds %s", async (path, text, target, manifest = {}) => {
  const home = target.split("/").slice(0, 2).join("/");
  const files = { [path]: text, [`${home}/package.json`]: manifest, [target]: "" };
  expect(await importsOfFirst(STYLE_MODULES, files)).toEqual([target]);
});
