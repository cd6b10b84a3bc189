import { placesOf } from "../../src/syntax/names.js";
import { type Edit, editOf, replace } from "../../src/text/edit.js";
import type { Source } from "../../src/text/source.js";
import { type DraftOf, draftOfScripts, inHost, scriptsIn } from "./code.js";

/** For each variable of a file's scripts, the edit that gives it the name that `nameAt` knows for one of its places. */
export function renamings(file: Source, nameAt: (offset: number) => string | undefined, draftOf: DraftOf): Edit[] {
  const scripts = scriptsIn(file);
  const draft = draftOfScripts(scripts, draftOf);
  const variables = draft.names.bindings.filter(({ kind }) => kind !== "property");
  const taken = new Set(variables.map(({ name }) => name));
  return variables.flatMap((variable) => {
    const places = placesOf(variable).map((place) => inHost(place, scripts, draft));
    const name = places.map(({ start }) => nameAt(start)).find((known) => known && /^[a-z_$][\w$]*$/i.test(known));
    if (name === undefined || taken.has(name)) return [];
    taken.add(name);
    const textAt = ({ type }: { type: string }): string =>
      type.startsWith("shorthand_") ? `${variable.name}:${name}` : name;
    return [editOf(places.map((place) => replace(place, textAt(place))))];
  });
}
