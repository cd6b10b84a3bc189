import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Script } from "node:vm";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { reduce } from "../../src/index.js";
import { isPrunable } from "../../src/passes/places.js";
import { pruning } from "../../src/passes/prune.js";
import { findAll, walk } from "../../src/syntax/tree.js";
import { editOf, print } from "../../src/text/edit.js";
import { keepApart } from "../../src/text/order.js";
import { draftOf, movesOf, printed } from "../support/drafts.js";
import { SAMPLES } from "../support/samples.js";

const seeded = (numRuns: number) => ({ seed: 20_260_101, numRuns });
const LANGUAGES = GRAMMARS.map(({ name }) => name);
const STRATEGIES = ["auto", "hdd", "ddmin"] as const;
const sampleOf = (language: string) => SAMPLES[language] as string;

/** A sample with up to three stretches cut out, so that the laws also meet broken text. */
const damaged = (language: string) =>
  fc
    .array(fc.tuple(fc.nat(sampleOf(language).length), fc.nat(30)), { maxLength: 3 })
    .map((cuts) =>
      cuts.reduce((text, [at, length]) => text.slice(0, at) + text.slice(at + length), sampleOf(language)),
    );

/** A test that wants some of a text's words, and turns down a fifth of the candidates that have them. */
const testFor = (input: string) =>
  fc.tuple(fc.subarray(input.match(/\w+/g) ?? [], { minLength: 1, maxLength: 3 }), fc.nat()).map(([words, salt]) => {
    const isUnlucky = (text: string) => createHash("md5").update(`${salt}${text}`).digest().readUInt8() < 51;
    return (text: string) => text === input || (words.every((word) => text.includes(word)) && !isUnlucky(text));
  });

function expectInOrder(spans: readonly { start: number; end: number }[], start: number, end: number, what: string) {
  const edges = [start, ...spans.flatMap((span) => [span.start, span.end]), end];
  if (edges.some((edge, index) => edge < (edges[index - 1] ?? 0))) expect.fail(`${what}: ${edges}`);
}

describe.each(LANGUAGES)("%s", (language) => {
  test("the sample parses", async () => {
    expect((await draftOf(language, sampleOf(language))).faults).toBe(0);
  });

  test("a node's children lie inside it, and no edit's ranges overlap", () =>
    fc.assert(
      fc.asyncProperty(damaged(language), async (text) => {
        const draft = await draftOf(language, text);
        walk(draft.root, (node) => expectInOrder(node.children, node.start, node.end, node.type));
        const moves = movesOf(draft);
        expect(moves.length).toBeGreaterThan(10);
        for (const { edit, pass } of moves) expectInOrder(edit, 0, draft.text.length, pass.name);
      }),
      seeded(12),
    ));

  test("a pruned candidate parses as well as its parent", async () => {
    const draft = await draftOf(language, sampleOf(language));
    const prunable = findAll(draft.root, (node) => isPrunable(node, draft) && !draft.isLocked(node));
    const broken = prunable
      .map((node) => ({ node, next: draft.next(draft.print(keepApart(draft.text, pruning([node], draft)))) }))
      .filter(({ next }) => next.faults > 0);
    expect(prunable.length).toBeGreaterThan(10);
    // Where no table overrules them, the rules allow a few texts that the parser then reads in another way.
    const allowed = draft.settings.languages.get(language).standIns ? 0 : Math.floor(prunable.length / 10);
    expect(broken.slice(allowed).map(({ node }) => `${node.parent?.type}: ${draft.textOf(node)}`)).toEqual([]);
  });

  test.each(STRATEGIES)("%s ends on a smaller result that shows the bug", (strategy) =>
    fc.assert(
      fc.asyncProperty(testFor(sampleOf(language)), async (shows) => {
        const { result } = await reduce(sampleOf(language), { language, strategy, test: shows });
        expect(shows(result)).toBe(true);
        expect(result.length).toBeLessThan(sampleOf(language).length);
      }),
      seeded(3),
    ),
  );
});

test("nearly all pruned JavaScript parses in V8", async () => {
  const draft = await draftOf("js", sampleOf("js"));
  const parses = (code: string) => {
    try {
      return new Script(code) !== undefined;
    } catch {
      return false;
    }
  };
  const candidates = findAll(draft.root, (node) => isPrunable(node, draft)).map((node) =>
    printed(draft, pruning([node], draft)),
  );
  expect(candidates.filter(parses).length / candidates.length).toBeGreaterThan(0.95);
});

test("what no splice touches is printed unchanged", () => {
  const splice = fc.record({ start: fc.nat(40), length: fc.nat(8), text: fc.constantFrom("", "#", "##") });
  // Each unit differs from every other, so each can be traced.
  const text = String.fromCharCode(...Array.from({ length: 48 }, (_, index) => 200 + index));
  fc.assert(
    fc.property(fc.array(splice, { maxLength: 6 }), (parts) => {
      const splices = parts.map(({ start, length, text }) => ({ start, end: start + length, text }));
      const untouched = [...text].filter((_, at) => !splices.some(({ start, end }) => start <= at && at < end));
      expectInOrder(editOf(splices), 0, text.length, "editOf");
      expect(print(text, editOf(splices)).replaceAll("#", "")).toBe(untouched.join(""));
    }),
    seeded(500),
  );
});

test("ddmin's result is 1-minimal", () => {
  const input = "ab cd ef gh ij kl mn op";
  return fc.assert(
    fc.asyncProperty(testFor(input), async (shows) => {
      const { result } = await reduce(input, { language: "chars", strategy: "ddmin", test: shows });
      expect(shows(result)).toBe(true);
      expect([...result].map((_, at) => result.slice(0, at) + result.slice(at + 1)).filter(shows)).toEqual([]);
    }),
    seeded(60),
  );
});

test.each([
  ["auto", "c"],
  ["auto", "js"],
  ["auto", "html"],
  ["hdd", "js"],
  ["ddmin", "json"],
] as const)("one job and eight give the same bytes: %s on %s", (strategy, language) =>
  fc.assert(
    fc.asyncProperty(testFor(sampleOf(language)), async (shows) => {
      // Answers come back in another order than the questions went out.
      const slowly = (text: string) => sleep(text.length % 4, shows(text));
      const one = await reduce(sampleOf(language), { language, strategy, test: shows });
      const eight = await reduce(sampleOf(language), { language, strategy, test: slowly, jobs: 8 });
      expect(eight.result).toBe(one.result);
    }),
    seeded(3),
  ),
);
