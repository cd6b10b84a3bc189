import { expect, test } from "vitest";
import { choose, crashMessage, type Failure, type Kind, sameAs, seenAgain } from "../../src/failures/page.js";

const failure = (kind: Kind, message: string, more = {}): Failure => ({
  kind,
  message,
  delay: 0,
  printing: false,
  ...more,
});
const ANY = { kind: undefined, match: undefined };

test("keeps the gravest failure, unless the user chooses", () => {
  const seen = [
    failure("log", "hello"),
    failure("console", "bad"),
    failure("exception", "first"),
    failure("exception", "second"),
  ];
  expect(choose(seen, ANY)?.message).toBe("first");
  expect(choose(seen, { ...ANY, kind: "console" })?.message).toBe("bad");
  expect(choose(seen, { ...ANY, match: "^(hel|x)" })?.message).toBe("hello");
  expect(choose(seen, { ...ANY, kind: "print" })).toBeUndefined();
  expect(choose(seen.slice(0, 1), ANY)).toBeUndefined();
});

test("a failure is the same only with the same words, less those that change between two visits", () => {
  const first = failure("exception", "Error: no row 7 at 1712345");
  expect(sameAs({ kept: first, filter: ANY })(failure("exception", "Error: no row 8 at 1712345"))).toBe(false);
  const common = seenAgain(first, [failure("exception", "Error: no row 7 at 1712399", { delay: 80 })], ANY) as Failure;
  expect(common.delay).toBe(80);
  expect(sameAs({ kept: common, filter: ANY })(failure("exception", "Error: no row 7 at 1712400"))).toBe(true);
  expect(sameAs({ kept: common, filter: ANY })(failure("exception", "Error: no row 8 at 1712400"))).toBe(false);
  expect(sameAs({ kept: common, filter: ANY })({ ...first, printing: true })).toBe(false);
});

test.each([
  ["[1:1:0101/101010.1:FATAL:box.cc(12)] Check failed: IsLaidOut().", "Check failed: IsLaidOut().\nat box.cc:12"],
  ["[1:1:0101/101010.1:FATAL:box.cc(12)] NOTREACHED hit.", "NOTREACHED hit."],
  ["[77] Assertion failure: mFrame, at Frame.cpp:40", "Assertion failure: mFrame, at Frame.cpp\nat Frame.cpp:40"],
  ["==9==ERROR: AddressSanitizer: heap-use-after-free on address 0x60", "AddressSanitizer: heap-use-after-free"],
])("a crash is known by %s", (stderr, words) => {
  expect(crashMessage("the tab crashed", `noise\n${stderr}\n`)).toBe(`the tab crashed\n${words}`);
});
