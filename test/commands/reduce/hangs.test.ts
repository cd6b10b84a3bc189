import { expect, test } from "vitest";
import type { Candidate } from "../../../src/commands/reduce/candidate.js";
import { hastily } from "../../../src/commands/reduce/hangs.js";
import { drive } from "../../../src/engine/drive.js";
import { mapSearch } from "../../../src/search/compose.js";
import { ddmin } from "../../../src/search/ddmin.js";
import { sourceOf } from "../../../src/text/source.js";
import { scratch } from "../../support/cli.js";

const candidateOf = (text: string): Candidate => ({ sources: [sourceOf("a", Buffer.from(text), undefined)], argv: [] });
const textOf = ({ sources }: Candidate) => sources[0]?.text ?? "";

/** Reduces by letters. A text hangs if it has the letters `needed`, and in haste seems to if it has those that are `slow`. */
async function reduced(needed: string, slow: string) {
  const [results, waits]: [string[], string[]] = [[], []];
  const strategy = (from: Candidate) =>
    mapSearch(ddmin([...textOf(from)], "ddmin"), (kept) => candidateOf(kept.join("")));
  await drive(hastily(strategy)(candidateOf(`${"-".repeat(100)}x${"+".repeat(100)}y${"=".repeat(100)}`)), {
    jobs: () => 1,
    async judge({ candidate }) {
      const hangs = [...(candidate.haste ? slow : needed)].every((letter) => textOf(candidate).includes(letter));
      if (hangs && !candidate.haste) waits.push(textOf(candidate));
      return hangs ? "shows" : "gone";
    },
    onOutcome({ candidate, isProvisional }, outcome) {
      if (outcome === "shows" && !isProvisional) results.push(textOf(candidate));
    },
  });
  return { results, waits };
}

test("few candidates that hang are given the whole time, and only they become results", async () => {
  const { results, waits } = await reduced("xy", "xy");
  expect(results.at(-1)).toBe("xy");
  expect(results).toEqual(waits);
  expect(waits.length).toBeLessThanOrEqual(3);
});

test("a candidate that is only slow never becomes a result", async () => {
  const { results } = await reduced("xy", "x");
  expect(results.at(-1)).toBe("xy");
  expect(results.filter((text) => !/x.*y/.test(text))).toEqual([]);
});

test("a line that copies the project confirms a hang within the test's own time limit", async () => {
  const box = scratch({ "a.txt": "one\nloop\n", "run.sh": "#!/bin/sh\n! grep -q loop a.txt || sleep 50\n" });
  const { stdout, stderr } = await box.run(["a.txt", "--lang", "lines", "--timeout", "1", "--", "./run.sh"]);
  expect(box.read("a.reduced.txt")).toBe("loop\n");
  expect(stdout + stderr).toMatch(/Reproduce: .*cp -R/);
});
