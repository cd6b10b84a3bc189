import { type Edit, editOf, replace } from "../../src/text/edit.js";
import { groupBy } from "../../src/text/groups.js";
import type { Source } from "../../src/text/source.js";
import { isVariable, type Syntax, scriptsIn } from "./code.js";

const isShorthand = ({ parent }: Syntax): boolean => parent?.type === "Property" && parent.shorthand;

/** For each variable of a file's scripts, the edit that gives it the name that `nameAt` knows for one of its places. */
export function renamings(file: Source, nameAt: (offset: number) => string | undefined): Edit[] {
  const textOf = ({ start, end }: Syntax): string => file.text.slice(start, end);
  const variables = scriptsIn(file).flat().filter(isVariable);
  const taken = new Set(variables.map(textOf));
  return groupBy(variables, textOf).flatMap((places) => {
    const name = places.map(({ start }) => nameAt(start)).find((known) => known && /^[a-z_$][\w$]*$/i.test(known));
    if (name === undefined || taken.has(name)) return [];
    taken.add(name);
    return [editOf(places.map((place) => replace(place, isShorthand(place) ? `${textOf(place)}:${name}` : name)))];
  });
}
