// jest, vitest, mocha and `node --test`.
import { framesBy } from "../../frames.js";
import { javascriptFrames } from "../javascript.js";
import { type FailedTest, leafOf, type Runner, sectionsOf } from "./runner.js";

/** Where a message gives way to quoted source or a stack. */
const MESSAGE_END = /^ *(?:>? *\d+ ?\||at .*(?:\)|:\d+)(?: \{)?$|❯ )/m;

const thrownIn = (name: string, body: string): FailedTest => ({
  name,
  message: body.split(MESSAGE_END, 1)[0] ?? "",
  frames: javascriptFrames(body),
});

/** For a file that cannot be parsed, jest gives a page of advice before the error. */
const JEST_ADVICE = /^ *Jest encountered an unexpected token[\s\S]*?^ +Details:$/m;

export const jest: Runner = (text) =>
  sectionsOf(/^Test Suites: /m.test(text) ? text : "", /^ {2}● (.+)$/gm, /^(?:PASS|FAIL|Test Suites:) /m)
    .filter(({ name }) => name !== "Console")
    .map(({ name, body }) => thrownIn(leafOf(name, " › "), body.replace(JEST_ADVICE, "")));

const VITEST_FRAME = /^ ❯ (?:(?<name>.*) )?(?<file>\S+?):(?<position>\d+:\d+)$/gm;

/** Tests that fail alike are listed together, above one error. */
export const vitest: Runner = (text) =>
  sectionsOf(/⎯ Failed (?:Tests|Suites) /.test(text) ? text : "", /^( FAIL {2}.+(?:\n FAIL {2}.+)*)/gm, /^⎯/m).flatMap(
    ({ name: names, body }) =>
      names.split("\n").map((name) => ({
        ...thrownIn(leafOf(name.replace(" FAIL ", ""), " > "), body),
        frames: framesBy(VITEST_FRAME, body),
      })),
  );

/** A heading has a line for each suite, and ends in the test's name with a colon. */
export const mocha: Runner = (text) =>
  sectionsOf(
    text.split(/^ {2}\d+ failing$/m)[1] ?? "",
    /^ {2}\d+\) (?:\S.*\n {5,}){0,20}?(\S.*):$/gm,
    /^ +Caused by: /m,
  ).map(({ name, body }) => thrownIn(name, body));

/** A field of a TAP report: its value on the line, or in a block under it. */
function fieldOf(report: string, name: string): string {
  const [, , value = "", block = ""] = new RegExp(`^( +)${name}: (.*)((?:\\n\\1 .*)*)`, "m").exec(report) ?? [];
  return /^[|>]/.test(value) ? block : value.replace(/^(['"`])(.*)\1$/, "$2");
}

/** A suite fails by its tests, and a file by its process, whose own output says why. */
const nodeTap: Runner = (text) =>
  sectionsOf(text, /^ *not ok \d+ - (?!.* # TODO)(.*)\n(?= +---$)/gm, /^ +\.\.\.$/m)
    .filter(({ body }) => /^(?!subtestsFailed|cancelledByParent)./.test(fieldOf(body, "failureType")))
    .filter(({ body }) => fieldOf(body, "exitCode") === "")
    .map(({ name, body }) => ({
      name,
      message: `${fieldOf(body, "name") || "Error"}: ${fieldOf(body, "error").trimStart()}`,
      frames: javascriptFrames(fieldOf(body, "stack").replace(/^ +/gm, " at ")),
    }));

const nodeSpec: Runner = (text) =>
  sectionsOf(text.split(/^✖ failing tests:$/m)[1] ?? "", /^✖ (.*?)(?: \([\d.]+ms\))?$/gm, /^test at /m)
    .filter(({ body }) => body.trim() !== "'test failed'")
    .map(({ name, body }) => thrownIn(name, body));

export const nodeTest: Runner = (text) => [...nodeTap(text), ...nodeSpec(text)];
