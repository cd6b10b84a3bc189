import fc from "fast-check";
import { expect, test } from "vitest";
import { compose, editOf, moverOf, print } from "../../src/text/edit.js";

const TEXT = "0123456789abcdefghij";
const SEEDED = { seed: 12, numRuns: 2000 };

const splices = fc.array(fc.tuple(fc.nat(), fc.nat(5), fc.stringMatching(/^[A-Z]{0,4}$/)), { maxLength: 5 });
const editIn = (text, drawn) =>
  editOf(
    drawn.map(([at, length, written]) => {
      const start = at % (text.length + 1);
      return { start, end: Math.min(text.length, start + length), text: written };
    }),
  );

test("edits that are composed do what they do one after another", () => {
  fc.assert(
    fc.property(fc.array(splices, { minLength: 2, maxLength: 4 }), (drawn) => {
      let [text, all] = [TEXT, []];
      for (const each of drawn) {
        const edit = editIn(text, each);
        [text, all] = [print(text, edit), compose(all, edit)];
      }
      expect(print(TEXT, all)).toBe(text);
      expect(all.every((splice, index) => splice.start >= (all[index - 1]?.end ?? 0))).toBe(true);
    }),
    SEEDED,
  );
});

test("a position follows its character through an edit, and is empty once that has gone", () => {
  fc.assert(
    fc.property(splices, (drawn) => {
      const edit = editIn(TEXT, drawn);
      const [after, move] = [print(TEXT, edit), moverOf(edit)];
      for (const [start, character] of [...TEXT].entries()) {
        const moved = move({ start, end: start + 1 });
        if (after.includes(character)) expect(after.slice(moved.start, moved.end)).toContain(character);
        else expect(after.slice(moved.start, moved.end)).toMatch(/^[A-Z]*$/);
      }
    }),
    SEEDED,
  );
});
