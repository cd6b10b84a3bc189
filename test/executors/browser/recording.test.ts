import { expect, test } from "vitest";
import {
  addressesOf,
  movedTo,
  parseRecording,
  printRecording,
  stepInWords,
} from "../../../src/executors/browser/recording.js";
import { click, recordingOf } from "../../support/browsers.js";

const parsed = (...steps: object[]) => parseRecording(recordingOf(...steps), "r.json");

test.each([
  ["{", /r\.json: it is not JSON/],
  ["[]", /missing `title`/],
  ['{"title":"t"}', /missing `steps`/],
  [recordingOf(click("a"), { type: "drag" }), /step 2: its kind, "drag", is unknown/],
  [recordingOf({ type: "customStep", name: "x" }), /step 1: its kind, "customStep", is unknown/],
  [recordingOf({ type: "click" }), /step 1: .*selectors/],
])("names what is wrong with %s", (text, message) => {
  expect(() => parseRecording(text, "r.json")).toThrow(message);
});

test("reads what it writes, also with a byte order mark and CRLF", () => {
  const recording = parsed({ type: "navigate", url: "http://a.test/" }, click("#a"));
  expect(parseRecording(`\ufeff${printRecording(recording).replaceAll("\n", "\r\n")}`, "r.json")).toEqual(recording);
});

test("moves the page that is opened, and its neighbours, but no other address", () => {
  const urls = [
    "http://a.test/app/?q=/1#top",
    "http://a.test/app/#end",
    "http://a.test/app/b/c.html",
    "http://b.test/",
  ];
  const moved = movedTo(parsed(...urls.map((url) => ({ type: "navigate", url }))), "http://new.test/p.html");
  expect(addressesOf(moved)).toEqual([
    "http://new.test/p.html?q=/1#top",
    "http://new.test/p.html#end",
    "http://new.test/b/c.html",
    "http://b.test/",
  ]);
  expect(addressesOf(movedTo(parsed(click("a")), "http://new.test/"))).toEqual(["http://new.test/"]);
});

test("tells steps in words", () => {
  const { steps } = parsed(
    { ...click("#a"), selectors: [["#a"], ['aria/Save[role="button"]']], button: "secondary" },
    { type: "change", selectors: ["#name"], value: "Ada" },
    { type: "keyDown", key: "Enter" },
    { type: "scroll", y: 90 },
  );
  expect(steps.map(stepInWords)).toEqual([
    'Right-click "Save"',
    'Type "Ada" into #name',
    "Press the Enter key",
    "Scroll the page to 0, 90",
  ]);
});
