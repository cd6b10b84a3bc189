import { expect, test } from "vitest";
import { cutArguments } from "../../../src/commands/args/cut.js";
import { finish } from "../support.js";

async function cut(line: string, fails: (line: string) => boolean) {
  const search = cutArguments(line.split(" "), (word) => word === "{}");
  const { shows } = await finish(search, (words) => (fails(words.join(" ")) ? "shows" : "gone"));
  return shows?.join(" ") ?? line;
}

test("an option goes with its value, even one that looks like an option", async () => {
  const isWellFormed = (line: string) => /^cc( -o out| -Xlinker -s| -D N| -[abc]| \{\})*$/.test(line);
  expect(
    await cut("cc -a -o out -Xlinker -s -D N -b {} -c", (line) => isWellFormed(line) && line.includes("-D N")),
  ).toBe("cc -D N {}");
});

test("a word after an option need not be its value", async () => {
  expect(await cut("cc -a -b in.c -c other.c", (line) => /in\.c.*-c/.test(line))).toBe("cc in.c -c");
});

test("of equal words one can stay, and so can none", async () => {
  expect(await cut("cc -v -v -v", (line) => line.includes("-v"))).toBe("cc -v");
  expect(await cut("cc -v -v -v", () => true)).toBe("cc");
});
