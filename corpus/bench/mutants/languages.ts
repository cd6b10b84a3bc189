// How a library of each language is read, called and run.
import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { runInNewContext } from "node:vm";
import { install, packagePath } from "../packages.js";
import type { Library } from "./libraries.js";

export interface Run {
  /** The last line of an exception, or nothing. */
  readonly error: string;
  /** What was printed, with the reports of probes. */
  readonly log: string;
}

export interface Language {
  readonly file: string;
  /** Installs a library, and gives the path of its file. */
  readonly pathOf: (library: Library) => Promise<string>;
  /** What is put after a library to print the value of a call, or to hold that to what was printed. */
  readonly script: (call: string) => string;
  readonly check: (call: string, printed: string) => string;
  readonly execute: (text: string, hasProbes: boolean) => Run;
}

/** No call here takes a tenth of this, unless it has probes. Python's time includes its start. */
const MILLISECONDS = { js: 120, python: 600 };
const PROBED_SLOWDOWN = 5;

const JS: Language = {
  file: "a.js",
  async pathOf({ name, version, file }) {
    await install({ npm: { [`${name}-${version}`]: `npm:${name}@${version}` } });
    return packagePath(`${name}-${version}`, file);
  },
  script: (call) => `var lib = module.exports;\nvar result = ${call};\nconsole.log(JSON.stringify(result));\n`,
  check: (call, printed) =>
    `var lib = module.exports;\nassert.equal(JSON.stringify(${call}), ${JSON.stringify(printed)});\n`,
  execute(text, hasProbes) {
    const [module, lines] = [{ exports: {} }, [] as unknown[]];
    const globals = { assert, module, exports: module.exports, console: { log: (line: unknown) => lines.push(line) } };
    const log = (): string => lines.flatMap((line) => (typeof line === "string" ? `${line}\n` : [])).join("");
    try {
      runInNewContext(text, globals, { timeout: MILLISECONDS.js * (hasProbes ? PROBED_SLOWDOWN : 1) });
      return { error: "", log: log() };
    } catch (error) {
      return { error: String(error), log: log() };
    }
  },
};

/** Runs its input as a module that is not the main one, since a library may then do something else. */
const PYTHON_RUNNER = `import sys
sys.excepthook = lambda kind, error, _: print(kind.__name__ + ":", ascii(str(error)))
module = sys.modules["lib"] = type(sys)("lib")
exec(sys.stdin.buffer.read(), vars(module))`;

const PYTHON: Language = {
  file: "a.py",
  async pathOf({ version, file }) {
    await install({ apt: [`python${version}`] });
    return `/usr/lib/python${version}/${file}`;
  },
  script: (call) => `result = ${call}\nprint(repr(result))\n`,
  check: (call, printed) => `assert (result := ${call}) == ${printed}, result\n`,
  execute(input, hasProbes) {
    const timeout = MILLISECONDS.python * (hasProbes ? PROBED_SLOWDOWN : 1);
    const options = { input, timeout, encoding: "utf8", env: { PYTHONHASHSEED: "0" }, maxBuffer: Infinity } as const;
    const { status, stdout, stderr } = spawnSync("/usr/bin/python3", ["-SB", "-c", PYTHON_RUNNER], options);
    const error = status === null ? "timed out" : (stdout.trim().split("\n").at(-1) as string);
    return { error: status === 0 ? "" : error.replace(/0x[\da-f]+/g, ""), log: stdout + stderr };
  },
};

export const LANGUAGES = { js: JS, python: PYTHON } as const;
