import { describe, expect, test } from "vitest";
import { commonSignature, sameFailure, signatureOf } from "../../src/failures/signature.js";

/** A run on `input` that printed these. */
const run = (input: string, stderr: string, stdout = "") =>
  signatureOf({ status: 2, stdout, stderr } as never, { names: ["in.txt"], contents: () => [Buffer.from(input)] });

const GAVE_UP = "FATAL ERROR: the checker gave up\n";

describe("two failures differ by", () => {
  test("the steps by which a type checker explains one error", () => {
    const heading = "in.txt(1,1): error TS2415: Class 'A' incorrectly extends base class 'B'.\n";
    const step = (from, to) => `  Type '${from}' is not assignable to type '${to}'.\n`;
    const [generic, plain] = [step("B<T>", "B<R>") + step("T", "R"), step("T", "R")].map((steps) =>
      run("A B T R", heading + steps),
    );
    expect([sameFailure(generic, generic), sameFailure(generic, plain)]).toEqual([true, false]);
  });

  test.each([
    ["an indented line", (why) => [`${GAVE_UP}  while ${why}\n`]],
    ["a line after a gap", (why) => [`${GAVE_UP}\nIt was ${why}.\n`]],
    ["a line before", (why) => [`now ${why}\nlooking closer\n${GAVE_UP}`]],
    ["a second error", (why) => [`${GAVE_UP}error: ${why}\n`]],
    ["the only thing said, a warning", (why) => [`warning: ${why}\n`]],
    ["what it says besides warnings", (why) => ["warning: slow\n", `stopped ${why}\n`]],
    ["the other stream", (why) => [GAVE_UP, `now ${why}\n`]],
    ["what follows a common wording", (why) => [`Assertion failed: ok\n  while ${why}\n`]],
    ["what precedes npm's epilogue", (why) => [`stopped ${why}\nnpm error Lifecycle script failed with error:\n`]],
    ["what a tally sums up", (why) => [`stopped ${why}\n1 error\n`]],
  ])("%s", (_, output) => {
    const [first, second] = ["merging regions", "naming slots"].map((why) =>
      run("alpha", ...(output(why) as [string])),
    );
    expect([sameFailure(first, first), sameFailure(first, second)]).toEqual([true, false]);
  });

  test.each([
    ["a line that one lacks", "  while merging\n", ""],
    ["a cause that one lacks", "Caused by: SlotError: taken\n", ""],
    ["a line that one adds", "", "  while merging\n"],
    ["a place in the tool", "  raised at check.ml:12\n", "  raised at check.ml:40\n"],
    [
      "rustc's label",
      " --> in.txt:1:1\n  |  ^ expected `u8`, found `()`\n",
      " --> in.txt:1:1\n  |  ^ expected `u8`, found `&str`\n",
    ],
    ["an error's code", "  code 17\n", "  code 42\n"],
    ["the order of words", "  wanted list, met tuple\n", "  wanted tuple, met list\n"],
  ])("%s", (_, first, second) =>
    expect(sameFailure(run("a", GAVE_UP + first), run("a", GAVE_UP + second))).toBe(false),
  );

  test("a sentence whose words a large input happens to have", () => {
    const input = "slots, regions; naming or merging, a while";
    const [first, second] = ["merging regions", "naming slots"].map((why) => run(input, `${GAVE_UP}  while ${why}\n`));
    expect(sameFailure(first, second)).toBe(false);
  });
});

test.each([
  ["the input's words", `${GAVE_UP}  near: one alpha two\n`, `${GAVE_UP}  near: alpha\n`],
  ["places", `${GAVE_UP}  at in.txt:2:7\n`, `${GAVE_UP}  at in.txt:1:1\n`],
  ["counts and times", `${GAVE_UP}  after 3 entries, 1.5s\n2 items skipped\n`, `${GAVE_UP}  after 1 entry, 12ms\n`],
  ["progress", `reading one\nunrolling loops\nreading alpha\n${GAVE_UP}`, `reading alpha\n${GAVE_UP}`],
  ["progress after it", `reading alpha\n${GAVE_UP}reading two\nlinking...\n`, `reading alpha\n${GAVE_UP}`],
  ["warnings", `warning: unused\n  remove it\n${GAVE_UP}`, `warning: empty\n${GAVE_UP}WARN no end\n`],
  ["later errors", `${GAVE_UP}error: lost\n  far away\n2 errors, 1 warning\n`, `${GAVE_UP}1 error\n`],
  ["a linter's other findings", "in.txt:2:1: odd\nin.txt:3:1: long\nfix these\n", "in.txt:1:1: odd\n"],
])("a failure stays the same through %s", (_, before, after) => {
  expect(sameFailure(run("one\nalpha\ntwo", before), run("alpha", after))).toBe(true);
});

test("what differs between two runs is free, and the rest of its line is not", () => {
  const of = (id: string, why = "merging") => run("a", `session ${id}\n${GAVE_UP}  worker ${id} ${id}x was ${why}\n`);
  const common = commonSignature(of("brave"), of("calm"));
  expect([sameFailure(common, of("eager")), sameFailure(common, of("eager", "naming"))]).toEqual([true, false]);
});

test("the user's own assertion keeps its values", () => {
  const of = (values: string) =>
    run("", `AssertionError: Expected equal:\n\n${values}\n\n    at f (/work/in.txt:1:1)\n`);
  expect(sameFailure(of("4 !== 7"), of("0 !== 1"))).toBe(false);
});
