import * as fs from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { GRAMMARS } from "../../../grammars/index.js";
import { addedLanguages } from "../../../src/inputs/grammar-package.js";
import { Draft } from "../../../src/syntax/draft.js";
import { loadGrammars } from "../../../src/syntax/parse.js";
import { sourceOf } from "../../../src/text/source.js";
import { scratch } from "../../support/cli.js";

const packageOf = (name) => fileURLToPath(new URL(`../../../node_modules/${name}`, import.meta.url));
const LUA = packageOf("@tree-sitter-grammars/tree-sitter-lua");

const spare = (index) =>
  `local function f${index}(a, b)\n  if a > b then return { a, b, ${index} } end\n  return f${index}(b, a)\nend\n`;
const PROGRAM = [...Array(60).keys()]
  .map(spare)
  .toSpliced(
    41,
    0,
    "function run(rows)\n  for _, row in ipairs(rows) do\n    if row then emit(1, needle(row), 2) end\n  end\nend\n",
  )
  .join("");
/** Holds only for text that still has its brackets and its `end`s. */
const TEST = `#!/bin/sh
count() { grep -oE "$1" "$2" | wc -l; }
grep -q 'emit(.*needle(' "$1" && [ $(count '\\(' "$1") = $(count '\\)' "$1") ] && [ $(count '\\b(function|if|do)\\b' "$1") = $(count '\\bend\\b' "$1") ]`;

test.each(["program.LUA", "program.txt"])("%s is reduced by the tree of a package", async (name) => {
  const folder = scratch({ [name]: PROGRAM, test: TEST });
  const { stdout, stderr } = await folder.run(["./test", name, "--grammar", LUA, "--json", "-j", "1"]);
  const { runs, output } = JSON.parse(stdout);
  expect(folder.read(output), stderr).toBe("emit(needle())");
  expect(runs).toBeLessThan(80);
});

async function luaDraft(text) {
  const sources = [sourceOf("a.lua", Buffer.from(text), "lua")];
  const languages = await loadGrammars(sources, [...(await addedLanguages({ grammar: [LUA] })), ...GRAMMARS]);
  return new Draft(sources, { languages, keepNames: false, keepFiles: [] });
}

test("definitions and scopes come from the package's queries", async () => {
  const draft = await luaDraft("function f(a) return a end\nfunction g(a) return f(a), a end");
  const bindings = draft.names.bindings.map(({ name, declarations, uses }) => [
    name,
    declarations[0]?.whole?.type,
    uses.length,
  ]);
  expect(bindings).toEqual([
    ["f", "function_declaration", 1],
    ["a", undefined, 1],
    ["g", "function_declaration", 0],
    ["a", undefined, 2],
  ]);
});

test("an embedded language is a subtree, and its grammar is loaded only where it occurs", async () => {
  const draft = await luaDraft("ffi.cdef[[ int f(int a); ]]");
  expect(draft.rootsOf("c").map((root) => draft.textOf(root))).toEqual([" int f(int a); "]);
  expect([...(await luaDraft("f()")).settings.languages.keys()]).toEqual(["lua"]);
});

test.each([
  ["no folder", () => "node_modules/tree-sitter-none", /no such folder.*npm install/],
  ["no package", (copy) => `${copy}/queries`, /no tree-sitter package/],
  [
    "no parser",
    (copy) => fs.rmSync(`${copy}/tree-sitter-lua.wasm`) ?? copy,
    /no \.wasm parser.*tree-sitter-cli build --wasm/,
  ],
  [
    "a parser that cannot be loaded",
    (copy) => fs.writeFileSync(`${copy}/tree-sitter-lua.wasm`, "\0asm\x01\0\0\0") ?? copy,
    /cannot load .*\.wasm.*newest version/,
  ],
  [
    "a broken manifest",
    (copy) => fs.writeFileSync(`${copy}/tree-sitter.json`, "{") ?? copy,
    /cannot read .*tree-sitter\.json/,
  ],
])("--grammar with %s says what to do", async (_, spoil, message) => {
  const folder = scratch({ "a.lua": PROGRAM, test: TEST });
  fs.cpSync(LUA, folder.path("lua"), { recursive: true });
  const { status, stderr } = await folder.run(["./test", "a.lua", "--grammar", spoil(folder.path("lua"))]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test("a file of a known language with no grammar is told of its package", async () => {
  const { stderr } = await scratch({ "a.RB": "one\nneedle\n" }).run(["a.RB", "--match", "needle", "--", "cat", "{}"]);
  expect(stderr).toContain("--grammar node_modules/tree-sitter-ruby");
});

test("a package that claims none of several inputs is warned of", async () => {
  const folder = scratch({ "a.txt": "needle\n", "b.txt": "hay\n" });
  const { stderr } = await folder.run(["a.txt", "b.txt", "--grammar", LUA, "--match", "needle", "--", "cat", "{}"]);
  expect(stderr).toContain("--grammar serves none of the inputs. It claims .lua.");
});
