import { expect, test } from "vitest";
import { GRAMMARS } from "../../grammars/index.js";
import { priorOf } from "../../src/search/auto/model.js";
import { MoveQueue } from "../../src/search/auto/queue.js";
import { Draft } from "../../src/syntax/draft.js";
import { loadGrammars } from "../../src/syntax/parse.js";
import { sourceOf } from "../../src/text/source.js";
import { printed, squeezed } from "../support/drafts.js";
import { LUA } from "../support/lua.js";

const sourcesOf = (language: string, text = "") => [sourceOf("input", Buffer.from(text), language)];

test.each(GRAMMARS.filter(({ roles }) => roles))(
  "the parser of $name has the nodes that its roles name",
  async ({ name }) => {
    expect((await loadGrammars(sourcesOf(name), GRAMMARS)).has(name)).toBe(true);
  },
);

test("a misspelt node type is refused when its parser loads", async () => {
  const misspelt = { ...LUA, name: "misspelt", roles: { call: "function_cal" } };
  await expect(loadGrammars(sourcesOf("misspelt"), [misspelt])).rejects.toThrow('no node "function_cal"');
});

test.each([
  ["inline-functions", "function f(a) return a + 1 end\nprint(f(2) * 3)", "print((2+1)*3)"],
  ["inline-variables", "local a = b + 1\nprint(a)", "print(b+1)"],
  ["drop-parameters", "function f(a, b) return b end\nprint(f(1, 2))", "function f(b)return b end print(f(2))"],
  ["drop-with-uses", "local a = g()\nprint(a.b)", "print(0)"],
  ["empty-functions", "function f() g() end\nfunction g() f() end", "function f()end function g()end"],
])("a table gives Lua %s", async (pass, text, expected) => {
  const sources = sourcesOf("lua", text);
  const draft = new Draft(sources, { languages: await loadGrammars(sources, [LUA]), keepNames: false, keepFiles: [] });
  const queue = new MoveQueue(draft, priorOf(draft), [LUA]).open();
  const outputs = [];
  for (let move = queue.next(); move; move = queue.next())
    if (move.pass.name === pass) outputs.push(squeezed(printed(draft, move.edit)));
  expect(outputs).toContain(expected);
});
