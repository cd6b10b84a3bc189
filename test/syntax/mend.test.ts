import { expect, test } from "vitest";
import { bindNames } from "../../src/syntax/bind.js";
import { mend, patchesOf } from "../../src/syntax/mend.js";
import { resolveScopes } from "../../src/syntax/scopes.js";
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

const namesOf = ({ bindings }) =>
  bindings.map(({ name, kind, declarations, uses }) =>
    [
      `${kind} ${name}`,
      ...declarations.map(({ name, whole }) => `${name.start} in ${whole?.type} ${whole?.start}-${whole?.end}`),
      ...uses.map(({ start }) => start),
    ].join(),
  );

test.each([
  [
    "js",
    "var a = 1, b;\nfunction f(p) {\n  let a = p;\n  if (p) { var c = g(a); b.x = 2; }\n  h();\n  return () => a + c + b.x;\n}\nf(a);\n",
  ],
  [
    "c",
    "int a, b;\nstruct s { int x; } v;\nint z;\nint f(int p) { int a = p; { b = a + v.x; } return a; }\nint y;\nint main() { return f(a); }\n",
  ],
])("mended %s names are those that the same tree gives anew", async (language, code) => {
  // Only the trees of long texts are derived.
  const draft = await draftOf(language, `${code}/*${" ".repeat(4000)}*/\n`);
  const moves = movesOf(draft).filter(({ pass }) => pass.effect !== "cut");
  let spared = 0;
  for (const { edit: offered, pass } of moves) {
    const edit = keepApart(draft.text, offered);
    const next = draft.after(edit, draft.print(edit), pass.effect === "pruned");
    const [mended, anew] = [next.names, bindNames(next, undefined).names];
    expect(namesOf(mended), `${pass.name}: ${next.text.slice(0, 200)}`).toEqual(namesOf(anew));
    spared += Number(next.isDerived && patchesOf(draft.root, edit, draft.settings.languages) !== undefined);
  }
  expect(spared).toBeGreaterThan(50);
});

test("only the names in the statements that an edit touched are read again", async () => {
  const draft = await draftOf("js", Array.from({ length: 50 }, (_, index) => `f${index}(a);`).join("\n"));
  const met = [];
  const scoping = {
    opensScope: () => false,
    meet: (node, scope, binder) =>
      binder.use(scope, met[met.push(binder.text.slice(node.start, node.end)) - 1], "variable", node),
  };
  const resolution = resolveScopes([draft.root], draft.text, scoping);
  const at = draft.text.indexOf("f20");
  const edit = [{ start: at, end: at + 3, text: "g" }];
  const next = draft.next(draft.print(edit));
  met.length = 0;
  const touched = patchesOf(draft.root, edit, draft.settings.languages);
  const { bindings } = resolveScopes([next.root], next.text, scoping, { resolution, edit, ...touched });
  expect(met).toEqual(["f19", "a", "g", "a"]);
  expect(bindings.map(({ uses }) => uses.length)).toEqual([1, 50, ...Array(49).fill(1)]);
});
