// A failed test is known by its name and by what it says.
import { assertionLines, isAssertion } from "./assertion.js";
import { findingOf, OVERFLOW, SYNTAX_ERROR } from "./crash.js";
import type { Finding } from "./finding.js";
import { cargoTest } from "./formats/runners/cargo.js";
import { goTest } from "./formats/runners/go.js";
import { jest, mocha, nodeTest, vitest } from "./formats/runners/javascript.js";
import { pytest, unittest } from "./formats/runners/python.js";
import type { FailedTest, Runner } from "./formats/runners/runner.js";
import { withoutPlaces } from "./normalize.js";
import { shortLines } from "./own-words.js";
import { type Ownership, toolFrames } from "./ownership.js";

export const FAILED_TEST = "failed test";
const RUNNERS: readonly Runner[] = [jest, vitest, mocha, nodeTest, pytest, unittest, goTest, cargoTest];
/** A candidate that fails more tests than this is broken all over. */
const MOST_TESTS = 50;

/** Packages whose work is to throw where a test does not find what it expects. */
const CHECKING_PACKAGE =
  /\bnode_modules\/(?:@testing-library|@vue\/test-utils|enzyme|supertest|sinon|nock|testdouble|chai[\w-]*|should)\//;
/** Such a package has these only by a fault of its own, or of its call. */
const FAULT = /^(?:Type|Reference|Range)Error\b/;

function testFinding(test: FailedTest, ownership: Ownership): Finding {
  const name = withoutPlaces(test.name, ownership.names);
  const [message = "", ...rest] = test.message.trim().split("\n");
  // What the user's own code throws is as much a verdict as an assertion. A parser's places follow the data.
  const [top] = toolFrames(test.frames ?? [], ownership);
  const isOwn = !top && !SYNTAX_ERROR.test(message) && !OVERFLOW.test(message);
  const isCheck = isAssertion(message) || (CHECKING_PACKAGE.test(top?.file ?? "") && !FAULT.test(message));
  if (isOwn || isCheck)
    return {
      form: FAILED_TEST,
      lines: [...assertionLines(test.message, ownership.names), `in "${name}"`],
      isCrash: false,
      raised: isCheck ? "assertion" : "exception",
    };
  const report = { form: FAILED_TEST, index: 0, message, more: rest.join("\n"), frames: test.frames ?? [] };
  const finding = findingOf({ ...report, isException: true, quotesInput: true }, ownership);
  return { ...finding, lines: [...finding.lines, `in "${name}"`] };
}

/** The first test that a runner's output reports as failed, with the others. */
export function failedTestIn(output: string, ownership: Ownership): Finding | undefined {
  const text = shortLines(output);
  const tests = RUNNERS.flatMap((runner) => runner(text)).slice(0, MOST_TESTS);
  const [first, ...others] = tests.map((test) => testFinding(test, ownership));
  return first && { ...first, ...(others.length > 0 && { others }) };
}
