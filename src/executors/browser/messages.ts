// What a page throws and logs, as text that is the same from run to run.
import type { ConsoleMessage, JSHandle, Protocol } from "puppeteer-core";
import { SPECIFIERS } from "../../../grammars/page/stacks.js";
import type { Kind } from "../../failures/page.js";

/** Firefox reports its own complaints, such as a refused request, along with exceptions, but without a name. */
const FIREFOX_EXCEPTION = /^(?:uncaught exception|\w+)(?::|$)/;
/** How Puppeteer writes an object that it has not looked into. */
const UNREAD_OBJECT = /JSHandle@(?:object|array)|\[object \w+\]/;
/** React ends a warning with the components around the fault, of which the plain elements have no place. */
const COMPONENT_STACK = /\n +at [\s\S]*/;

/** Svelte ends an exception with them, and React a mismatch with a tree of the elements around it. */
const COMPONENT_TREE = /\n+\tin [\s\S]*|\n\n[-+> ] +(?:\.\.\.\n|<[A-Za-z])[\s\S]*/;

/** A stack's places change as the page is cut, so a message ends where its stack begins. */
const withoutStack = (message: string): string =>
  message.replace(COMPONENT_TREE, "").replace(/\n.*(?::\d+:\d+|<anonymous>)\)?(?:\n[\s\S]*)?$/, "");

/** A thrown object that is no `Error`, by its first few plain properties. Puppeteer would call each one "Object". */
export function objectInWords(thrown: Protocol.Runtime.RemoteObject | undefined): string | undefined {
  if (!thrown?.preview || thrown.subtype === "error") return undefined;
  const plain = thrown.preview.properties.filter(({ type }) => type !== "object" && type !== "function");
  return `${thrown.className} { ${plain.map(({ name, value }) => `${name}: ${value}`).join(", ")} }`;
}

/** `object` is what `objectInWords` made of the same exception. */
export function thrownInWords(thrown: unknown, object: string | undefined, family: string): [Kind, string] {
  if (object !== undefined) return ["exception", object];
  if (!(thrown instanceof Error)) return ["exception", String(thrown)];
  if (family === "firefox") return [FIREFOX_EXCEPTION.test(thrown.message) ? "exception" : "remark", thrown.message];
  const text = thrown.name === "DOMException" ? thrown.message : String(thrown);
  // What another host's script throws comes only as the console's line.
  return ["exception", withoutStack(text.replace(/^Error: Uncaught /, ""))];
}

export const framesOf = (stack: string): string | undefined => stack.match(/(?<=^ +)at .*/gm)?.join("\n");

/** Where an error was logged. Puppeteer counts lines and columns from 0. */
export function consoleFrames(message: ConsoleMessage): string | undefined {
  if (consoleKind(message) !== "console") return undefined;
  const frames = message.stackTrace().filter(({ url }) => url);
  return frames
    .map(({ url, lineNumber = 0, columnNumber = 0 }) => `at ${url}:${lineNumber + 1}:${columnNumber + 1}`)
    .join("\n");
}

export function consoleKind(message: ConsoleMessage): Kind {
  // The browser's own lines, such as one for a missing image, have no arguments.
  if (message.args().length === 0) return "remark";
  return ["error", "assert"].includes(message.type()) ? "console" : "log";
}

/** A plain value is known without asking the page, which may have gone by now. */
async function valueInWords(value: JSHandle): Promise<string> {
  const [, plain] = /^JSHandle:(.*)/s.exec(String(value)) ?? [];
  return (
    plain ?? value.evaluate((it) => (it instanceof Object && !(it instanceof Error) ? JSON.stringify(it) : String(it)))
  );
}

/** The line that a console shows for these arguments. `%c` takes a style, which is no part of the text. */
function filledIn([format = "", ...values]: readonly string[]): string {
  const filled = format.replace(SPECIFIERS, (specifier) => {
    if (specifier === "%%") return "%";
    const value = values.shift();
    return value === undefined ? specifier : specifier === "%c" ? "" : value;
  });
  return [filled, ...values].join(" ");
}

/** A console message with its values filled in, and its objects spelled out where the page is still there to ask. */
export async function consoleText(message: ConsoleMessage): Promise<string> {
  const [text, values] = [message.text(), message.args()];
  const isFormatted = values.length > 1 && String(values[0]).search(SPECIFIERS) >= 0;
  if (!isFormatted && !UNREAD_OBJECT.test(withoutStack(text))) return withoutStack(text);
  const words = await Promise.all(values.map(valueInWords)).catch(() => [text]);
  return isFormatted ? withoutStack(filledIn(words).replace(COMPONENT_STACK, "")) : words.join(" ");
}
