// Puts style sheets in the place of the statements that import them.
import { posix } from "node:path";
import { marginAt } from "../../src/passes/indentation.js";
import { withSpace } from "../../src/passes/prune.js";
import type { Draft } from "../../src/syntax/draft.js";
import { findOutermost, type Node, namedChildren, ofType } from "../../src/syntax/tree.js";
import { editOf, insert, remove, replace, type Splice } from "../../src/text/edit.js";
import { bodyOf } from "../modules/clashes.js";
import { pathBetween } from "../modules/flatten.js";
import type { Merge, Module } from "../modules/project.js";
import { loadsIn, specifiersOf, unquoted } from "./imports.js";

/** A specifier for `target`, in the quotes of the one that was `written`. */
export function repoint(written: string, from: string, target: string): string {
  const quote = /^["']/.exec(written)?.[0] ?? "";
  const path = pathBetween(from, target);
  // Sass and Less leave the import of a `.css` file to the browser, so an extension that was left out stays out.
  return quote + (posix.extname(unquoted(written)) === posix.extname(path) ? path : path.replace(/\.\w+$/, "")) + quote;
}

/** Takes the `a.` off the names of a module that `@use "a"` has loaded. */
function unqualified(specifier: Node, { root }: Module, draft: Draft): Splice[] {
  const statement = specifier.parent as Node;
  if (!draft.textOf(statement).startsWith("@use")) return [];
  const alias = /^\s*as\s+([\w-]+|\*)/.exec(draft.text.slice(specifier.end, statement.end))?.[1];
  const namespace = alias ?? posix.basename(unquoted(draft.textOf(specifier))).replace(/^(?:_|pkg:)|\..*/g, "");
  return Array.from(draft.textOf(root).matchAll(/(?<![\w$.-])([\w-]+)\.(?=[\w$])/g))
    .filter(({ 1: name }) => name === namespace)
    .map(({ index, 0: { length } }) => remove({ start: root.start + index, end: root.start + index + length }));
}

/** A sheet's text with what its import adds: the variables that `with` sets, or the media that it is for. */
function dressed(body: string, specifier: Node, draft: Draft): string {
  const statement = specifier.parent as Node;
  const rest = draft.text
    .slice(specifier.end, statement.end)
    .replace(/^\s*\)|;$/g, "")
    .trim();
  const end = draft.languageOf(statement)?.isIndented ? "" : ";";
  if (!draft.textOf(statement).startsWith("@import")) {
    const settings = namedChildren(findOutermost(statement, ofType("arguments"))[0]);
    return [...settings.map((setting) => draft.textOf(setting) + end), body].join("\n");
  }
  if (!end || !/^[\w(]/.test(rest)) return body;
  const layer = /^layer(?:\((.*?)\))?/.exec(rest);
  return `${layer ? `@layer ${layer[1] ?? ""}` : `@media ${rest}`} {\n${body}\n}`;
}

/** Whether a statement counts only before all rules. */
const mustLead = (statement: Node, draft: Draft): boolean =>
  statement.parent?.type === "stylesheet" &&
  (statement.language === "css" || !draft.textOf(statement).startsWith("@import"));

export const merge: Merge = (modules, host, project, draft) => {
  const { language } = host.root;
  if (modules.some(({ root }) => root.language !== language && (root.language !== "css" || language === "sass")))
    return undefined;
  const [members, pasted, leading] = [new Set(modules), new Set<Module>(), new Set<string>()];
  const splicesIn = (module: Module): Splice[] => {
    const targets = new Map(project.importsOf(module).map(({ node, target }) => [node.start, target]));
    const isMerged = ({ start }: Node): boolean => members.has(targets.get(start) as Module);
    const respelled = (specifier: Node): string => {
      const [written, target] = [draft.textOf(specifier), targets.get(specifier.start)];
      return target && module !== host ? repoint(written, host.source.path, target.source.path) : written;
    };
    const textFor = (specifier: Node): string => {
      const target = targets.get(specifier.start) as Module;
      if (!isMerged(specifier)) return `@import ${respelled(specifier)}${language === "sass" ? "" : ";"}`;
      if (pasted.has(target)) return "";
      pasted.add(target);
      return dressed(bodyOf(target, splicesIn(target), draft), specifier, draft);
    };
    return loadsIn(module, project).flatMap((statement) => {
      const specifiers = specifiersOf(statement, project);
      if (specifiers.some(isMerged)) {
        const text = specifiers.map(textFor).join("\n").trim();
        const margin = language === "sass" ? marginAt(statement.start, draft) : "";
        return [
          text ? replace(statement, text.replaceAll("\n", `\n${margin}`)) : remove(withSpace(statement, draft)),
          ...specifiers.flatMap((specifier) => unqualified(specifier, module, draft)),
        ];
      }
      const splices = specifiers.map((specifier) => replace(specifier, respelled(specifier)));
      if (!mustLead(statement, draft)) return module === host ? [] : splices;
      leading.add(`${draft.printed(splices, statement)}\n`);
      return remove(withSpace(statement, draft));
    });
  };
  const splices = splicesIn(host);
  const first = loadsIn(host, project).find(({ parent }) => parent === host.root) ?? host.root;
  return editOf([insert(first.start, [...leading].join("")), ...splices]);
};
