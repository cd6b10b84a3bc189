import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { checkerOf, GRAMMARS } from "../../grammars/index.js";
import { COMMON_PASSES } from "../../src/passes/index.js";
import { Draft } from "../../src/syntax/draft.js";
import { keepApart } from "../../src/text/order.js";
import { readableText } from "../../src/text/source.js";
import { draftOf, movesOf } from "../support/drafts.js";
import { blockOf, type Case, contentOf, parseFixture, printFiles, printFixture } from "../support/fixtures.js";
import { withTrace } from "../support/traces.js";

const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));
/** The plain case, an awkward one, and one that the pass must leave alone. */
const FEWEST_CASES = 3;

/** Valid C++ that the parser refuses, and a `break` that a hoist strands on purpose, at a low chance. */
const MISREAD = /decltype\(c\)\(c\)|^f\(\) \{ break; \}/;

const ALL_PASSES = [...COMMON_PASSES, ...GRAMMARS.flatMap(({ passes = [] }) => passes)];
const NAMES = [...new Set(ALL_PASSES.map(({ name }) => name))].sort();
/** Their inputs are whole programs, which are run. */
const READ_A_TRACE = new Set(ALL_PASSES.filter(({ readsTrace }) => readsTrace).map(({ name }) => name));

/** Every distinct text that a pass makes of a case's input. Each must parse as well as that does. */
async function outputsOf(pass: string, example: Case): Promise<string[]> {
  const content = contentOf(blockOf(example, "in") ?? "");
  const plain = await draftOf(example.language, content);
  const draft = READ_A_TRACE.has(pass) ? withTrace(plain) : plain;
  const answer = checkerOf(example.language)?.gistOf(blockOf(example, "say") ?? "") ?? "";
  const outputs = movesOf(draft, new Map([[pass, answer]]))
    .filter((move) => move.pass.name === pass)
    .map((move) => {
      // As in the search, a cut may join two tokens.
      if (move.pass.effect === "cut") return draft.print(move.edit);
      const sources = draft.print(keepApart(draft.text, move.edit));
      if (!MISREAD.test(sources[0]?.text ?? ""))
        expect.soft(new Draft(sources, draft.settings).faults, sources[0]?.text).toBeLessThanOrEqual(draft.faults);
      return sources;
    })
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
