// User-defined functions, which are the exports of JavaScript modules.
import { existsSync, readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createContext, Script } from "node:vm";
import { reasonOf, UserError } from "../report/errors.js";
import { cast, writeCells } from "./graph/cast.js";
import { type Call, type Callable, CallFailure, type Expression } from "./graph/graph.js";
import { fromJs, toJs } from "./graph/javascript.js";
import type { Field, Type } from "./graph/types.js";
import { BOOLEAN, DATETIME, DOUBLE, fieldsOf, LONG, TEXT, typeAt, untyped } from "./graph/types.js";
import { Bag, keyOf, type Row, type Value } from "./graph/values.js";

type UserFunction = ((...args: unknown[]) => unknown) & { readonly outputSchema?: unknown };

/** Made-up arguments can send a function into an endless loop. */
const MOST_MILLISECONDS = 1000;
const MOST_REMEMBERED = 100_000;

/** The type that a result suggests, for a function that declares none. */
function typeOfJs(value: unknown): Type {
  if (value === null || value === undefined) return untyped();
  if (typeof value !== "object")
    return { number: DOUBLE, bigint: LONG, boolean: BOOLEAN }[typeof value as string] ?? TEXT;
  if (value instanceof Date) return DATETIME;
  if (!Array.isArray(value))
    return { kind: "tuple", fields: Object.entries(value).map(([name, item]) => ({ name, type: typeOfJs(item) })) };
  const [first] = value;
  const items: unknown[] | undefined = Array.isArray(first) ? first : typeof first === "object" ? undefined : [first];
  return { kind: "bag", fields: items?.map((item) => ({ type: typeOfJs(item) })) ?? fieldsOf(typeOfJs(first)) };
}

function trialValue(type: Type, seed: Value): Value {
  const row = fieldsOf(type).map((field) => trialValue(field.type, seed));
  if ("fields" in type) return type.kind === "bag" ? new Bag([row, row]) : row;
  return type.kind === "map" ? new Map() : (cast(seed, LONG, type) ?? cast(1n, LONG, type));
}

function literalsIn(code: string): Value[] {
  const found = code.matchAll(
    /"([^"\\\n]{1,40})"|'([^'\\\n]{1,40})'|\b(\d+(?:\.\d+)?)\b|\b(\w+):|\/((?:\\.|[^\s/*])(?:\\.|[^\s/])*)\/[a-z]*[.),;]/g,
  );
  return [
    ...new Set(
      Array.from(found, ([, double, single, number, key, regex]) => double ?? single ?? key ?? regex ?? Number(number)),
    ),
  ];
}

/** The functions of a module or, as Pig writes them, of a plain script that exports nothing. */
async function functionsIn(path: string, code: string): Promise<[string, unknown][]> {
  if (!/\bexports?\b/.test(code)) {
    const globals = createContext({ console });
    new Script(code, { filename: path }).runInContext(globals);
    return Object.entries(globals);
  }
  const module = await import(pathToFileURL(path).href);
  return [...Object.entries(module.default ?? {}), ...Object.entries(module), [module.default?.name, module.default]];
}

/** Whether a module could give a variable this name. */
function isFreeName(name: string): boolean {
  try {
    return /^\w+$/.test(name) && Boolean(new Script(`"use strict"; async () => { let ${name}; }`));
  } catch {
    return false;
  }
}

export class UserFunctions {
  /** The modules that have been read. */
  readonly paths: string[] = [];
  /** Whether each call has a time limit. Real rows need none, and the limit makes a call many times slower. */
  guarded = true;
  readonly #functions = new Map<string, { readonly run: UserFunction; readonly callee: Callable }>();
  readonly #unknown = new Map<string, Callable>();
  readonly #guard = { context: createContext({}), script: new Script("work()") };

  /** A module's path may be relative to any of `folders`. */
  constructor(private readonly folders: readonly string[]) {}

  async register(written: string, namespace?: string): Promise<void> {
    const places = [written, basename(written)].flatMap((name) => this.folders.map((folder) => resolve(folder, name)));
    const path = places.find((place) => existsSync(place)) ?? written;
    try {
      const code = readFileSync(path, "utf8");
      for (const [name, run] of await functionsIn(path, code)) {
        if (typeof run !== "function") continue;
        const entry = { run: run as UserFunction, callee: this.#callable(name, run as UserFunction, literalsIn(code)) };
        this.#functions.set(name, entry).set(`${namespace}.${name}`, entry);
      }
      this.paths.push(path);
    } catch (error) {
      throw new UserError(`cannot load ${written}: ${reasonOf(error)}`);
    }
  }

  /** A call to the function of a name, or of its last part. Its type is declared, or else seen in trial calls. */
  callTo(name: string, args: readonly Expression[], declaredType: (schema: string) => Type): Call | undefined {
    const entry = this.#functions.get(name) ?? this.#functions.get(name.replace(/.*\./, ""));
    if (!entry) return undefined;
    const { run, callee } = entry;
    if (typeof run.outputSchema === "string")
      return { kind: "call", callee, args, type: declaredType(run.outputSchema) };
    for (const seed of [2n, 100n, "a b,c", ...(callee.userLiterals ?? []).slice(0, 50)]) {
      const values = args.map((arg) =>
        toJs(arg.kind === "constant" ? arg.value : trialValue(arg.type, seed), arg.type),
      );
      const result = this.#attempt(run, values).result ?? null;
      if (result instanceof Promise)
        throw new UserError(`${name} is async, but a user-defined function must return its result at once`);
      if (result !== null) return { kind: "call", callee, args, type: typeOfJs(result) };
    }
    return { kind: "call", callee, args, type: untyped() };
  }

  /** A call to a function that has no stand-in, with a stub for the user to fill in. */
  unknownCall(written: string, args: readonly (Expression & Partial<Field>)[], result = "its result"): Call {
    const name = written.replace(/.*\./, "");
    const names = args.map((arg) => arg.name?.replace(/.*::/, "") ?? "");
    const parameters = names.map((own, at) => (isFreeName(own) && names.indexOf(own) === at ? own : `$${at}`));
    const code = `(${parameters.join(", ")}) {\n  throw new Error("${written} has yet to return ${result}");\n}`;
    const stub = isFreeName(name)
      ? `export function ${name}${code}`
      : `function $${name}${code}\nexport { $${name} as ${name} };`;
    const callee = this.#unknown.get(name) ?? { name, apply: () => null, userLiterals: [], stub };
    this.#unknown.set(name, callee);
    return { kind: "call", callee, args, type: { kind: "untyped", isOpen: true } };
  }

  #attempt(run: UserFunction, args: readonly unknown[]): { result?: unknown; fault?: string } {
    const { context, script } = this.#guard;
    context.work = (): unknown => run(...args);
    try {
      return { result: this.guarded ? script.runInContext(context, { timeout: MOST_MILLISECONDS }) : run(...args) };
    } catch (error) {
      return { fault: String((error as Error | undefined)?.message ?? error) };
    }
  }

  #callable(name: string, run: UserFunction, userLiterals: readonly Value[]): Callable {
    const remembered = new WeakMap<Call, Map<string, Value | CallFailure>>();
    const compute = (args: Row, call: Call): Value | CallFailure => {
      const { result, fault } = this.#attempt(
        run,
        args.map((value, index) => toJs(value, typeAt(call.args, index))),
      );
      if (fault === undefined) return fromJs(result, call.type);
      const shown = writeCells(args, call.args).map((cell, index) =>
        args[index] === null ? "null" : cell.slice(0, 60),
      );
      return new CallFailure(`${name}(${shown.join(", ")}) failed: ${fault}`);
    };
    const apply = (args: Row, call: Call): Value => {
      const known = remembered.get(call) ?? new Map<string, Value | CallFailure>();
      if (known.size > MOST_REMEMBERED) known.clear();
      const key = this.guarded ? keyOf(args) : undefined;
      const outcome = key !== undefined && known.has(key) ? (known.get(key) ?? null) : compute(args, call);
      if (key !== undefined) remembered.set(call, known.set(key, outcome));
      if (outcome instanceof CallFailure) throw outcome;
      return outcome;
    };
    return { name, apply, seesNulls: true, userLiterals };
  }
}
