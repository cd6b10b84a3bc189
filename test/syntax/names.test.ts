import fc from "fast-check";
import { expect, test } from "vitest";
import { contains } from "../../src/text/spans.js";
import { draftOf } from "../support/drafts.js";

const name = fc.constantFrom("a", "b", "c", "d", "e");
const definition = fc.tuple(name, fc.array(name, { maxLength: 2 }));

test("a bulk removal spares just the parts that declare what the remaining text uses, however indirectly", async () => {
  const property = fc.asyncProperty(fc.array(fc.tuple(definition, fc.boolean())), async (lines) => {
    const text = lines.map(([[own, used]]) => `function ${own}() { [${used}] }\n`).join("");
    const { root, names } = await draftOf("js", text);
    const all = root.children[0].children[0]?.children ?? [];
    expect(all).toHaveLength(lines.length);
    const offered = all.filter((_, index) => lines[index][1]);

    let going = offered;
    const isNeeded = (part) =>
      names.bindings.some(
        ({ declarations, uses }) =>
          declarations.some(({ name, redundant }) => !redundant && contains(part, name)) &&
          uses.some((use) => !going.some((other) => contains(other, use))),
      );
    while (going.some(isNeeded)) going = going.filter((part) => !isNeeded(part));
    expect(names.dispensable(offered).map(({ start }) => start)).toEqual(going.map(({ start }) => start));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
