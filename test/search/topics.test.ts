import { expect, test } from "vitest";
import { question, topicOf } from "../../src/search/topics.js";

const SIZES = topicOf<readonly number[]>("sizes");

test.each([[[1, 2]], [[]], [undefined]])("a search is handed the answer %j as it was written", (answer) => {
  const heard: unknown[] = [];
  const step = question(SIZES, "a", (sizes) => {
    heard.push(sizes);
    return [];
  });
  step.ifAnswered(SIZES.write(answer));
  expect([step.topic, heard]).toEqual(["sizes", [answer]]);
});

test("a page that answers null has learned nothing", () => {
  expect(SIZES.read("null")).toBeUndefined();
});
