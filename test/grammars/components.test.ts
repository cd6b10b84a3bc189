import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { JS_MODULES } from "../../grammars/javascript/modules/index.js";
import { projectAround } from "../../grammars/modules/project.js";
import { instrumented } from "../../src/passes/instrument.js";
import { flawsOf } from "../../src/syntax/flaws.js";
import { draftOf } from "../support/drafts.js";

const APP = {
  "main.js": 'import App from "./App.vue"; mount(App);',
  "App.vue": `<script setup>import MyRow from "./Row.svelte"; const rows = defineProps(["rows"]), spare = 1;</script>
<template><my-row :rows="rows" /> spare</template>`,
  "Row.svelte": '<script>import { count } from "./store.js"; let sum = $state(f(count));</script><p>{$count} {sum}</p>',
  "store.js": "export const count = 1;",
};

test("imports are followed through components", async () => {
  const draft = await draftOf("js", APP);
  const { imports } = projectAround(draft.root, JS_MODULES, draft);
  expect(imports.map(({ from, target }) => `${from.source.path} ${target.source.path}`)).toEqual([
    "main.js App.vue",
    "App.vue Row.svelte",
    "Row.svelte store.js",
  ]);
});

test("what the markup uses is used and keeps its name, and a word of its prose is no use", async () => {
  const { names } = await draftOf("js", APP);
  const named = (name: string) => names.bindings.find((binding) => binding.name === name);
  for (const name of ["MyRow", "rows", "sum"])
    expect(named(name), name).toMatchObject({ keepsName: true, uses: expect.arrayContaining([expect.anything()]) });
  expect(named("spare")?.uses).toEqual([]);
});

test("probes stay off what a component's compiler knows by its shape", async () => {
  const [, vue, svelte] = instrumented(await draftOf("js", APP), GRAMMARS)?.sources ?? [];
  expect(vue?.text).toContain('rows = defineProps(["rows"])');
  expect(svelte?.text).toMatch(/sum = \$state\(.*coppice/);
});

test.each([
  ["xml", "<template><p>a<br></p><input></template>", []],
  ["xml", "<template><p>a</template>", ["an element that is not closed"]],
  ["xml", "<template></template", ["an element that is not closed"]],
  ["tsx", "f(<section />)", ["undeclared f"]],
  ["ts", "class A { b(): void }", ["misplaced method_signature"]],
  ["ts", "declare class A { b(): void } class C { d(): void; d(e?: 1) {} }", []],
])("the flaws of %s: %s", async (language, text, kinds) => {
  expect([...flawsOf(await draftOf(language, text)).kinds]).toEqual(kinds);
});
