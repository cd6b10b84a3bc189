import fc from "fast-check";
import { expect, test } from "vitest";
import { survivedIn } from "../../src/report/lineage.js";
import { print } from "../../src/text/edit.js";
import { sourceOf } from "../../src/text/source.js";

const file = (text) => sourceOf("a", Buffer.from(text), undefined);
const after = (text, history) => ({ ...file(history.reduce((now, edit) => print(now, edit), text)), history });

test("after deletions, exactly the characters that are left are marked", () => {
  const law = (text, cuts) => {
    let places = Array.from(text, (_, index) => index);
    const history = cuts.map(([at, length]) => {
      const start = at % (places.length + 1);
      const end = Math.min(start + length, places.length);
      places = places.toSpliced(start, end - start);
      return [{ start, end, text: "" }];
    });
    const spans = survivedIn(file(text), after(text, history)) ?? [];
    expect(spans.flatMap(([start, end]) => Array.from({ length: end - start }, (_, i) => start + i))).toEqual(places);
  };
  const texts = fc.string({ unit: fc.constantFrom("a", "(", ";"), minLength: 1, maxLength: 40 });
  fc.assert(fc.property(texts, fc.array(fc.tuple(fc.nat(), fc.nat(4))), law), { seed: 1 });
});

test("a macro's body is marked where it was defined", () => {
  const text = "#define M sizeof(x)\nM;";
  const history = [[{ start: 20, end: 21, text: "sizeof(x)" }], [{ start: 0, end: 20, text: "" }]];
  expect(survivedIn(file(text), after(text, history))?.map((span) => text.slice(...span))).toEqual(["sizeof(x)", ";"]);
});

test("a history that does not lead to the result is not believed", () => {
  expect(survivedIn(file("abc"), { ...file("c"), history: [[{ start: 0, end: 1, text: "" }]] })).toBeUndefined();
});
