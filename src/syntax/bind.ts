// Asks each grammar for the names of its files.
import { groupBy } from "../text/groups.js";
import type { Sources } from "../text/source.js";
import type { Bind } from "./grammar.js";
import { Names } from "./names.js";
import type { Languages } from "./parse.js";
import { type Earlier, type Resolution, resolveScopes, type Scoping } from "./scopes.js";
import type { Node } from "./tree.js";

export interface Bound {
  readonly names: Names;
  readonly resolutions: ReadonlyMap<Bind, Resolution>;
}

export type EarlierNames = Omit<Earlier, "resolution"> & Pick<Bound, "resolutions">;

interface Parsed {
  readonly text: string;
  readonly sources: Sources;
  readonly settings: { readonly languages: Languages };
  rootsOf(...languages: readonly string[]): Node[];
}

/** Languages that bind alike, as JavaScript and TypeScript do, see each other's names. */
export function bindNames(parsed: Parsed, earlier: EarlierNames | undefined): Bound {
  const { text, sources, settings } = parsed;
  const resolutions = new Map<Bind, Resolution>();
  const bindings = groupBy([...settings.languages.values()], ({ bind }) => bind).flatMap((languages) => {
    const bind = languages[0]?.bind;
    if (!bind) return [];
    const roots = parsed.rootsOf(...languages.map(({ name }) => name));
    const resolve = (scoping: Scoping): Resolution["bindings"] => {
      const last = earlier?.resolutions.get(bind);
      const resolution = resolveScopes(roots, text, scoping, earlier && last && { ...earlier, resolution: last });
      resolutions.set(bind, resolution);
      return resolution.bindings;
    };
    return bind({ roots, text, sources, resolve });
  });
  return { names: new Names(bindings), resolutions };
}
