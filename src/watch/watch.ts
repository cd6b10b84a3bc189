import { accessSync, constants, realpathSync, statSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { reasonOf, UserError } from "../report/errors.js";
import { say } from "../report/text.js";
import type { Analyses } from "./instrument/relevance.js";
import { PROBES } from "./instrument/sites.js";
import { interceptModules } from "./load/intercept.js";
import { EVERY_PACKAGE, Loader, packageOf, warn } from "./load/loader.js";
import { Closures } from "./query/closures.js";
import { Advisor } from "./rules/advisor.js";
import { audit } from "./rules/audit.js";
import { Engine } from "./rules/engine.js";
import { describeError, Reporter } from "./rules/reporter.js";
import { showOriginals, watchBuiltIns } from "./runtime/builtins.js";
import { Monitor } from "./runtime/monitor.js";
import { Probes } from "./runtime/probes.js";
import { shortPath, spell } from "./runtime/stack.js";

export interface WatchOptions {
  /** The packages in node_modules to watch. */
  readonly include: readonly string[];
  readonly analyses: Analyses;
  readonly maxReports: number;
  readonly stats: boolean;
  /** Leaves out the warnings that a rule could not have fired. */
  readonly quiet?: boolean;
}

/** Loads the rules, and then runs the program in this process, as Node would. */
export async function watch(
  rules: string,
  program: string,
  args: readonly string[],
  options: WatchOptions,
): Promise<void> {
  if (PROBES in globalThis) throw new UserError("this process is already watched, through --import coppice/watch");
  const programFile = findProgram(program);
  await watchModules(rules, options, programFile);
  process.argv = [process.execPath, resolve(program), ...args];
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners("error");
  // From a fresh stack, so that what the program throws is uncaught, and its ticks run before its promises.
  setImmediate(() => Module.runMain());
}

/** Loads the rules, and watches the modules that this process loads from then on. */
export async function watchModules(rules: string, options: WatchOptions, programFile = ""): Promise<void> {
  const rulesFile = findRules(rules);
  const [monitor, closures, reporter] = [new Monitor(), new Closures(), new Reporter(options.maxReports)];
  const engine = new Engine(monitor, closures, reporter);
  const advisor = new Advisor(engine.book.advice, monitor, ({ when, definedAt }, error) =>
    reporter.fail(`the code of ${when}() at ${spell(definedAt)} failed`, error),
  );
  const ownPackages = [rulesFile, programFile].flatMap((file) => packageOf(file) ?? []);
  const loader = new Loader(monitor, closures, [...options.include, ...ownPackages]);

  // Fixed and hidden: V8 can then fold it into the code that uses it, and the program does not come across it.
  Object.defineProperty(globalThis, PROBES, { value: new Probes(monitor, advisor, closures) });
  watchBuiltIns(monitor);
  showOriginals((code) => loader.originalOf(code));
  interceptModules((loading) => loader.rewrite(loading));

  await loadRules(rulesFile, engine.vocabulary(), loader);
  atExit(() => {
    const isWhole = !reporter.hasFailed && !reporter.hasStopped && engine.book.isClosed;
    if (isWhole) monitor.agenda.stopWaitingForConstructors();
    // A process that loads no watched file, such as npm or a test runner, is not the program.
    if (isWhole && !options.quiet && loader.totals.files > 0) {
      for (const warning of audit(engine, monitor, loader)) warn(warning);
      for (const name of options.include) {
        if (name !== EVERY_PACKAGE && !loader.watchedPackages.has(name))
          warn(`the program loaded no package "${name}" from node_modules`);
      }
    }
    reporter.summarize();
    if (options.stats) say(`coppice: ${loader.statistics}`);
    process.exitCode = reporter.status ?? process.exitCode;
  });
  try {
    engine.start();
  } catch (error) {
    reporter.fail(shortPath(rulesFile), error);
  }
  const { rules: queries, advice } = engine.book;
  const checkpoints = new Set(queries.flatMap((rule) => rule.checkpoints));
  const points = advice.map(({ point }) => point);
  loader.start({ schema: engine.schema, points, checkpoints, analyses: options.analyses }, rulesFile);
}

function findRules(path: string): string {
  try {
    accessSync(path, constants.R_OK);
    if (statSync(path).isDirectory()) throw new Error("it is a folder");
    return realpathSync(path);
  } catch (error) {
    throw new UserError(`cannot read the rules file ${path}: ${reasonOf(error)}`);
  }
}

function findProgram(path: string): string {
  if (path === "--") throw new UserError('name the program without "-- node": coppice watch RULES.mjs PROGRAM.js');
  if (path.startsWith("-")) throw new UserError(`options such as ${path} go before the rules file`);
  try {
    return createRequire(import.meta.url).resolve(resolve(path));
  } catch {
    throw new UserError(`cannot find the program ${path}`);
  }
}

async function loadRules(file: string, vocabulary: object, loader: Loader): Promise<void> {
  try {
    const { default: define } = await import(pathToFileURL(file).href);
    if (typeof define !== "function") {
      throw new UserError(
        "its default export must be a function, as in: export default ({ foreach, extent }) => { … }",
      );
    }
    await define(vocabulary);
  } catch (error) {
    const place = error instanceof SyntaxError && loader.unparsed ? `\n    at ${loader.unparsed}` : "";
    throw new UserError(`the rules file ${shortPath(file)} does not load: ${describeError(error)}${place}`);
  }
}

/** Runs a task after the program's own listeners for the exit, which may still break a rule or set the status. */
function atExit(task: () => void): void {
  let isDone = false;
  const once = (): void => {
    if (isDone) return;
    isDone = true;
    task();
  };
  const host = process as unknown as Record<"emit" | "reallyExit", (...args: unknown[]) => unknown>;
  const { emit, reallyExit } = host;
  host.emit = function (event, ...args) {
    try {
      return emit.call(this, event, ...args);
    } finally {
      if (event === "exit") once();
    }
  };
  // A listener that calls `process.exit` never returns.
  host.reallyExit = function (status) {
    once();
    return reallyExit.call(this, process.exitCode ?? status);
  };
}
