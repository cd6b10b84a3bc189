import type { Extent } from "../heap/schema.js";
import type { Loader } from "../load/loader.js";
import type { Monitor } from "../runtime/monitor.js";
import { spell } from "../runtime/stack.js";
import type { Engine } from "./engine.js";

/** The reasons, known only once the program has run, for which a rule could not have fired. */
export function audit({ book, schema, compiled }: Engine, { heap, agenda }: Monitor, loader: Loader): string[] {
  const { definitions, points } = loader.tally;
  const packages = [...loader.skippedPackages];
  const hint =
    packages.length === 0
      ? ""
      : `. To watch a package, add --include NAME (not watched: ${packages.slice(0, 8).join(", ")}${packages.length > 8 ? " and more" : ""})`;
  const isPopulated = ({ bit }: Extent): boolean => (heap.populated & bit) !== 0;

  function faultOf(extent: Extent): string[] {
    const { className } = extent;
    if (className === undefined)
      return isPopulated(extent) ? [] : [`no object literal with the keys ${extent} appeared${hint}`];
    const isDefined = definitions.has(className);
    if (!isPopulated(extent)) {
      return [
        isDefined
          ? `no instance of the class "${className}" appeared`
          : `the class "${className}" never appeared${hint}`,
      ];
    }
    if (isDefined || className in globalThis || packages.length === 0) return [];
    return [`the class "${className}" is not defined in a watched file, so its own updates were not seen${hint}`];
  }

  const warnings = schema.extents.flatMap(faultOf);
  for (const [rule, { expected }] of compiled) {
    const subject = `the rule at ${spell(rule.definedAt)}`;
    for (const [extent, field] of expected) {
      if (!isPopulated(extent) || loader.mentions(field)) continue;
      warnings.push(`${subject} reads "${field}" of ${extent}, a field that no watched file mentions`);
    }
  }
  for (const { rule, functions, wasReached, unchecked } of agenda.checkpoints) {
    const unknown = functions.filter((name) => !definitions.has(name));
    for (const name of unknown)
      warnings.push(`the rule at ${rule} waits for the end of "${name}", a function that never appeared${hint}`);
    if (unknown.length === 0 && !wasReached)
      warnings.push(`the rule at ${rule} was never checked: no call of ${functions.join(" or ")} ended`);
    if (wasReached && unchecked)
      warnings.push(
        `${spell(unchecked.at)} breaks the rule at ${rule}, but no call of ${functions.join(" or ")} ended after that`,
      );
  }
  for (const { point, definedAt } of book.advice) {
    if (!points.has(point)) warnings.push(`the rule at ${spell(definedAt)} found no ${point}${hint}`);
  }
  return [...new Set(warnings)];
}
