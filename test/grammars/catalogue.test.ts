import { expect, test } from "vitest";
import { CATALOGUE, PASS_NAMES } from "../../grammars/catalogue.js";
import { GRAMMARS } from "../../grammars/index.js";
import { COMMON_PASSES } from "../../src/passes/index.js";

const namesOf = (passes: readonly { name: string }[]) => passes.map(({ name }) => name);
const LANGUAGES = GRAMMARS.map(({ name, passes = [], passesIfExecuted }) => ({
  name,
  passes: namesOf([...passes, ...(passesIfExecuted?.(passes) ?? [])]),
}));

test("the catalogue lists each pass once", () => {
  const all = new Set([...namesOf(COMMON_PASSES), ...LANGUAGES.flatMap(({ passes }) => passes)]);
  expect(PASS_NAMES.toSorted()).toEqual([...all].sort());
});

const INTRODUCTION = `# Passes

A pass offers one kind of edit, and [the search](strategies.md#auto) chooses which edits to run. \`--skip-pass NAME\` leaves
a pass out. [Another page](writing-a-pass.md) says how to write one. This page is made from \`grammars/catalogue.ts\`.
`;

function rowOf([name, doing, example = ""]: readonly [string, string, string?]) {
  const having = LANGUAGES.filter(({ passes }) => passes.includes(name)).map((language) => language.name);
  const languages = namesOf(COMMON_PASSES).includes(name) ? "all" : having.filter((each) => each !== "tsx").join(", ");
  return `| \`${name}\` | ${languages} | ${doing} | ${example.replaceAll("|", "\\|")} |\n`;
}

test("the manual's list is made from the catalogue", async () => {
  const sections = Object.entries(CATALOGUE).map(
    ([title, listings]) =>
      `\n## ${title}\n\n| pass | languages | what it tries | before → after |\n| --- | --- | --- | --- |\n${listings.map(rowOf).join("")}`,
  );
  await expect(INTRODUCTION + sections.join("")).toMatchFileSnapshot("../../docs/passes.md");
});
