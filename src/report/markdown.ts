// The part of a report that is pasted into a bug tracker.
import { extname } from "node:path";
import { portableLine, portablePath, withoutLocalFolders } from "./local-paths.js";
import { maskNotice } from "./mask.js";
import { type Account, confirmation, type Shown } from "./summary.js";
import { clipped, oneLine } from "./text.js";

/** At least so many backticks, and more than any run of them in the content. */
const backticksAround = (content: string, least: number): string =>
  "`".repeat((content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), least));

/** A name as code, in which a tracker finds no markup, link or mention. */
function inlineCode(name: string): string {
  const [ticks, pad] = [backticksAround(name, 1), name.includes("`") ? " " : ""];
  return `${ticks}${pad}${oneLine(name)}${pad}${ticks}`;
}

export function fenced(content: string, language = ""): string {
  const fence = backticksAround(content, 3);
  return `${fence}${language}\n${clipped(content).trimEnd()}\n${fence}`;
}

/** The reader saves a file under its label, so that has to be its name in the line that reproduces the bug. */
export function labelOf({ path, savedAs }: Shown, { result = [], reproduce, output = "" }: Account): string {
  const isOutput = result.length === 1 && extname(output) === extname(path) && reproduce?.includes(output);
  return portablePath(savedAs ?? (isOutput ? output : path));
}

export function markdown(account: Account): string {
  const { result = [], reproduce, failure, steps, stack, details = [], tools = [] } = account;
  const file = (shown: Shown): string =>
    `${inlineCode(labelOf(shown, account))}:\n\n${fenced(shown.text, /\.(\w+)$/.exec(shown.path)?.[1]?.toLowerCase())}`;
  const body = [
    ...(failure ? [`The failure, as the original input shows it:\n\n${fenced(withoutLocalFolders(failure))}`] : []),
    ...result.map(file),
    ...(steps ? [`The steps:\n\n${fenced(steps)}`] : []),
    ...(reproduce ? [`To reproduce:\n\n${fenced(portableLine(reproduce), "sh")}`] : []),
    ...(stack ? [`The original's stack:\n\n${fenced(withoutLocalFolders(stack))}`] : []),
    ...details.map(({ title, text }) => `${title}:\n\n${fenced(withoutLocalFolders(text))}`),
    `Versions:\n\n${tools.map((tool) => `- ${inlineCode(tool)}`).join("\n")}`,
    confirmation(account),
  ].join("\n\n");
  return [body, ...maskNotice(body)].join("\n\n");
}
