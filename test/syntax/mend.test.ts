import { expect, test } from "vitest";
import { mend } from "../../src/syntax/mend.js";
import { findAll } from "../../src/syntax/tree.js";
import { keepApart } from "../../src/text/order.js";
import { draftOf, movesOf } from "../support/drafts.js";

const shapeOf = (root) =>
  findAll(root, () => true).map(({ type, start, end, parent }) => `${type} ${start}-${end} in ${parent?.type}`);

test.each([
  [
    "js",
    "var a = 1, b;\nlog(0);\nfunction f(p) {\n  if (p) { g(a); b = 2; h(); } else k();\n  let c = p + 1;\n  return () => { use(c); };\n}\nf(a);\nend();\nlast();\n",
  ],
  [
    "c",
    "int a, b;\nint z;\nstatic int f(int p) { int c = p + 1; if (c) { a = c; b = 2; z++; } return c; }\nint y;\nint main() { f(a); return b; }\nint x;\n",
  ],
])("a mended %s tree is the one that the parser gives", async (language, text) => {
  const draft = await draftOf(language, text);
  let mended = 0;
  for (const { edit: offered, pass } of movesOf(draft).filter((move) => move.pass.effect !== "cut")) {
    const edit = keepApart(draft.text, offered);
    const next = draft.next(draft.print(edit));
    const tree = next.faults === 0 && mend(draft.root, edit, next.text, draft.settings.languages);
    if (!tree) continue;
    mended++;
    expect(shapeOf(tree), `${pass.name}: ${next.text}`).toEqual(shapeOf(next.root));
  }
  expect(mended).toBeGreaterThan(50);
});
