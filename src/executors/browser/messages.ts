// What a page throws and logs, as text that is the same from run to run.
import type { ConsoleMessage, JSHandle, Protocol } from "puppeteer-core";
import type { Kind } from "../../failures/page.js";

/** Firefox reports its own complaints, such as a refused request, along with exceptions, but without a name. */
const FIREFOX_EXCEPTION = /^(?:uncaught exception|\w+)(?::|$)/;
/** How Puppeteer writes an object that it has not looked into. */
const UNREAD_OBJECT = /JSHandle@(?:object|array)|\[object \w+\]/;

/** A stack's places change as the page is cut, so a message ends where its stack begins. */
const withoutStack = (message: string): string => message.replace(/\n.*(?::\d+:\d+|<anonymous>)\)?(?:\n[\s\S]*)?$/, "");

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

export function consoleKind(message: ConsoleMessage): Kind {
  // The browser's own lines, such as one for a missing image, have no arguments.
  if (message.args().length === 0) return "remark";
  return ["error", "assert"].includes(message.type()) ? "console" : "log";
}

const valueInWords = (value: JSHandle): Promise<string> =>
  value.evaluate((it) => (it instanceof Object && !(it instanceof Error) ? JSON.stringify(it) : String(it)));

/** A console message with its objects spelled out, where the page is still there to ask. */
export async function consoleText(message: ConsoleMessage): Promise<string> {
  const text = withoutStack(message.text());
  if (!UNREAD_OBJECT.test(text)) return text;
  return Promise.all(message.args().map(valueInWords)).then(
    (words) => words.join(" "),
    () => text,
  );
}
