// What spares a search its runs.
import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { reduce } from "../../src/index.js";
import { prune } from "../../src/passes/prune.js";
import { priorOf } from "../../src/search/auto/model.js";
import { moveOf } from "../../src/search/auto/moves.js";
import { MoveQueue } from "../../src/search/auto/queue.js";
import { nextTurn, type Turn } from "../../src/search/auto/schedule.js";
import { strideFrom } from "../../src/search/auto/strides.js";
import { halve } from "../../src/search/halve.js";
import { loadDrafts } from "../../src/search/strategies.js";
import { PARSE_LIMITS } from "../../src/syntax/parse.js";
import { remove } from "../../src/text/edit.js";
import { sourceOf } from "../../src/text/source.js";

const upTo = (length: number) => Array.from({ length }, (_, index) => index);

test("halving with little patience stops after that many failures, however many tries hold between them", () => {
  let failures = 0;
  const follow = (search: ReturnType<typeof halve<number>>): undefined => {
    for (const step of search) {
      if (step.kind !== undefined) throw new Error("halving makes only attempts");
      if ([3, 40, 41, 60].every((item) => step.candidate.includes(item))) return void follow(step.ifShows());
      failures++;
    }
  };
  follow(halve(upTo(64), { pass: "", patience: 6 }));
  expect(failures).toBe(6);
});

test("a streak lets ever more cuts go together, and no two of them take the same text", async () => {
  const text = upTo(40)
    .map((n) => `function unused${n}() { ${"work(); ".repeat(10 + n)}}\n`)
    .join("");
  const sources = [sourceOf("a.js", Buffer.from(text), "js")];
  const draft = (await loadDrafts(sources, { strategy: "auto", keepNames: false }, GRAMMARS))(sources);
  const model = priorOf(draft);
  const cutsAfter = (streak: number) => {
    const queue = new MoveQueue(draft, model, GRAMMARS);
    const pass = { ...prune, chance: 0.95 };
    for (const node of draft.rootsOf("js")[0]?.children ?? [])
      queue.propose(moveOf({ edit: [remove(node)] }, pass, ""));
    const turn = nextTurn(queue, model) as Turn;
    return strideFrom({ turns: [turn], chance: turn.chance }, streak, queue, model, () => true);
  };
  expect([0, 3, 4, 5, 6].map((streak) => cutsAfter(streak).length)).toEqual([1, 1, 2, 4, 8]);
  expect(new Set(cutsAfter(6).map(({ turns }) => turns[0].move.edit[0]?.start)).size).toBe(8);
});

test("where many strings must stay, each costs few runs", async () => {
  const lines = upTo(320).map((n) => `var item${n} = make("tag${n};", ${n});\n`);
  const wanted = upTo(20).map((n) => `tag${16 * n + 5};`);
  const { result, runs } = await reduce(lines.join(""), {
    language: "js",
    test: (text) => wanted.every((tag) => text.includes(tag)),
  });
  expect(result.replace(/\s/g, "")).toBe(wanted.join(""));
  expect(runs).toBeLessThan(20 * wanted.length);
});

test("the modules of a bundle that is too large to parse are halved", async () => {
  const modules = upTo(400).map((n) => `((m${n}) => {\n${"f(1, 2);\n".repeat(PARSE_LIMITS.marks / 1000)}}),\n`);
  const input = `load([\n${modules.join("")}]);\n`;
  let largeRuns = 0;
  await reduce(input, {
    language: "js",
    test: (text) => {
      largeRuns += Number(text.length > input.length / 10);
      return text.includes("m277");
    },
  });
  expect(largeRuns).toBeLessThan(12);
});
