// Test carving for a page: the code that threw becomes a script of its own, with its variables as they were then.
// That needs no framework, no response and no step.
import { editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { edited, type PastSplice, type Source, type Sources } from "../../src/text/source.js";
import { contains } from "../../src/text/spans.js";
import { isFunction, isListed, isVariable, nodesUnder, type Syntax, scriptsIn } from "./code.js";
import { enclosed, textFor } from "./inline.js";
import { preloadOf, writtenIn } from "./preload.js";
import { SPELL } from "./values.js";

/** A line of a stack. Lines and columns count from 1. */
export interface StackFrame {
  readonly address: string;
  readonly line: number;
  readonly column: number;
  /** The page caught the error and logged it. */
  readonly isCaught: boolean;
}

/** A stack frame in a file. */
export interface Place {
  readonly path: string;
  readonly offset: number;
  readonly isCaught: boolean;
}

/** Each carving costs a run. The top of a stack may be in a library, whose state has no literal. */
const MOST = { frames: 3, carvingsForEach: 3 };

/** Writes the message and the stack of each error that is thrown or logged. */
export const STACK_PRELOAD = preloadOf(`
  const tell = (message, stack, isCaught = false) => write(JSON.stringify({ message, stack, isCaught }));
  addEventListener("error", ({ error, filename, lineno, colno }) =>
    tell(error?.message ?? "", [filename, lineno, colno].join(":") + "\\n" + error?.stack));
  addEventListener("unhandledrejection", ({ reason }) => tell(reason?.message ?? "", String(reason?.stack)));
  const logError = console.error;
  console.error = (...words) => {
    for (const word of words) if (word instanceof Error) tell(word.message, word.stack, true);
    tell(words.find((word) => typeof word === "string") ?? "", Error().stack);
    logError(...words);
  };`);

/** The frames of the errors that the failure's message tells of, the innermost first. */
export function framesIn(events: string, message: string): StackFrame[] {
  const errors: { message: unknown; stack: unknown; isCaught: boolean }[] = writtenIn(events).map((it) =>
    JSON.parse(it),
  );
  const told = errors.filter((error) => message.includes(String(error.message)));
  return (told.length > 0 ? told : errors).slice(0, 2).flatMap(({ stack, isCaught }) =>
    Array.from(String(stack).matchAll(/(?<=^|[ (@])((?:https?:\/)?\/\S*):(\d+):(\d+)\)?$/gm), (match) => ({
      address: match[1] as string,
      line: Number(match[2]),
      column: Number(match[3]),
      isCaught,
    })),
  );
}

/** A statement, or the body of an arrow function, in which something was thrown. */
interface Site extends Place {
  readonly file: Source;
  readonly node: Syntax;
  /** The parts of it that may be what threw, the smallest first. */
  readonly suspects: readonly Syntax[];
}

const CAN_THROW = /^(?:Call|New|Member|TaggedTemplate|Assignment|Binary)Expression$|^VariableDeclaration$|^ForOf/;

const isSite = (node: Syntax): boolean =>
  isListed(node) || node.type.endsWith("Statement") || (isFunction(node.parent) && node.end === node.parent?.end);

function siteAt(place: Place, file: Source, scripts: readonly Syntax[][]): Site[] {
  const point = { start: place.offset, end: place.offset + 1 };
  const around = scripts.flatMap((nodes) => nodes.filter((node) => contains(node, point)));
  const path = around.slice(around.findLastIndex(isSite));
  const [node] = path;
  if (!node || !isSite(node) || path.slice(1).some(isFunction) || isFunction(node)) return [];
  const isCallee = (inner: Syntax): boolean => inner.parent?.type === "CallExpression" && inner.parent.callee === inner;
  const parts = path.filter((inner) => CAN_THROW.test(inner.type) && !isCallee(inner)).reverse();
  const suspects = node.type === "ThrowStatement" ? [node, ...parts] : parts;
  return suspects.length === 0 ? [] : [{ ...place, file, node, suspects: suspects.slice(0, MOST.carvingsForEach) }];
}

/** The variables that a node mentions, with `this` among them. */
function variablesIn(node: Syntax, text: string): string[] {
  const names = nodesUnder(node).filter((inner) => inner.type === "ThisExpression" || isVariable(inner));
  return [...new Set(names.map(({ start, end }) => text.slice(start, end)))].filter((name) => name !== "arguments");
}

/** Keeps a site's scope if the site throws. A `let` cannot move into a `try`, so it keeps its scope until it has ended. */
function probesOf({ node, file }: Site, id: number): Splice[] {
  const getters = variablesIn(node, file.text).map((name) => `${JSON.stringify(name)}:()=>${name}`);
  const keep = `coppice$keep(${id},{${getters}})`;
  const handler = `}catch(coppice$error){${keep};throw coppice$error}`;
  const [opening, closing] = node.type.endsWith("Declaration")
    ? [`;var coppice$drop${id}=${keep};`, `;coppice$drop${id}();`]
    : node.type.endsWith("Statement")
      ? ["try{", handler]
      : ["{try{return(", `)${handler}}`];
  return [insert(node.start, opening), insert(node.end, closing)];
}

export const SCOPE_PRELOAD = `{
  ${SPELL}
  const [builtIn, scopes] = [new Set(Object.getOwnPropertyNames(globalThis)), new Set()];
  globalThis.coppice$keep = (id, getters) => {
    const scope = { id, getters };
    scopes.add(scope);
    return () => scopes.delete(scope);
  };
  const binding = ([name, get]) => {
    try {
      return builtIn.has(name) && Object.is(get(), globalThis[name]) ? [] : [[name, spell(get())]];
    } catch { return []; }
  };
  globalThis.coppice$scopes = () => {
    const first = [];
    for (const { id, getters } of scopes) first[id] ??= Object.fromEntries(Object.entries(getters).flatMap(binding));
    return first;
  };
}`;
/** Gives `Scopes`. */
export const SCOPE_READING = "coppice$scopes()";

/** For each site, the literals of its variables when it first threw. */
export type Scopes = readonly (Readonly<Record<string, string>> | null)[];

/** The site's file, as a script of nothing but the suspect. */
function carved({ file, isCaught }: Site, suspect: Syntax, scope: Readonly<Record<string, string>>): Source {
  const known = variablesIn(suspect, file.text).filter((name) => Object.hasOwn(scope, name));
  const declarations = known.flatMap((name) => (name === "this" ? [] : `let ${name}=${scope[name]};`));
  const awaits = nodesUnder(suspect, (node) => !isFunction(node)).some(({ type }) => type === "AwaitExpression");
  const wrappers = [
    ...(awaits || known.includes("this")
      ? [[`(${awaits ? "async " : ""}function(){`, `}).call(${scope.this ?? ""})`]]
      : []),
    // A block lets a variable have a name such as `top`, which the window has too.
    ["{", "}"],
    ...(isCaught ? [["try{", "}catch(error){console.error(error)}"]] : []),
    ...(/^(?:[{]|function\b|class\b)/.test(file.text.slice(suspect.start, suspect.end)) ? [["(", ")"]] : []),
  ];
  const openings = wrappers.map(([opening]) => (opening === "{" ? opening + declarations.join("") : opening));
  const closings = wrappers.map(([, closing]) => closing).reverse();
  return edited(
    file,
    editOf([
      replace({ start: 0, end: suspect.start }, openings.join("")),
      replace({ start: suspect.end, end: file.text.length }, closings.join("")),
    ]),
  );
}

function pageOf(script: Source, page: Source): Source {
  const text = enclosed(textFor(page, script));
  const opening = /[\x80-\xff]/.test(text) ? "<meta charset=utf-8><script>" : "<script>";
  if (script.path === page.path)
    return edited(script, editOf([insert(0, opening), insert(script.text.length, "</script>")]));
  const splice: PastSplice = { start: 0, end: page.text.length, text: `${opening}${text}</script>`, from: script };
  return edited(page, [splice]);
}

export interface Carver {
  /** The files with probes. */
  readonly files: Sources;
  /** Pages that may fail as the whole one did, the likeliest first. */
  pages(scopes: Scopes): Source[];
}

/** Nothing, if no place of the stack is in a script of the files. */
export function carverAt(places: readonly Place[], files: Sources, page: Source): Carver | undefined {
  const sites: Site[] = [];
  const parsed = new Map<Source, Syntax[][]>();
  for (const place of places) {
    const file = files.find(({ path }) => path === place.path);
    if (!file || sites.length === MOST.frames) continue;
    const scripts = parsed.get(file) ?? scriptsIn(file);
    parsed.set(file, scripts);
    sites.push(...siteAt(place, file, scripts).filter(({ node }) => !sites.some((other) => other.node === node)));
  }
  if (sites.length === 0) return undefined;
  const probed = (file: Source): Source => {
    const own = sites.filter((site) => site.file === file).sort((a, b) => b.node.start - a.node.start);
    const probes = own.flatMap((site) => probesOf(site, sites.indexOf(site)));
    return edited(
      { ...file, history: undefined },
      probes.sort((a, b) => a.start - b.start),
    );
  };
  return {
    files: files.map(probed),
    pages: (scopes) =>
      sites.flatMap((site, id) => {
        const scope = scopes[id];
        return scope ? site.suspects.map((suspect) => pageOf(carved(site, suspect, scope), page)) : [];
      }),
  };
}
