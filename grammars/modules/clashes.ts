// Keeps apart the names of modules that become one.
import type { Draft } from "../../src/syntax/draft.js";
import { type Binding, freshNames, placesOf } from "../../src/syntax/names.js";
import type { Splice } from "../../src/text/edit.js";
import { holds, outermost } from "../../src/text/spans.js";
import { textWith } from "../shared/expressions.js";
import type { Module } from "./project.js";

/** Hands out each name once. */
export interface Namer {
  /** The name itself if it is free, or else a new one. */
  claim(name: string): string;
  fresh(): string;
}

/** No name that the modules take from outside, such as a global, is free. */
export function namerFor(modules: readonly Module[], draft: Draft): Namer {
  const files = outermost(modules.map(({ file }) => file));
  const outside = draft.names.bindings.filter(
    ({ kind, declarations, uses }) =>
      kind !== "property" && declarations.length === 0 && uses.some((use) => holds(files, use)),
  );
  const [taken, names] = [new Set(outside.map(({ name }) => name)), freshNames(draft.text)];
  const fresh = (): string => names.next().value;
  return { fresh, claim: (name) => (taken.has(name) ? fresh() : taken.add(name) && name) };
}

/** What the modules declare at their top, those of the first module first. */
export function topLevelOf(modules: readonly Module[], draft: Draft): Binding[] {
  const ranks = new Map(modules.map(({ root }, index) => [root, index]));
  const rankOf = ({ home }: Binding): number => (home && ranks.get(home)) ?? -1;
  return draft.names.bindings.filter((binding) => rankOf(binding) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

/** A binding's identifiers in its own module. */
export const ownPlacesOf = (binding: Binding): ReturnType<typeof placesOf> =>
  placesOf(binding).filter((place) => holds(binding.home ? [binding.home] : [], place));

/** A module's text after some splices, ready to stand in another file. */
export const bodyOf = ({ root }: Module, splices: readonly Splice[], draft: Draft): string =>
  textWith(root, splices, draft)
    .replace(/^(?:\xef\xbb\xbf)?(?:#![^[\n].*)?/, "")
    .trim();
