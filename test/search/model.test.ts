import { expect, test } from "vitest";
import { afterFailures, afterSuccesses, estimate, priorOf, siblingsOf } from "../../src/search/auto/model.js";
import type { Move } from "../../src/search/auto/moves.js";
import type { Draft } from "../../src/syntax/draft.js";
import { draftOf, movesOf } from "../support/drafts.js";

const TEXT = "first(one, two); second(three); third(four, five); if (six) seven();";

/** The estimate of the edit that prunes just that text. */
function pruningOf(text: string, draft: Draft, model = priorOf(draft)) {
  const removed = ({ edit }: { edit: readonly { start: number; end: number }[] }) =>
    edit
      .map((span) => draft.textOf(span))
      .join("")
      .replace(/^[\s,]+|[\s,]+$/g, "");
  const move = movesOf(draft).find((each) => each.pass.name === "prune" && removed(each) === text);
  if (!move) throw new Error(`nothing prunes ${text}`);
  return estimate(move, draft, model);
}

test("before any run, a larger cut is less likely to keep the bug", async () => {
  const draft = await draftOf("js", TEXT);
  expect(pruningOf("third(four, five);", draft).chance).toBeLessThan(pruningOf("second(three);", draft).chance);
});

test("a failure makes the cuts that take its text unlikely, and those elsewhere no less likely", async () => {
  const draft = await draftOf("js", TEXT);
  const model = afterFailures(priorOf(draft), [[pruningOf("four", draft)]]);
  const ratio = (text: string) => pruningOf(text, draft, model).chance / pruningOf(text, draft).chance;
  expect(ratio("four")).toBeLessThan(0.05);
  expect(ratio("third(four, five);")).toBeLessThan(0.2);
  expect(ratio("second(three);")).toBeGreaterThan(0.8);
});

test("a failed edit gets some chance back once much of the other text has gone", async () => {
  const draft = await draftOf("js", TEXT);
  const failed = afterFailures(priorOf(draft), [[pruningOf("four", draft)]]);
  const held = pruningOf("if (six) seven();", draft, failed);
  const next = draft.next(draft.print(held.move.edit));
  const model = afterSuccesses(failed, [[held]], held.move.edit, next);
  expect(pruningOf("four", next, model).chance).toBeGreaterThan(pruningOf("four", draft, failed).chance);
});

test("one sibling's outcome outweighs the prior", async () => {
  const draft = await draftOf("js", TEXT);
  const [one, four] = [pruningOf("one", draft), pruningOf("four", draft)];
  expect(one.kin).toBe(four.kin);
  const next = draft.next(draft.print(one.move.edit));
  expect(siblingsOf(four, afterSuccesses(priorOf(draft), [[one]], one.move.edit, next)).chance).toBeGreaterThan(0.9);
  expect(siblingsOf(four, afterFailures(priorOf(draft), [[one]])).chance).toBeLessThan(0.1);
});

/** The estimate of the first edit of a pass that changes just that text. */
function editOn(text: string, pass: string, draft: Draft, model = priorOf(draft)) {
  const changed = ({ edit }: Move) =>
    edit
      .map((span) => draft.textOf(span))
      .join("")
      .replace(/\s/g, "");
  const move = movesOf(draft).find((each) => each.pass.name === pass && changed(each) === text);
  if (!move) throw new Error(`${pass} has no edit of ${text}`);
  return estimate(move, draft, model);
}

test("a word that cannot be renamed is unlikely to go by a cut of tokens, and as likely as before to be pruned", async () => {
  const draft = await draftOf("js", TEXT);
  const model = afterFailures(priorOf(draft), [[editOn("four", "shorten-names", draft)]]);
  const window = (given = priorOf(draft)) => editOn("four", "slide-windows", draft, given).chance;
  expect(window(model)).toBeLessThan(window() / 4);
  expect(pruningOf("four", draft, model).chance).toBe(pruningOf("four", draft).chance);
});

test("in a tiny draft, text that holds what could not be pruned gets a last try by pruning, and none by hoisting", async () => {
  const draft = await draftOf("js", TEXT);
  const model = afterFailures(priorOf(draft), [[pruningOf("five", draft)]]);
  expect(pruningOf("third(four, five);", draft, model).lastHope).toBeGreaterThan(0);
  expect(editOn("third(,five)", "hoist", draft).lastHope).toBeGreaterThan(0);
  expect(editOn("third(,five)", "hoist", draft, model).lastHope).toBe(0);

  const larger = await draftOf("js", `${TEXT} ${"long".repeat(30)};`);
  const marked = afterFailures(priorOf(larger), [[pruningOf("five", larger)]]);
  expect(editOn("third(,five)", "hoist", larger, marked).lastHope).toBeGreaterThan(0);
});
