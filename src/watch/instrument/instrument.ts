import { MUTATOR_NAMES } from "../heap/mutators.js";
import type { Schema } from "../heap/schema.js";
import { type Analyses, Relevance } from "./relevance.js";
import type { Rewriter } from "./rewriter.js";
import type { Script } from "./script.js";
import type { Place, Point, Site } from "./sites.js";
import * as tree from "./tree.js";
import { type Access, type Call, is, type Node, propertyOf } from "./tree.js";

/** All that the rules want to hear of. */
export interface Interests {
  readonly schema: Schema;
  readonly points: readonly Point[];
  /** The functions at whose ends some rule is checked. */
  readonly checkpoints: ReadonlySet<string>;
  readonly analyses: Analyses;
}

/** What the files so far have held. */
export class Tally {
  /** The names of classes and functions. */
  readonly definitions = new Set<string>();
  /** Those that match a call or an update. */
  readonly points = new Set<Point>();
  /** How many updates each analysis has proved harmless. */
  readonly spared = { types: 0, aliases: 0 };
}

/** One file that is being instrumented. */
export interface Subject {
  readonly script: Script;
  readonly rewriter: Rewriter;
  placeOf(node: Node): Place;
  /** Gives the number by which the probes know a new site. */
  addSite(site: Site): number;
  /** Is shown each node before it is rewritten. */
  readonly visit?: ((node: Node) => void) | undefined;
}

/** Rewrites the places in a file that the rules care about. */
export function instrument(subject: Subject, { schema, points, checkpoints, analyses }: Interests, tally: Tally): void {
  const { script, rewriter, placeOf } = subject;
  const relevance = new Relevance(script, schema, analyses, tally.spared);
  const siteAt = (node: Node, details: Partial<Site> = {}): number =>
    subject.addSite({ ...placeOf(node), names: [], ...details });

  function isChosen(matches: (point: Point) => boolean): boolean {
    const chosen = points.filter(matches);
    for (const point of chosen) tally.points.add(point);
    return chosen.length > 0;
  }

  function write(access: Access, update: Node): void {
    const [{ object }, name] = [access, propertyOf(access)];
    // What is written to a prototype belongs to no instance.
    if (name === "prototype" || propertyOf(object) === "prototype") return;
    const isAdvised = isChosen((point) => point.matches("update", name ?? point.name, placeOf(access)));
    const isElement = name === undefined || (name === "length" && schema.collections);
    const names = isElement ? [] : relevance.fieldsWritten(object, name, update);
    const key = name === undefined ? access.property : undefined;
    if (!isAdvised && (isElement ? !relevance.writesElement(object, key, update) : names.length === 0)) return;
    if (!isAdvised && !isElement && rewriter.canFollow(update, access)) {
      rewriter.after(probeAfter(script, update), siteAt(access, { names }), update, access);
    } else {
      const isStrict = script.sourceType === "module" || tree.closest(access, makesStrict) !== undefined;
      rewriter.reference(siteAt(access, { names, isStrict, isAdvised }), update, access, isAdvised);
    }
  }

  function call(node: Call): void {
    const { callee, arguments: args } = node;
    if (is(callee, "Super")) return;
    const access = is(callee, "MemberExpression") ? callee : undefined;
    const name = is(callee, "Identifier") ? callee.name : propertyOf(callee);
    const anchor = access && !access.computed ? access.property : callee;
    const isAdvised = isChosen((point) => point.matches("call", name, placeOf(anchor)));
    const site = (): number =>
      siteAt(anchor, {
        names: name ? [name] : [],
        callee: script.textOf(callee),
        isAdvised,
        isQuiet: !args.some(tree.isActive),
      });
    if (!access) {
      // Through a probe, `eval` would no longer see the variables around it.
      if (isAdvised && name !== "eval" && !tree.optionalStep(callee)) rewriter.pass("callee", site(), callee);
    } else if (isAdvised) rewriter.method(site(), node, access);
    else if (name === undefined || MUTATOR_NAMES.has(name)) {
      if (!relevance.mutates(name ? access.object : undefined, node)) return;
      const pushesOne = name === "push" && args.length === 1 && !is(args[0], "SpreadElement") && !node.optional;
      if (pushesOne && rewriter.canFollow(node, access)) rewriter.after("pushed", site(), node, access);
      else rewriter.method(site(), node, access);
    } else if (name === "call" || name === "apply" || name === "bind") {
      // `Reflect.apply` is given the function, and the others are called on it.
      borrow(script.textOf(access.object) === "Reflect" ? args[0] : access.object, node, name !== "bind");
    } else if (name === "forEach" && args.length === 2) borrow(args[0], node, true);
  }

  /** A built-in mutator can be taken from one object and called on another, as in `[].push.apply(list, more)`. */
  function borrow(code: Node | undefined, node: Node, isCalledHere: boolean): void {
    if (!code || tree.isFunction(code) || is(code, "Super", "SpreadElement") || tree.optionalStep(code)) return;
    const name = propertyOf(code);
    if ((name === undefined || MUTATOR_NAMES.has(name)) && relevance.mutates(undefined, node))
      rewriter.pass("borrowed", isCalledHere ? siteAt(node) : -1, code);
  }

  for (const node of script.nodes) {
    subject.visit?.(node);
    if (is(node, "CallExpression")) call(node);
    else if (is(node, "MemberExpression")) {
      const update = tree.writerOf(node);
      if (update) write(node, update);
    } else if (is(node, "NewExpression")) {
      const isPrototype = node.field === "right" && propertyOf(node.parent?.children[0]) === "prototype";
      if (!isPrototype && relevance.constructs(node.callee)) rewriter.pass("made", siteAt(node), node);
    } else if (is(node, "ObjectExpression")) {
      const kinds = relevance.extentsOf(node);
      if (kinds !== 0) rewriter.pass("literal", siteAt(node), node, kinds === undefined ? "" : `,${kinds}`);
    } else if (tree.isFunction(node) || tree.isClass(node)) {
      const name = tree.nameOf(node) ?? "";
      tally.definitions.add(name);
      if (tree.isFunction(node) && checkpoints.has(name)) rewriter.body(siteAt(node, { names: [name] }), node);
    }
  }
}

const makesStrict = (node: Node): boolean =>
  tree.isClass(node) ||
  (tree.isFunction(node) ? node.body : node).children.some(
    (first) => "directive" in first && first.directive === "use strict",
  );

const DEFAULT = /^this\.[#\w$]+\s*=\s*(null|undefined|true|false|\d+|""|''|\[\]|\{\}|new (Set|Map)\s*\(\))$/;

/** A constructor's own statements have probes of their own: one for `this.size = 0` and the like, and one for the rest. */
function probeAfter(script: Script, update: Node): string {
  const [method, text] = [update.parent?.parent?.parent?.parent, script.textOf(update)];
  if (!is(method, "MethodDefinition") || method.kind !== "constructor" || !/^this\.[#\w$]+\s*=/.test(text))
    return "wrote";
  return DEFAULT.test(text) ? "initialized" : "wroteEarly";
}
