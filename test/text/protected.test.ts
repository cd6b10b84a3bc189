import { expect, test } from "vitest";
import { protectedSpans } from "../../src/text/protected.js";

const protectedIn = (text: string, before = "", after = "") => {
  const all = before + text + after;
  const file = { start: before.length, end: before.length + text.length };
  return protectedSpans(all, file).map(({ start, end }) => all.slice(start, end));
};

test("all is protected but the regions, however many", () => {
  expect(protectedIn("a\nDDBEGIN\nb\nDDEND\nc\nDDBEGIN\nd\nDDEND\ne\n")).toEqual([
    "a\nDDBEGIN\n",
    "\nDDEND\nc\nDDBEGIN\n",
    "\nDDEND\ne\n",
  ]);
});

test("a last DDBEGIN with no DDEND opens no region", () => {
  expect(protectedIn("DDBEGIN\nDDEND\nDDBEGIN\nd\n")).toEqual(["DDBEGIN\n", "DDEND\nDDBEGIN\nd\n"]);
});

test("markers in other files do not count", () => {
  expect(protectedIn("DDBEGIN\na\n", "DDBEGIN\n", "DDEND\n")).toEqual([]);
  expect(protectedIn("DDBEGIN\na\nDDEND\n", "DDEND\n", "b\n")).toEqual(["DDBEGIN\n", "\nDDEND\n"]);
});
