// The script that runs before an instrumented page's own.
import { MARK } from "../../src/passes/probes.js";

/**
 * A script in which `write(text)` reports an event. Each console message is dear, so the events of one task go as one.
 * That holds for those of the run-time values' recorder too, which logs them.
 */
export const preloadOf = (body = ""): string => `{
  const [log, later, lines] = [console.log.bind(console), queueMicrotask.bind(globalThis), []];
  const send = (line) => lines.push(line) === 1 && later(() => log(lines.splice(0).join("\\n")));
  const write = (text) => send("${MARK}" + text);
  console.log = (...words) =>
    void (typeof words[0] === "string" && words[0].startsWith("${MARK}") ? send(words[0]) : log(...words));
  ${body}
}`;

export const isEvent = (message: string): boolean => message.startsWith(MARK);

/** What was given to `write`, in order. */
export const writtenIn = (events: string): string[] =>
  events.split("\n").flatMap((line) => (isEvent(line) ? line.slice(MARK.length) : []));

/** Defines `roots()`: the document, and each open shadow tree. */
export const ROOTS = `const roots = () => {
  const found = [document];
  for (const root of found) for (const { shadowRoot } of root.querySelectorAll("*")) if (shadowRoot) found.push(shadowRoot);
  return found;
};`;
