import { expect, test } from "vitest";
import { scratch } from "../../support/cli.js";

const LINES = Array.from({ length: 40 }, (_, index) => `line ${index}\n`).join("");
const CALL = ["./test", "a.txt", "-j", "1", "--max-runs", "4"];

async function resumedAfter(edit: string) {
  const folder = scratch({ "a.txt": LINES, test: "#!/bin/sh\ngrep -q 'line 17' a.txt\n" });
  await folder.run(CALL);
  folder.write("a.reduced.txt", edit);
  const { stderr } = await folder.run([...CALL, "--resume"]);
  return { stderr, result: folder.read("a.reduced.txt"), aside: folder.read("a.reduced.1.txt") };
}

test("a resumed call goes on from a result that the user has made smaller", async () => {
  const { stderr, result } = await resumedAfter("line 17\n");
  expect(stderr).toContain("Going on from your edit");
  expect(result.trim()).toBe("line 17");
});

test("an edit that has lost the bug is set aside", async () => {
  const { stderr, result, aside } = await resumedAfter("line 18\n");
  expect(stderr).toContain("does not show the bug");
  expect([result.includes("line 17"), aside]).toEqual([true, "line 18\n"]);
});
