import { expect, test } from "vitest";
import { withSlice } from "../../src/report/slice.js";
import type { Summary } from "../../src/report/summary.js";

test("a bad value is shown with its visible characters, and the others stay escaped", () => {
  const value = String.raw`"\u003c/p> \u00e9 \u001b \u202e \\u0041"`;
  const origin = { file: "a.js", line: 1, text: "f()", value };
  const { details } = withSlice({} as Summary, { lines: [origin], origin, decisive: [] });
  expect(details?.[1]?.title).toBe(`The bad value, "</p> é ${String.raw`\u001b \u202e \\u0041`}", was made at`);
});
