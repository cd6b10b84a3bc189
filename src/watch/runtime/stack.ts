import { isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import type { Place } from "../instrument/sites.js";

export interface Frame extends Place {
  /** Empty at the top level and in an anonymous function. */
  readonly name: string;
}

export const OWN_URL = new URL("../", import.meta.url).href;
const OWN_FOLDER = fileURLToPath(OWN_URL);
const START_FOLDER = process.cwd();
/** Room for the frames of the probes too, which are left out. */
const DEPTH = 40;

/** For a file that was transformed before it was watched: the written line of a place in the running code. */
export const movedLines = new Map<string, (line: number, column: number) => number>();

const pathOf = (location: string): string => (location.startsWith("file:") ? fileURLToPath(location) : location);

/** `file:line`, with the path from the folder in which the command started, if the file lies below it. */
export function spell({ file, line }: Place): string {
  return `${shortPath(file)}:${line}`;
}

export function shortPath(file: string): string {
  const short = relative(START_FOLDER, file);
  return short.startsWith("..") || !isAbsolute(file) ? file : short;
}

function callSites(): NodeJS.CallSite[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  Error.stackTraceLimit = DEPTH;
  try {
    return new Error().stack as unknown as NodeJS.CallSite[];
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The running frames of the program and the rules, innermost first. */
export function userFrames(): Frame[] {
  return callSites().flatMap((site) => {
    const file = pathOf(site.getFileName() ?? "");
    if (!isAbsolute(file) || file.startsWith(OWN_FOLDER)) return [];
    const name = site.getFunctionName() ?? "";
    const [running, column] = [site.getLineNumber() ?? 0, (site.getColumnNumber() ?? 1) - 1];
    return {
      file,
      line: movedLines.get(file)?.(running, column) ?? running,
      name: site.isConstructor() ? `new ${name}` : name,
    };
  });
}

export const callerPlace = (): Place => userFrames()[0] ?? { file: "(Node.js)", line: 0 };

/** Gives an error that arose in a probe the stack of the probe's caller, as the probe's own frames can fill it. */
export function blameCaller(error: unknown): unknown {
  if (!(error instanceof TypeError) || !/^ +at .*[/\\].*/m.exec(String(error.stack))?.[0].includes(OWN_URL))
    return error;
  const frames = callSites().filter((site) => !site.getFileName()?.startsWith(OWN_URL));
  error.stack = [error, ...frames.slice(0, Error.stackTraceLimit)].join("\n    at ");
  return error;
}
