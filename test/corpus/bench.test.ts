import { accessSync, constants } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
// The benchmark finds the recipes and the command from its place in dist/.
import { allCases, pickCases } from "../../dist/corpus/bench/cases.js";
import { compare, geometricMean } from "../../dist/corpus/bench/compare.js";
import { measure, sizeOf, tally } from "../../dist/corpus/bench/measure.js";

describe("recipes", () => {
  test.each(allCases())("$name is complete, and pins its npm packages", (recipe) => {
    for (const script of ["make-input", "test"]) accessSync(join(recipe.folder, script), constants.X_OK);
    expect(recipe).toMatchObject({
      file: expect.stringMatching(recipe.isFolder ? /^project$/ : /^input\.\w+$/i),
      bug: expect.any(String),
      source: expect.any(String),
      trigger: expect.stringMatching(/^(natural|planted)$/),
    });
    for (const [alias, spec] of Object.entries(recipe.npm ?? {})) {
      expect(spec).toBe(`npm:${alias.replace(/-(\d+\.\d+\.\d+)$/, "@$1")}`);
    }
    for (const { size } of Object.values(recipe.recorded.peers)) {
      expect(size).toBeGreaterThanOrEqual(recipe.recorded.smallestKnown);
    }
  });

  test("a language picks no held-out case", () => {
    expect(pickCases(["c", "js", "html"])).toEqual(pickCases(["tuned"]));
    expect(new Set(pickCases(["held-out"]).map(({ heldOut }) => heldOut))).toEqual(new Set([true]));
  });

  test("the C++ cases run only when they are asked for", () => {
    const kinds = (...words) => new Set(pickCases(words).map(({ language, heldOut }) => `${language} ${heldOut}`));
    expect(kinds("cpp")).toEqual(new Set(["cpp false"]));
    expect(kinds("held-out-cpp")).toEqual(new Set(["cpp true"]));
    expect(pickCases(["tuned", "held-out"]).map(({ language }) => language)).not.toContain("cpp");
  });

  test("an unknown name is refused", () => {
    expect(() => pickCases(["c", "cobol"])).toThrow('There is no case "cobol"');
  });
});

describe("comparing", () => {
  const against = (peers) => compare({ size: 20, runs: 100 }, { inputSize: 9000, smallestKnown: 10, peers });

  test("the best peer is the smallest, then the quickest", () => {
    const peers = { quick: { size: 50, runs: 10 }, slow: { size: 40, runs: 900 }, best: { size: 40, runs: 400 } };
    expect(against(peers)).toMatchObject({ best: { name: "best" }, size: 0.5, runs: 0.25, known: 2 });
  });

  test("a case with no peer has only the ratio to the smallest known size", () => {
    expect(against({})).toEqual({ known: 2 });
  });

  test("a capped peer's size gives no ratio", () => {
    expect(against({ only: { size: 40, runs: 400, capped: true } })).toMatchObject({ size: undefined, runs: 0.25 });
    expect(geometricMean([2, undefined, 8])).toBeCloseTo(4);
    expect(geometricMean([undefined])).toBeUndefined();
  });
});

describe("measuring", () => {
  const job = {
    file: "input.txt",
    input: Buffer.from("a bug\n"),
    test: 'cat input.txt >>"$NOTES"; grep bug input.txt',
  };
  const reducer = (script: string, limit?: number) => measure("sh", ["-c", script, "sh"], job, limit);

  test("counts the runs, and tests the result afresh", async () => {
    const run = await reducer('"$1"; echo "b u" >"$2"; "$1"; true');
    expect(run).toMatchObject({ runs: 2, notes: ["a bug", "b u"], showsBug: false, capped: false });
    expect(sizeOf(run.result)).toBe(2);
  });

  test("marks a reducer that is stopped, and refuses one that fails", async () => {
    expect(await reducer("exec sleep 600", 0.1)).toMatchObject({ capped: true, showsBug: true });
    await expect(reducer("echo broken >&2; exit 4")).rejects.toThrow(/exit code 4.*broken/s);
  });

  test("a killed run counts, and its time is the test's", () => {
    expect(tally(["start 1.0", "end 1,5", "start 2.0", "start 7.0", "end 8.0"])).toEqual({ runs: 3, testSeconds: 6.5 });
  });
});
