import { expect, test } from "vitest";
import { CATALOGUE, PASS_NAMES } from "../../grammars/catalogue.js";
import { GRAMMARS } from "../../grammars/index.js";
import { LANGUAGE_NAMES } from "../../grammars/names.js";
import { COMMON_PASSES } from "../../src/passes/index.js";
import { UNITS } from "../../src/text/units.js";

const namesOf = (passes: readonly { name: string }[]) => passes.map(({ name }) => name);
const LANGUAGES = GRAMMARS.map(({ name, passes = [], passesIfExecuted }) => ({
  name,
  passes: namesOf([...passes, ...(passesIfExecuted?.(passes) ?? [])]),
}));

test("the catalogue lists each pass once", () => {
  const all = new Set([...namesOf(COMMON_PASSES), ...LANGUAGES.flatMap(({ passes }) => passes)]);
  expect(PASS_NAMES.toSorted()).toEqual([...all].sort());
});

test("--lang takes the name of each grammar and each unit", () => {
  expect(LANGUAGE_NAMES).toEqual([...namesOf(GRAMMARS), ...UNITS]);
});

const INTRODUCTION = `# Passes

A pass offers one kind of edit, and [the search](strategies.md#auto) chooses which edits to run. \`--skip-pass NAME\` leaves
a pass out. [Another page](writing-a-pass.md) says how to write one. This page is made from \`grammars/catalogue.ts\`.
`;

function rowOf([name, doing, example = ""]: readonly [string, string, string?]) {
  const having = LANGUAGES.filter(({ passes }) => passes.includes(name)).map((language) => language.name);
  const languages = namesOf(COMMON_PASSES).includes(name) ? "all" : having.filter((each) => each !== "tsx").join(", ");
  return [`\`${name}\``, languages, doing, example];
}

/** Its columns line up, as the formatter wants them. */
function tableOf(rows: readonly string[][]) {
  const [head = [], ...body] = [["pass", "languages", "what it tries", "before → after"], ...rows];
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]?.length ?? 0)));
  const lineOf = (row: string[]) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(" | ")} |\n`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(lineOf).join("");
}

test("the manual's list is made from the catalogue", async () => {
  const sections = Object.entries(CATALOGUE).map(
    ([title, listings]) => `\n## ${title}\n\n${tableOf(listings.map(rowOf))}`,
  );
  await expect(INTRODUCTION + sections.join("")).toMatchFileSnapshot("../../docs/passes.md");
});
