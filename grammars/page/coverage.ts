// Which of a page's code is ever used. Probes tell, so any browser can.

import { type Edit, editOf, insert, replace, type Splice } from "../../src/text/edit.js";
import { edited, type Source, type Sources } from "../../src/text/source.js";
import { outermost } from "../../src/text/spans.js";
import { probedSheets } from "./cascade.js";
import { isFunction, isListed, nodesUnder, type Syntax, scriptsIn } from "./code.js";
import { preloadOf } from "./preload.js";
import type { Probed } from "./probed.js";

/** Some of one file that was never used. */
export interface Unused {
  readonly path: string;
  readonly edit: Edit;
}

/** Writes the number of each probe that is reached. */
export const COVERAGE_PRELOAD = preloadOf(`const reached = new Set();
  globalThis.coppice$ran = (id) => void (reached.has(id) || (reached.add(id), write(id)));`);

/** Code that ran may name what these declare, though they did not run themselves. */
const HOISTED = /^(?:Function|Import|Export\w+)Declaration$/;

const isDirective = (node: Syntax): boolean => "directive" in node;

/** An expression that need not be evaluated when what holds it is. */
const isBranch = (node: Syntax): boolean =>
  (node.parent?.type === "ConditionalExpression" && node !== node.parent.test) ||
  (node.parent?.type === "LogicalExpression" && node === node.parent.right) ||
  (node.parent?.type === "ArrowFunctionExpression" && node === node.parent.body);

const isGuarded = (node: Syntax): boolean =>
  node.parent?.type === "IfStatement" && node !== node.parent.test && !HOISTED.test(node.type);

const isProbed = (node: Syntax): boolean =>
  node.type === "BlockStatement" ||
  isGuarded(node) ||
  (isListed(node) ? !HOISTED.test(node.type) && !isDirective(node) : isBranch(node) && node.type !== "Literal");

/** The text before and after a node that reports it. A worker has no such function. */
function probeOf(node: Syntax, id: number): readonly [Splice, Splice?] {
  const call = `globalThis.coppice$ran?.(${id})`;
  if (node.type === "BlockStatement")
    return [insert(node.body.findLast(isDirective)?.end ?? node.start + 1, `;${call};`)];
  if (isListed(node)) return [insert(node.start, `;${call};`)];
  const [opening, closing] = isGuarded(node) ? [`{${call};`, "}"] : [`(${call},`, ")"];
  return [insert(node.start, opening), insert(node.end, closing)];
}

/** What stands in for a node that never ran. A `var` in it is declared for the whole function, so that stays. */
function standIn(node: Syntax, text: string): string {
  if (isBranch(node) && node.type !== "BlockStatement") return "0";
  const inner = isFunction(node.parent) ? [] : nodesUnder(node, (each) => !isFunction(each));
  const names = inner.flatMap((each) =>
    each.type === "VariableDeclaration" && each.kind === "var"
      ? each.declarations.map(({ id }) => text.slice(id.start, id.end) + (id.type === "Identifier" ? "" : "=[]"))
      : [],
  );
  const declaration = names.length > 0 ? `var ${names.join()};` : "";
  return isListed(node) ? declaration : `{${declaration}}`;
}

const probedScripts = (source: Source, nextId: () => number): Probed[] =>
  scriptsIn(source).map((nodes) => {
    const sites = nodes.filter(isProbed).map((node) => ({ node, id: nextId() }));
    const probes = sites.map(({ node, id }) => probeOf(node, id));
    return {
      // At one place, the inner probes close before the outer, and the outer open before the inner.
      probes: [...probes.flatMap(([, closing]) => closing ?? []).reverse(), ...probes.map(([opening]) => opening)],
      unused(reached) {
        const dead = sites.filter(({ id }) => !reached.has(id)).map(({ node }) => node);
        // Nothing is heard of a worker's script.
        if (dead.length === sites.length) return [];
        const splices = outermost(dead).map((node) => replace(node, standIn(node, source.text)));
        return [editOf(splices.filter(({ start, end, text }) => text.length < end - start))];
      },
    };
  });

export interface Covered {
  /** The files with probes. */
  readonly files: Sources;
  unused(reached: ReadonlySet<number>): Unused[];
}

/** The files with probes in their scripts and, if `withStyles`, in their stylesheets. Nothing, if they have neither. */
export function covered(files: Sources, withStyles: boolean): Covered | undefined {
  let count = 0;
  const nextId = (): number => count++;
  const all = files.map((file) => ({
    file,
    parts: [...probedScripts(file, nextId), ...(withStyles ? probedSheets(file, files, nextId) : [])],
  }));
  if (count === 0) return undefined;
  const inOrder = (parts: readonly Probed[]): Edit =>
    parts.flatMap(({ probes }) => probes).sort((a, b) => a.start - b.start);
  return {
    files: all.map(({ file, parts }) => edited({ ...file, history: undefined }, inOrder(parts))),
    unused: (reached) =>
      all.flatMap(({ file: { path }, parts }) =>
        parts.flatMap((part) => part.unused(reached)).flatMap((edit) => (edit.length > 0 ? { path, edit } : [])),
      ),
  };
}
