// Which of a page's CSS has an effect. A probe is a custom property beside each selector and declaration, and the
// browser's own cascade says which of them win.
import { type AtRule, type ChildNode, type Container, type Declaration, parse, type Root, type Rule } from "postcss";
import { type Edit, editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { readableText, type Source } from "../../src/text/source.js";
import type { Span } from "../../src/text/spans.js";
import { codeIn } from "./code.js";
import { ROOTS } from "./preload.js";

/** One stylesheet with probes, which have numbers. */
interface Probed {
  readonly probes: readonly Splice[];
  /** The edits that remove what is not used, given the probes that were reached. Each may hold without the others. */
  unused(reached: ReadonlySet<number>): Edit[];
}

const PREFIX = "--coppice-";
/** At-rules that hold ordinary rules. */
const GROUPING = /^(?:media|supports|layer|container|scope|starting-style)$/i;

/**
 * Gives the numbers of the probes that are reached: a sheet's if the browser lets it be read, a selector's if it
 * matches, and a declaration's if it wins for some element. Each declaration is mirrored by custom properties, one for
 * each longhand that it sets, which hold its number and are not inherited.
 */
export const CASCADE_READING = String.raw`(() => {
  ${ROOTS}
  const [reached, contests, registered] = [[], [], new Set()];
  const trial = document.createElementNS("http://www.w3.org/1999/xhtml", "p").style;
  const PSEUDO = /(?<!\\)(?:::[\w-]+(?:\([^)]*\))?|:(?:before|after|first-line|first-letter)\b)/gi;
  const targetsOf = (root, selector) => {
    if (/&|:scope|:host|::slotted|::part/.test(selector)) return [{}];
    const pseudo = selector.match(PSEUDO)?.join("").replace(/^:+/, "::").toLowerCase();
    const elements = [...root.querySelectorAll(selector.replace(PSEUDO, ":where(*)"))];
    if (pseudo && !/^::(?:before|after)$/.test(pseudo)) return elements.length > 0 ? [{}] : [];
    const targets = elements.map((element) => ({ style: getComputedStyle(element, pseudo) }));
    return pseudo ? targets.filter(({ style }) => !/^(?:none|normal)$/.test(style.content)) : targets;
  };
  const mirror = (style, id, declaration, priority) => {
    trial.cssText = declaration;
    return Array.from(trial, (longhand) => {
      const name = "--won-" + longhand;
      if (!registered.has(name)) CSS.registerProperty({ name, inherits: false });
      registered.add(name);
      if (priority || !style.getPropertyPriority(name)) style.setProperty(name, id, priority);
      return name;
    });
  };
  const readRule = (root, { style }) => {
    let targets = [];
    for (const name of [...style]) {
      const [, kind, id] = /^${PREFIX}([a-z]+)(\d+)$/.exec(name) ?? [];
      const text = kind && decodeURIComponent(style.getPropertyValue(name).trim().slice(1, -1));
      if (kind === "sheet") reached.push(id);
      if (kind === "selector") {
        let own = [{}];
        try { own = targetsOf(root, text); } catch {}
        if (own.length > 0) reached.push(id);
        targets = targets.concat(own);
      }
      if (kind === "declaration" && targets.length > 0)
        contests.push({ id, targets, names: mirror(style, id, text, style.getPropertyPriority(name)) });
    }
  };
  for (const root of roots()) {
    const holders = [...root.styleSheets];
    for (const holder of holders) {
      try {
        if (holder.style) readRule(root, holder);
        holders.push(...(holder.styleSheet ? [holder.styleSheet] : (holder.cssRules ?? [])));
      } catch {}
    }
  }
  const wins = ({ id, targets, names }) =>
    targets.some(({ style }) => names.some((name) => !style || style.getPropertyValue(name).trim() === id));
  return [...reached, ...contests.filter(wins).map(({ id }) => id)];
})()`;

function parsed(text: string): Root | undefined {
  try {
    return parse(text, { map: false });
  } catch {
    // Such a sheet is left to the grammar's cuts.
    return undefined;
  }
}

const isGrouping = (node: ChildNode): node is AtRule => node.type === "atrule" && GROUPING.test(node.name);
const declarationsOf = (rule: Rule): Declaration[] => rule.nodes.filter((node) => node.type === "decl");

/** A sheet's rules and at-rules, the outer before the inner. A rule that has rules nested in it is left out. */
function statementsOf(root: Root): ChildNode[] {
  const found: ChildNode[] = [...root.nodes];
  for (const node of found) if (isGrouping(node)) for (const inner of node.nodes ?? []) found.push(inner);
  return found.filter(
    (node) => node.type !== "rule" || node.every(({ type }) => type === "decl" || type === "comment"),
  );
}

/** The name by which declarations ask for a font or an animation. */
function nameOf(rule: AtRule): string | undefined {
  const family = rule.nodes?.find((node): node is Declaration => node.type === "decl" && node.prop === "font-family");
  const name = /keyframes$/i.test(rule.name) ? rule.params : /^font-face$/i.test(rule.name) ? family?.value : undefined;
  return name?.replace(/["']/g, "").toLowerCase();
}

/** Of the declarations that win, those that set a real property, or a custom one that is read. `elsewhere` may read some. */
function effective(winners: readonly Declaration[], elsewhere: string): Set<Declaration> {
  const namesIn = (text: string): string[] => text.match(/(?<=var\(\s*)--[^\s,)]+/g) ?? [];
  const kept = new Set(winners.filter(({ prop }) => !prop.startsWith("--")));
  const read = new Set([...namesIn(elsewhere), ...[...kept].flatMap(({ value }) => namesIn(value))]);
  for (const name of read) {
    for (const declaration of winners.filter(({ prop }) => prop === name)) {
      kept.add(declaration);
      for (const inner of namesIn(declaration.value)) read.add(inner);
    }
  }
  return kept;
}

function probedSheet(source: Source, sheet: Span, root: Root, nextId: () => number, elsewhere: () => string): Probed {
  const spanOf = ({ source: place }: ChildNode): Span => ({
    start: sheet.start + (place?.start?.offset ?? 0),
    end: sheet.start + (place?.end?.offset ?? 0),
  });
  const probe = (kind: string, id: number, text: string, important = false): string => {
    const value = encodeURIComponent(readableText({ ...source, text }));
    return `${PREFIX}${kind}${id}:"${value}"${important ? "!important" : ""};`;
  };
  const [sheetId, statements] = [nextId(), statementsOf(root)];
  const rules = statements
    .filter((node) => node.type === "rule")
    .map((rule) => ({
      rule,
      selectors: rule.selectors.map((text) => ({ text, id: nextId() })),
      declarations: declarationsOf(rule).map((node) => ({ node, id: nextId() })),
    }));
  const probes = rules.flatMap(({ selectors, declarations }) => {
    const texts = [
      probe("sheet", sheetId, ""),
      ...selectors.map(({ id, text }) => probe("selector", id, text)),
      // A long value is a `data:` address, and need not be in the file twice more.
      ...declarations.map(({ id, node: { prop, value, important } }) =>
        probe("declaration", id, `${prop}:${value.includes("data:") ? "inherit" : value}`, important),
      ),
    ];
    return declarations.slice(0, 1).map(({ node }) => insert(spanOf(node).start, texts.join("")));
  });

  const unused = (reached: ReadonlySet<number>): Splice[][] => {
    const isReached = ({ id }: { readonly id: number }): boolean => reached.has(id);
    const winners = rules.flatMap(({ declarations }) => declarations.filter(isReached).map(({ node }) => node));
    const kept = effective(winners, elsewhere());
    const asked = [...kept].map(({ value }) => value.toLowerCase()).join() + elsewhere().toLowerCase();
    const gone = new Set<ChildNode>(
      rules.filter(({ selectors }) => !selectors.some(isReached)).map(({ rule }) => rule),
    );
    const isEmptied = ({ nodes }: Container): boolean => nodes?.every((inner) => gone.has(inner)) ?? false;
    const sweep = (): Splice[] => {
      for (const node of statements.toReversed()) {
        const isUnasked = node.type === "atrule" && !asked.includes(nameOf(node) ?? "");
        const isEmpty = (isGrouping(node) || node.type === "rule") && isEmptied(node);
        if (node.type === "comment" || isUnasked || isEmpty) gone.add(node);
      }
      return [...gone].map((node) => remove({ ...spanOf(node), start: spanOf(node).start - blanksBefore(node) }));
    };
    const unmatched = sweep();
    const lists = rules.flatMap(({ rule, selectors }) => {
      const [{ start }, left] = [spanOf(rule), selectors.filter(isReached).map(({ text }) => text)];
      const end = start + (rule.raws.selector?.raw ?? rule.selector).length;
      return left.length > 0 && left.length < selectors.length ? replace({ start, end }, left.join()) : [];
    });
    for (const { rule } of rules.filter(({ rule }) => !gone.has(rule))) {
      for (const declaration of declarationsOf(rule)) if (!kept.has(declaration)) gone.add(declaration);
    }
    const known = new Set(unmatched.map(({ start }) => start));
    return [[...unmatched, ...lists], sweep().filter(({ start }) => !known.has(start))];
  };
  return { probes, unused: (reached) => (reached.has(sheetId) ? unused(reached).map(editOf) : []) };
}

const blanksBefore = ({ raws }: ChildNode): number =>
  /^\s*$/.test(raws.before ?? "") ? (raws.before ?? "").length : 0;

/** The stylesheets of a file, with probes. `files` are all of the page's. */
export const probedSheets = (source: Source, files: readonly Source[], nextId: () => number): Probed[] =>
  codeIn(source, "css").flatMap((sheet) => {
    const root = parsed(source.text.slice(sheet.start, sheet.end));
    const around = [source.text.slice(0, sheet.start), source.text.slice(sheet.end)];
    const others = files.filter((file) => file !== source && file.language).map(({ text }) => text);
    return root ? probedSheet(source, sheet, root, nextId, () => [...around, ...others].join("\n")) : [];
  });
