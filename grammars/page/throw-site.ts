// Test carving for a page: the code that threw becomes a script of its own, with its variables as they were then.
// That needs no framework, no response and no step.
import { editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { edited, type PastSplice, type Source, type Sources } from "../../src/text/source.js";
import { contains } from "../../src/text/spans.js";
import { isFunction, isListed, isVariable, nodesUnder, type Syntax, scriptsIn } from "./code.js";
import { enclosed, textFor } from "./inline.js";
import type { Fate } from "./stacks.js";
import { SPELL } from "./values.js";

/** A stack frame in a file. */
export interface Place extends Fate {
  readonly path: string;
  readonly offset: number;
}

/** Each carving costs a run. The top of a stack may be in a library, whose state has no literal. */
const MOST = { frames: 3, carvingsForEach: 3, variables: 200 };
/** A word of code that is no property. */
const NAME = /(?<![\w$]|[^.]\.)[a-z_$][\w$]*/gi;
/** Words that have a value, or an effect, and are no variables. */
const KEYWORD = /^(?:this|arguments|null|true|false|debugger|eval)$/;

/** A statement, or the body of an arrow function, in which something was thrown. */
interface ThrowSite extends Place {
  readonly file: Source;
  readonly node: Syntax;
  /** The parts of it that may be what threw, the smallest first. */
  readonly suspects: readonly Syntax[];
}

const CAN_THROW = /^(?:Call|New|Member|TaggedTemplate|Assignment|Binary)Expression$|^VariableDeclaration$|^ForOf/;

const isSite = (node: Syntax): boolean =>
  isListed(node) || node.type.endsWith("Statement") || (isFunction(node.parent) && node.end === node.parent?.end);

function siteAt(place: Place, file: Source, scripts: readonly Syntax[][]): ThrowSite[] {
  const point = { start: place.offset, end: place.offset + 1 };
  const around = scripts.flatMap((nodes) => nodes.filter((node) => contains(node, point)));
  const path = around.slice(around.findLastIndex(isSite));
  const [node] = path;
  if (!node || !isSite(node) || path.slice(1).some(isFunction) || isFunction(node)) return [];
  const isCallee = (inner: Syntax): boolean => inner.parent?.type === "CallExpression" && inner.parent.callee === inner;
  const parts = path.filter((inner) => CAN_THROW.test(inner.type) && !isCallee(inner)).reverse();
  // To throw a variable is to pass an error on. Its literal would only imitate the failure.
  const suspects =
    node.type === "ThrowStatement" && !/Identifier|Member/.test(node.argument.type) ? [node, ...parts] : parts;
  return suspects.length === 0 ? [] : [{ ...place, file, node, suspects: suspects.slice(0, MOST.carvingsForEach) }];
}

/** The variables that a node mentions, with `this` among them. */
function variablesIn(node: Syntax, text: string): string[] {
  const names = nodesUnder(node).filter((inner) => inner.type === "ThisExpression" || isVariable(inner));
  return [...new Set(names.map(({ start, end }) => text.slice(start, end)))].filter((name) => name !== "arguments");
}

/**
 * Keeps a site's scope if the site throws. A `let` cannot move into a `try`, so it keeps its scope until it has ended.
 * A site that only rejects a promise keeps its last scope.
 */
function probesOf({ node, file, isRejection }: ThrowSite, id: number): Splice[] {
  const getters = variablesIn(node, file.text).map((name) => `${JSON.stringify(name)}:()=>${name}`);
  const keep = `coppice$keep(${id},{${getters}},coppice$name=>eval(coppice$name),${isRejection})`;
  const [before, after] = isRejection
    ? [`{${keep};`, "}"]
    : ["try{", `}catch(coppice$error){${keep};throw coppice$error}`];
  const [opening, closing] = node.type.endsWith("Declaration")
    ? [`;var coppice$drop${id}=${keep};`, isRejection ? "" : `;coppice$drop${id}();`]
    : node.type.endsWith("Statement")
      ? [before, after]
      : [`{${before}return(`, `)${after}}`];
  return [insert(node.start, opening), insert(node.end, closing)];
}

export const SCOPE_PRELOAD = `{
  ${SPELL}
  const [builtIn, scopes] = [new Set(Object.getOwnPropertyNames(globalThis)), new Set()];
  globalThis.coppice$keep = (id, getters, lookUp, replaces) => {
    if (replaces) for (const earlier of scopes) if (earlier.id === id) scopes.delete(earlier);
    const scope = { id, getters, lookUp };
    scopes.add(scope);
    return () => scopes.delete(scope);
  };
  // A function needs what its own text names, which the site can often see too.
  const literalsOf = ({ getters, lookUp }) => {
    const [names, literals] = [new Set(Object.keys(getters)), {}];
    for (const name of names) {
      try {
        const value = Object.hasOwn(getters, name) ? getters[name]() : lookUp(name);
        if (builtIn.has(name) && Object.is(value, globalThis[name])) continue;
        literals[name] = spell(value);
        if (typeof value !== "function" || names.size > ${MOST.variables}) continue;
        for (const [word] of literals[name].matchAll(${NAME})) if (!${KEYWORD}.test(word)) names.add(word);
      } catch {}
    }
    return literals;
  };
  globalThis.coppice$scopes = () => {
    const first = [];
    for (const scope of scopes) first[scope.id] ??= literalsOf(scope);
    return first;
  };
}`;
/** Gives `Scopes`. */
export const SCOPE_READING = "coppice$scopes()";

/** For each site, the literals of its variables when it first threw. */
export type Scopes = readonly (Readonly<Record<string, string>> | null)[];

/** Some variables, each after those that its literal names, if that is a function's. */
function withNeeds(names: readonly string[], scope: Readonly<Record<string, string>>): string[] {
  const [met, ordered] = [new Set<string>(), [] as string[]];
  const meet = (name: string): void => {
    if (met.has(name) || !Object.hasOwn(scope, name)) return;
    met.add(name);
    const literal = scope[name] as string;
    if (!/^["[{]/.test(literal)) for (const word of literal.match(NAME) ?? []) if (!KEYWORD.test(word)) meet(word);
    ordered.push(name);
  };
  names.forEach(meet);
  return ordered;
}

/** An error's stack tells where it was made, which may be far from where it is thrown. */
const makesError = (node: Syntax, text: string): boolean =>
  "callee" in node && text.slice(node.callee.start, node.callee.end).endsWith("Error");

/** The site's file, as a script of nothing but the suspect. */
function carved({ file, isCaught }: ThrowSite, suspect: Syntax, scope: Readonly<Record<string, string>>): Source {
  const known = withNeeds(variablesIn(suspect, file.text), scope);
  const declarations = known.flatMap((name) => (name === "this" ? [] : `let ${name}=${scope[name]};`));
  const awaits = nodesUnder(suspect, (node) => !isFunction(node)).some(({ type }) => type === "AwaitExpression");
  const wrappers = [
    ...(awaits || known.includes("this")
      ? [[`(${awaits ? "async " : ""}function(){`, `}).call(${scope.this ?? ""})`]]
      : []),
    // A block lets a variable have a name such as `top`, which the window has too.
    ["{", "}"],
    ...(isCaught ? [["try{", "}catch(error){console.error(error)}"]] : []),
    ...(makesError(suspect, file.text) ? [["throw ", ""]] : []),
    ...(/^(?:[{]|function\b|class\b)/.test(file.text.slice(suspect.start, suspect.end)) ? [["(", ")"]] : []),
  ];
  const openings = wrappers.map(([opening]) => (opening === "{" ? opening + declarations.join("") : opening));
  const closings = wrappers.map(([, closing]) => closing).reverse();
  const around = [
    replace({ start: 0, end: suspect.start }, openings.join("")),
    replace({ start: suspect.end, end: file.text.length }, closings.join("")),
  ];
  return edited(
    file,
    around.map((splice): PastSplice => ({ ...splice, isMadeUp: true })),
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
  const sites: ThrowSite[] = [];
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
