import { go } from "../go.js";
import { type FailedTest, type Runner, sectionsOf } from "./runner.js";

/** Go prints what a test logs just as it prints its errors. These words mark an error. */
const COMPLAINT = /\b(?:got|want(?:ed)?|(?:un)?expected|actual|error|fail\w*|mismatch|should|must)\b|!=/i;

/** Each entry counts as a failure of its own, as a table's rows do. Where none complains, the last is the likeliest. */
function failuresOf(name: string, log: string): FailedTest[] {
  const entries = log.split(/^ +\S+\.go:\d+: ?/m).slice(1);
  const complaints = entries.filter((entry) => COMPLAINT.test(entry));
  return (complaints.length > 0 ? complaints : entries.slice(-1)).map((message) => ({ name, message }));
}

/** With `-v`, a test's entries come as it runs, before its verdict. */
export const goTest: Runner = (text) => {
  const failed = Array.from(text.matchAll(/^ *--- FAIL: (\S+) \(/gm), ([, name = ""]) => name);
  if (failed.length === 0) return [];
  const logs = sectionsOf(text, /^ *(?:--- \w+:|=== (?:RUN|CONT|NAME)) +(\S+).*/gm, /\n(?=\S)/);
  const logged = logs.filter(({ name }) => failed.includes(name)).flatMap(({ name, body }) => failuresOf(name, body));
  const panic = go(text);
  return panic
    ? [...logged, { name: failed.at(-1) ?? "", message: panic.message, frames: panic.frames ?? [] }]
    : logged;
};
