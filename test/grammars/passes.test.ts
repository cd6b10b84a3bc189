import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { carveMain, printArguments } from "../../grammars/c/printing.js";
import { GRAMMARS } from "../../grammars/index.js";
import { carveCalls, carveOperations } from "../../grammars/javascript/carve.js";
import { carveFunctions } from "../../grammars/traced/carve-functions.js";
import { TRACED_PASSES } from "../../grammars/traced/index.js";
import { COMMON_PASSES } from "../../src/passes/index.js";
import { keepApart } from "../../src/text/order.js";
import { readableText } from "../../src/text/source.js";
import { draftOf, movesOf } from "../support/drafts.js";
import { blockOf, type Case, contentOf, parseFixture, printFiles, printFixture } from "../support/fixtures.js";
import { withTrace } from "../support/traces.js";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
/** The plain case, an awkward one, and one that the pass must leave alone. */
const FEWEST_CASES = 3;

const ALL_PASSES = [...COMMON_PASSES, ...GRAMMARS.flatMap(({ passes = [] }) => passes)];
const NAMES = [...new Set(ALL_PASSES.map(({ name }) => name))].sort();
/** Their inputs are whole programs, which node or gcc runs. */
const READ_A_TRACE = new Set(
  [...TRACED_PASSES, carveCalls, carveFunctions, carveOperations, carveMain, printArguments].map(({ name }) => name),
);

/** Every distinct text that a pass makes of a case's input. */
async function outputsOf(pass: string, example: Case): Promise<string[]> {
  const content = contentOf(blockOf(example, "in") ?? "");
  const plain = await draftOf(example.language, content);
  const draft = READ_A_TRACE.has(pass) ? withTrace(plain) : plain;
  const outputs = movesOf(draft)
    .filter((move) => move.pass.name === pass)
    // As in the search, a cut may join two tokens.
    .map((move) => draft.print(move.pass.effect === "cut" ? move.edit : keepApart(draft.text, move.edit)))
    .map((sources) => sources.map((source) => ({ path: source.path, text: readableText(source) })))
    .map((files) => (typeof content === "string" ? (files[0]?.text ?? "") : printFiles(files)));
  return [...new Set(outputs)].sort();
}

async function withOutputs(pass: string, example: Case): Promise<Case> {
  const given = example.blocks.filter(([label]) => label !== "out");
  const outputs = await outputsOf(pass, example);
  return { ...example, blocks: [...given, ...outputs.map((text) => ["out", text] as const)] };
}

test.each(NAMES)("%s offers exactly what its fixture says", async (pass) => {
  const path = join(FIXTURES, `${pass}.txt`);
  const cases: Case[] = [];
  for (const example of parseFixture(readFileSync(path, "utf8"))) cases.push(await withOutputs(pass, example));
  await expect(printFixture(cases)).toMatchFileSnapshot(path);
  expect(cases.length).toBeGreaterThanOrEqual(FEWEST_CASES);
  expect(cases.some((example) => blockOf(example, "out") !== undefined)).toBe(true);
});

test("every pass has a fixture, and every fixture a pass", () => {
  const fixtures = readdirSync(FIXTURES).map((file) => basename(file, ".txt"));
  expect(fixtures.sort()).toEqual(NAMES);
});

test("every pass has a line in the manual", () => {
  const manual = readFileSync(new URL("../../docs/languages.md", import.meta.url), "utf8");
  expect(NAMES.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
